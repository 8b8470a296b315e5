"""One part of a lesson, as a notebook that runs by itself."""

from nbformat.v4 import new_code_cell, new_markdown_cell

from cardlab.classroom.cells import read_code
from cardlab.classroom.course import Cell, Notebook, has_tag, part_starts

FROM_EARLIER = "This part uses some code from earlier in the lesson. Run it first."


def cut_to_part(notebook: Notebook, part: int) -> None:
    """Keep the lesson's opening, the earlier code that the part uses, and the part itself."""
    starts = part_starts(notebook)
    opening = notebook.cells[: starts[1]]
    own = notebook.cells[starts[part] : starts.get(part + 1)]
    earlier = _cells_needed(own, notebook.cells[starts[1] : starts[part]], opening)
    if earlier:
        earlier.insert(0, new_markdown_cell(FROM_EARLIER, id="from-earlier"))
    opening[0].source += f"\n\n**This copy has only part {part}.**"
    notebook.cells = opening + earlier + own


def _cells_needed(own: list[Cell], earlier: list[Cell], opening: list[Cell]) -> list[Cell]:
    """Going backwards, each cell that makes or changes a name that is needed. Never an exercise."""
    imports = _imports_in(opening + earlier)
    needed = _needed_before(own, set())
    kept: list[Cell] = []
    for cell in reversed(earlier):
        if cell.cell_type != "code" or has_tag(cell, "exercise") or has_tag(cell, "solution"):
            continue
        code = read_code(cell.source)
        changed = {name for statement in code.statements for name in statement.changes}
        if not code.checked and needed & (changed - set(imports) | set(code.defined)):
            kept.insert(0, new_code_cell(cell.source, id=cell.id))
            needed = _needed_before([cell], needed)
    lacking = needed - set(_imports_in(opening))
    if lines := dict.fromkeys(line for name, line in imports.items() if name in lacking):
        kept.insert(0, new_code_cell("\n".join(lines), id="earlier-imports"))
    return kept


def _needed_before(cells: list[Cell], needed_after: set[str]) -> set[str]:
    """The names that must have values before these cells run."""
    needed = needed_after
    for cell in reversed([cell for cell in cells if cell.cell_type == "code"]):
        for statement in reversed(read_code(cell.source).statements):
            # A loop reads its own variable, and a function its own name; but x = x + 1 needs an x.
            is_block = statement.source.startswith(("for ", "with ", "def ", "class ", "@"))
            own = statement.binds - statement.changes if is_block else frozenset()
            needed = needed - statement.binds | statement.uses - own
    return needed


def _imports_in(cells: list[Cell]) -> dict[str, str]:
    """Each name that is imported, with its statement."""
    codes = [read_code(cell.source) for cell in cells if cell.cell_type == "code"]
    imports = [statement for code in codes for statement in code.statements if statement.is_import]
    return {name: statement.source for statement in imports for name in statement.binds}
