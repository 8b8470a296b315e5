"""Imports run one way, and lessons use only the names that will stay."""

import ast
import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import cardlab
from cardlab.classroom.course import originals

PACKAGE = Path(cardlab.__file__).parent
LAYERS = [
    *(
        "arguments",
        "files",
        "cards",
        "adapter",
        "shuffles",
        "deck",
        "doudizhu",
        "records",
        "fairness",
    ),
    *("twentyfour", "pictures", "widgets", "exercises", "classroom", "cli", "__main__"),
]
BANNED = {"twentyfour": {"fairness", "scipy"}}
for layer in LAYERS[: LAYERS.index("widgets")]:
    BANNED.setdefault(layer, set()).update(
        {"ipywidgets"} if layer == "pictures" else {"ipywidgets", "matplotlib"}
    )


def imports_in(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_before_it(layer):
    paths = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/*.py")]
    assert paths
    for path in paths:
        for name in imports_in(path.read_text(encoding="utf-8")):
            top, second, *_ = f"{name}.".split(".")
            assert not {top, second} & BANNED.get(layer, set()), (path.name, name)
            assert top != "cardlab" or second in LAYERS[: LAYERS.index(layer) + 1], (
                path.name,
                name,
            )
            assert not name.startswith("matplotlib.pyplot"), path.name


def test_every_part_has_a_layer():
    parts = {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    }
    assert parts == {*LAYERS, "__init__"}


@pytest.mark.parametrize(
    "path", [p for p in originals() if p.suffix == ".ipynb"], ids=lambda p: p.stem
)
def test_a_lesson_imports_only_public_names(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    for name in imports_in(code):
        module, _, last = name.rpartition(".")
        if name.startswith("cardlab"):
            assert module.count(".") <= 1, name
            assert last in import_module(module).__all__, name


def test_every_public_name_loads_on_first_use_and_not_before():
    code = (
        "import sys, cardlab.cli; assert 'numpy' not in sys.modules; "
        "assert cardlab.twentyfour.Game and cardlab.shuffles.cut and cardlab.doudizhu.deal; "
        "from cardlab import *; assert not hasattr(cardlab, 'Game')"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
