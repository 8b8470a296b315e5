"""Read a code cell as Python: its statements, the names that they bind and use, their checks."""

import ast
import re
import symtable
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

WRAPPERS = ("%%time", "%%capture")  # magics whose body is ordinary Python
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
ANY_NAME = "*"  # what `from module import *` and `%run script` bind


@dataclass(frozen=True)
class Statement:
    """One statement. If it is not Python, `typo` says why, and `line` is the one at fault."""

    source: str
    number: int = 1  # of its first line, within the cell
    line: str = ""
    typo: str = ""
    is_import: bool = False
    binds: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()  # such as the x of x.append(1), x[0] = 1 and x += 1
    checks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Code:
    statements: tuple[Statement, ...]

    @property
    def checked(self) -> list[str]:
        """The exercises that the cell checks, or tries to."""
        names = [name for statement in self.statements for name in statement.checks]
        return list(dict.fromkeys(names))

    @property
    def defined(self) -> list[str]:
        """The names that the cell gives a value, or tries to. Imported names are left out."""
        own = [statement for statement in self.statements if not statement.is_import]
        return [name for statement in own for name in sorted(statement.binds)]


@lru_cache(maxsize=2000)  # a class's notebooks have most of their cells in common
def read_code(source: str) -> Code:
    r"""Read a cell. A typo costs only the statement that it is in.

    >>> code = read_code("%matplotlib inline\nimprot os\ndef swap(): ...\nprint(check(swap))")
    >>> code.defined, code.checked, code.statements[1].typo
    (['swap'], ['swap'], 'invalid syntax')
    """
    with warnings.catch_warnings(action="ignore"):  # such as of "\d" in a student's string
        lines = _translate(source).split("\n")
        statements = []
        while True:
            try:
                module = ast.parse("\n".join(lines))
                break
            except (SyntaxError, ValueError, RecursionError) as error:
                statements.append(_take_out_typo(lines, error))
        statements += [_statement(node, lines) for node in module.body]
    return Code(tuple(sorted(statements, key=lambda statement: statement.number)))


def _statement(node: ast.stmt, lines: list[str]) -> Statement:
    source = ast.get_source_segment("\n".join(lines), node) or ""
    number = node.lineno
    if isinstance(node, DEFINITIONS) and node.decorator_list:
        number = node.decorator_list[0].lineno
        source = "\n".join(lines[number - 1 : node.end_lineno])
    line = _as_typed(source.partition("\n")[0])
    changes = _changed_by(node)
    return Statement(
        source,
        number,
        line,
        is_import=isinstance(node, ast.Import | ast.ImportFrom),
        binds=frozenset([ANY_NAME] if line.startswith("%run ") else _bound_by(node)),
        uses=frozenset(_used_by(source) | changes),
        changes=frozenset(changes),
        checks=tuple(_checked_by(node)),
    )


def _take_out_typo(lines: list[str], error: Exception) -> Statement:
    """Change `lines` so that this error is gone. The other lines keep their numbers."""
    at_fault = min(_line_at_fault(error), len(lines)) - 1
    start, end = _statement_around(lines, at_fault + 1)
    source = "\n".join(lines[start:end]).strip()
    line = lines[at_fault].strip()
    typo = getattr(error, "msg", str(error))
    if isinstance(error, IndentationError) and (moved := _at_the_margin(lines[at_fault:end])):
        lines[at_fault:end] = moved
        return Statement(line, at_fault + 1, line, typo)
    lines[start:end] = [""] * (end - start)
    binds = re.findall(r"^(?:def |class |type |(?=\w+ *=))(\w+)", source)
    checks = re.findall(r"(?m)^[^#\n]*\bcheck\((\w+)(?!\w|, *[\"'n])", source)
    return Statement(source, start + 1, line, typo, binds=frozenset(binds), checks=tuple(checks))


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


def _as_typed(line: str) -> str:
    """A line with IPython's ! and % put back."""
    line = re.sub(r"get_ipython\(\)\.(?:system|getoutput)\(.(.*).\)", r"!\1", line)
    return re.sub(r"get_ipython\(\)\.run_line_magic\('(\w+)', .(.*).\)", r"%\1 \2", line)


def _bound_by(node: ast.AST) -> list[str]:
    if isinstance(node, DEFINITIONS):
        return [node.name]
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return [node.id]
    if isinstance(node, ast.expr) and not isinstance(node, ast.Tuple | ast.List):
        return []
    return [name for child in ast.iter_child_nodes(node) for name in _bound_by(child)]


def _changed_by(node: ast.AST) -> set[str]:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return set()
        case (
            ast.AugAssign(target=ast.Name(name))
            | ast.Subscript(value=ast.Name(name), ctx=ast.Store())
            | ast.Expr(ast.Call(func=ast.Attribute(value=ast.Name(name))))
        ):
            return {name}
    return {name for child in ast.iter_child_nodes(node) for name in _changed_by(child)}


def _used_by(source: str) -> set[str]:
    """The notebook's names that a statement reads, in its functions too."""
    names = set()
    with suppress(SyntaxError):  # running it will find the fault
        tables = [symtable.symtable(source, "", "exec")]
        while tables:
            table = tables.pop()
            tables += table.get_children()
            read = [symbol for symbol in table.get_symbols() if symbol.is_referenced()]
            names |= {symbol.get_name() for symbol in read if symbol.is_global()}
    return names


def _checked_by(statement: ast.stmt) -> list[str]:
    """The exercises that a statement checks: "swap" for check(swap) and check(mine, "swap")."""
    names = []
    for node in ast.walk(statement):
        match node:
            case ast.Call(ast.Name("check") | ast.Attribute(attr="check"), args, keywords):
                arguments = dict(zip(("function", "name"), args, strict=False))
                arguments |= {str(keyword.arg): keyword.value for keyword in keywords}
                match arguments:
                    case {"name": ast.Constant(str(name))} | {"function": ast.Name(name)}:
                        names.append(name)
    return names
