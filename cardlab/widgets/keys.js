// Keeps what is typed after a click on one of our widgets away from the notebook, which would take
// "x" for "cut this cell". At the 24 table it goes to the Answer box. keys.py puts this on the page.

if (!window.cardlabGuardsKeys) {
  window.cardlabGuardsKeys = true;

  let current = null; // the panel that was last clicked or typed in
  let pointer = ""; // "mouse", "touch" or "pen"; or "" once Tab has moved the focus

  const panelAround = (element) => element.closest(".cardlab-panel");
  const answerBox = (panel) => panel.querySelector(".cardlab-answer input");
  const takesText = (element) => element.matches(":read-write");
  const stop = (event) => event.stopPropagation();

  // Ctrl or Cmd. Windows reports AltGr, which types [ on many keyboards, as Ctrl with Alt.
  const isCommand = (event) => event.metaKey || (event.ctrlKey && !event.altKey);

  // The notebook still gets Ctrl+S, and Shift+Enter unless that may be the end of an answer.
  const isForNotebook = (event, panel) => {
    if (event.key === "Enter") {
      return (event.shiftKey || isCommand(event)) && !answerBox(panel);
    }
    return isCommand(event) && event.key.toLowerCase() === "s";
  };

  const isForAnswerBox = (event) => {
    if (takesText(event.target) || isCommand(event)) {
      return false;
    }
    if (event.key === "Enter" || event.key === " ") {
      return pointer !== ""; // after Tab, these two press the button that has the focus
    }
    return event.key.length === 1 || event.key === "Backspace";
  };

  const onPointerDown = (event) => {
    current = panelAround(event.target);
    pointer = event.pointerType;
    if (current) {
      current.tabIndex = -1; // so that a click on a picture or on text gives the panel the focus
    }
  };

  // Show where typing will go. Not after a touch, which would bring up a phone's keyboard.
  const onClick = (event) => {
    if (current && pointer === "mouse" && event.target.closest("button")) {
      answerBox(current)?.focus({ preventScroll: true });
    }
  };

  const onKeyDown = (event) => {
    // When the button with the focus is disabled or hidden, the focus falls to the cell or the page.
    const focusHasFallen = current !== null && event.target.contains(current);
    if (!focusHasFallen) {
      current = panelAround(event.target);
    }
    if (event.key === "Tab") {
      pointer = "";
    }
    if (!current) {
      return;
    }
    if (isForNotebook(event, current)) {
      current.removeEventListener("keydown", stop);
      if (takesText(event.target)) {
        // ipywidgets lets no key out of a text box, so press the same key outside it.
        event.preventDefault();
        current.dispatchEvent(new KeyboardEvent("keydown", event));
      }
      return;
    }
    if (focusHasFallen) {
      stop(event);
    } else {
      current.addEventListener("keydown", stop); // later, so that a slider still gets its arrows
    }
    if (isForAnswerBox(event)) {
      answerBox(current)?.focus(); // the browser then types this very key into the box
    }
  };

  window.addEventListener("pointerdown", onPointerDown, { capture: true });
  window.addEventListener("click", onClick);
  window.addEventListener("keydown", onKeyDown, { capture: true });
}
