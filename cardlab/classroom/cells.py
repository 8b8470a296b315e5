"""Read a code cell as Python: its statements, the names that they bind, and what they check."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

WRAPPERS = ("%%time", "%%capture")  # magics whose body is ordinary Python
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Typo:
    """A statement that is not Python. `line` is the line at fault."""

    text: str
    line: str
    message: str


@dataclass(frozen=True)
class Code:
    """A code cell. `python` is its text with IPython's own syntax, such as %time, translated."""

    python: str
    statements: tuple[ast.stmt, ...]
    typos: tuple[Typo, ...]

    @property
    def checked(self) -> list[str]:
        """The exercises that the cell checks, or tries to."""
        names = [name for statement in self.statements for name in checked_by(statement)]
        for typo in self.typos:
            names += re.findall(r"(?m)^[^#\n]*\bcheck\((\w+)(?![\w,])", typo.text)
        return list(dict.fromkeys(names))

    @property
    def defined(self) -> list[str]:
        """The names that the cell gives a value, or tries to. Imported names are left out."""
        names = []
        for statement in self.statements:
            if not is_import(statement):
                names += bound_by(statement)
        for typo in self.typos:
            names += re.findall(r"^def (\w+)", typo.text)
        return names

    def first_line_of(self, statement: ast.stmt) -> str:
        """The line as it was typed, with IPython's ! and % put back."""
        line = self.python.split("\n")[statement.lineno - 1].strip()
        line = re.sub(r"get_ipython\(\)\.(?:system|getoutput)\(.(.*).\)", r"!\1", line)
        return re.sub(r"get_ipython\(\)\.run_line_magic\('(\w+)', .(.*).\)", r"%\1 \2", line)


@lru_cache(maxsize=2000)  # a class's notebooks have most of their cells in common
def read_code(source: str) -> Code:
    r"""Read a cell. A typo costs only the statement that it is in.

    >>> code = read_code("%matplotlib inline\nimprot os\ndef swap(): ...\nprint(check(swap))")
    >>> code.defined, code.checked, code.typos[0].text
    (['swap'], ['swap'], 'improt os')
    """
    with warnings.catch_warnings(action="ignore"):  # such as of "\d" in a student's string
        python = _translate(source)
        lines = python.split("\n")
        typos: list[Typo] = []
        while True:
            try:
                module = ast.parse("\n".join(lines))
                return Code(python, tuple(module.body), tuple(typos))
            except (SyntaxError, ValueError, RecursionError) as error:
                typos.append(_take_out_typo(lines, error))


def _take_out_typo(lines: list[str], error: Exception) -> Typo:
    """Change `lines` so that this error is gone. The other lines keep their numbers."""
    at_fault = min(_line_at_fault(error), len(lines)) - 1
    start, end = _statement_around(lines, at_fault + 1)
    text = "\n".join(lines[start:end]).strip()
    typo = Typo(text, lines[at_fault].strip(), getattr(error, "msg", str(error)))
    if isinstance(error, IndentationError) and (moved := _at_the_margin(lines[at_fault:end])):
        lines[at_fault:end] = moved
    else:
        lines[start:end] = [""] * (end - start)
    return typo


def _at_the_margin(lines: list[str]) -> list[str] | None:
    """Wrongly indented lines without their indentation, if they are Python by themselves.

    So " check(swap)" is no part of the function above it, but " return deck" is.
    """
    if not lines or not lines[0].startswith((" ", "\t")):
        return None
    indentation = lines[0].removesuffix(lines[0].lstrip())
    moved = [line.removeprefix(indentation) for line in lines]
    try:
        compile("\n".join(moved), "", "exec")
    except (SyntaxError, ValueError, RecursionError):
        return None
    return moved


def _translate(source: str) -> str:
    """What IPython would hand to Python."""
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    source = re.sub(r"(?m)^( *)%time +", r"\1", source)
    first, _, body = source.lstrip().partition("\n")
    if first.partition(" ")[0] in WRAPPERS:
        return _translate(body)
    try:
        return str(TransformerManager().transform_cell(source))
    except (SyntaxError, ValueError, RuntimeError, SystemError):  # parsing will find the fault
        return source


def _line_at_fault(error: Exception) -> int:
    if not isinstance(error, SyntaxError):
        return 1
    # Python notices an empty body only at the next statement, but says whose body it is.
    if empty_body := re.match(r"expected an indented block .* on line (\d+)", error.msg):
        return int(empty_body[1])
    return error.lineno or 1


def _statement_around(lines: list[str], number: int) -> tuple[int, int]:
    """The slice of lines that holds line `number`, going by indentation alone."""
    starts = [i for i, line in enumerate(lines) if line[:1] not in " \t#)]}"]
    start = max((i for i in starts if i < number), default=0)
    end = min((i for i in starts if i > start), default=len(lines))
    if not any(lines[start:end]):
        return start, len(lines)
    return start, end


def is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def bound_by(node: ast.AST) -> list[str]:
    """The notebook's names that a statement binds."""
    if isinstance(node, DEFINITIONS):
        return [node.name]
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return [node.id]
    if isinstance(node, ast.expr) and not isinstance(node, ast.Tuple | ast.List):
        return []
    return [name for child in ast.iter_child_nodes(node) for name in bound_by(child)]


def calls_of(function: str, statement: ast.stmt) -> list[ast.Call]:
    """The calls of `function` or of `some_module.function`, anywhere in a statement."""
    calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
    return [call for call in calls if _last_name(call.func) == function]


def checked_by(statement: ast.stmt) -> list[str]:
    """The exercises that a statement checks: "swap" for check(swap) and check(mine, "swap")."""
    names = []
    for call in calls_of("check", statement):
        arguments = dict(zip(("function", "name"), call.args, strict=False))
        arguments |= {str(keyword.arg): keyword.value for keyword in call.keywords}
        match arguments:
            case {"name": ast.Constant(str(name))} | {"function": ast.Name(name)}:
                names.append(name)
    return names


def _last_name(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
    return ""
