"""Imports run one way, load no more than is needed, and are all declared."""

import ast
import json
import re
import subprocess
import sys
import tomllib
from importlib import import_module
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import cardlab
from cardlab.classroom.course import originals

PACKAGE = Path(cardlab.__file__).parent
ROOT = Path(__file__).parent.parent
LESSONS = [path for path in originals() if path.suffix == ".ipynb"]
LAYERS = [
    "messages",
    "arguments",
    "files",
    "cards",
    "adapter",
    "shuffles",
    "deck",
    "doudizhu",
    "twentyfour",
    "pictures",
    "pages",
    "records",
    "fairness",
    "widgets",
    "exercises",
    "classroom",
    "cli",
    "__main__",
]
# The first layer that may import each of these libraries.
FIRST_USER = {"scipy": "fairness", "matplotlib": "pictures", "ipywidgets": "widgets"}
STATISTICS = {"scipy", "cardlab.records", "cardlab.fairness"}


def imports_in(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def code_of(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".py":
        return text
    cells = json.loads(text)["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")


def run_afresh(code):
    """Run code in a new Python, and return the modules that it has loaded by the end."""
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_before_it(layer):
    paths = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    assert paths
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    for path in paths:
        for name in imports_in(code_of(path)):
            library, part, *_ = f"{name}.".split(".")
            if library == "cardlab":
                assert part in [*allowed, "__version__"], (path.name, name)
            assert FIRST_USER.get(library, layer) in allowed, (path.name, name)
            # Only a check needs pyplot, to look at what a reader drew with it.
            assert layer == "exercises" or not name.startswith("matplotlib.pyplot"), path.name


def test_every_part_has_a_layer():
    parts = {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    }
    assert parts == {*LAYERS, "__init__"}


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_imports_only_public_names(path):
    for name in imports_in(code_of(path)):
        module, _, last = name.rpartition(".")
        if name.startswith("cardlab."):
            assert module.count(".") <= 1, name
            assert last in import_module(module).__all__, name


def test_the_core_loads_by_itself():
    loaded = run_afresh(
        "import cardlab\n"
        "cardlab.Deck().shuffle(cardlab.shuffles.cut)\n"
        "assert cardlab.solve([4, 6]) and cardlab.twentyfour.Game and cardlab.doudizhu.deal\n"
        "assert not hasattr(cardlab, 'Game')"
    )
    assert not loaded & {*STATISTICS, "matplotlib", "ipywidgets"}


def test_the_command_starts_without_scipy():
    assert "scipy" not in run_afresh("import cardlab.cli")


@pytest.mark.slow
def test_the_auditor_loads_on_first_use():
    loaded = run_afresh("import cardlab\ncardlab.fairness.many_orders\nfrom cardlab import *")
    assert loaded >= STATISTICS


def test_cards_and_the_24_table_load_no_statistics():
    loaded = run_afresh(
        "from cardlab import Deck\n"
        "from cardlab.pictures import show_cards\n"
        "from cardlab.widgets import TwentyFourTable\n"
        "show_cards(Deck().deal(4))._repr_mimebundle_()\n"
        "table = TwentyFourTable('easy')\n"
        "table._repr_mimebundle_()\n"
        "table.buttons['Deal'].click()\n"
        "table.buttons['Hint'].click()\n"
        "assert 'Hint:' in table.message.value"
    )
    assert not loaded & STATISTICS


def plain_name(requirement):
    """The name alone, as pip compares it: "Jupyter_Client>=7" is "jupyter-client"."""
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def undeclared(paths, requirements, providers):
    """The libraries that these files import, and that none of the requirements provides."""
    declared = set(map(plain_name, requirements))
    own = {"cardlab", "tests", *(path.stem for path in paths)}
    imported = {name.split(".")[0] for path in paths for name in imports_in(code_of(path))}
    return {
        library
        for library in imported - own - sys.stdlib_module_names
        if declared.isdisjoint(map(plain_name, providers.get(library, [library])))
    }


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    providers = packages_distributions()
    for_users = project["project"]["dependencies"]
    assert undeclared([*PACKAGE.rglob("*.py"), *LESSONS], for_users, providers) == set()

    groups = project["dependency-groups"].values()
    for_developers = [item for group in groups for item in group if isinstance(item, str)]
    paths = [*ROOT.glob("tests/**/*.py"), *ROOT.glob("tools/*.py"), ROOT / "conftest.py"]
    assert undeclared(paths, for_users + for_developers, providers) == set()
