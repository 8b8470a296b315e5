// Changes to Sphinx's search.

// Lessons come before functions, unless the query is a function's whole name.
Scorer.objPrio = { 0: -5, 1: -5, 2: -5 };

// Leave out single letters, or a search for "p-value" would highlight every p on the page.
const splitIntoWords = splitQuery;
splitQuery = (query) => splitIntoWords(query).filter((word) => word.length > 1);
