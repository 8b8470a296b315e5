"""Notebooks of made-up exercises, so that one kernel can try many cases."""

import asyncio
import random
import sys

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook, new_output

from cardlab.classroom.course import course
from cardlab.classroom.marking import rerun
from cardlab.exercises import checker
from cardlab.exercises.registry import EXERCISES

MODULE = """
from cardlab.exercises import exercise

for number in range(40):
    def solution():
        return 7
    solution.__name__ = f"f{number}"
    exercise(solution)(lambda attempt: attempt.agrees([()]))
"""
OPENING = "import sevens\nfrom cardlab.exercises import check"


@pytest.fixture
def mark(tmp_path):
    def mark(cells, exercises, seconds=60, files=(), python=None):
        """The results and the outcome of these cells, in which f0, f1 and so on must return 7."""
        module = tmp_path / "sevens.py"
        module.write_text(MODULE)
        cells = [new_code_cell(c) if isinstance(c, str) else c for c in [OPENING, *cells]]
        notebook = new_notebook(cells=cells)
        notebook.metadata.language_info = {"version": python}
        names = [f"f{number}" for number in range(exercises)]
        job = rerun.Job(notebook, names, {"sevens.py": module, **dict(files)}, seconds, module)
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            return runner.run(rerun.rerun(job))

    return mark


def statuses(results):
    return [result.status for result in results.values()]


def numbered(cases):
    """The cells, in which each @@ becomes the name of that cell's exercise."""
    return [source.replace("@@", f"f{number}") for number, source in enumerate(cases)]


@pytest.mark.slow
def test_each_kind_of_cell_gets_its_mark(mark, tmp_path):
    (tmp_path / "seven.txt").write_text("7")
    newer = "passed" if sys.version_info >= (3, 12) else "not marked"
    cases = {
        "def @@():\n    return misspelt\ncheck(@@)": "failed",
        "import absent as a\nW = a.seven\ndef @@():\n    return W\ncheck(@@)": "not marked",
        "import absent\nX = 7\ndef @@():\n    return X\ncheck(@@)": "passed",
        "def @@():\n    return later()\ncheck(@@)": "passed",
        "def later():\n    return 7\nfor g in [later]:\n    check(g, '@@')": "passed",
        "def @@():\n    return 7\ncheck(@@)\ndef @@():\n    return 8\ncheck(@@)": "passed",
        "import asyncio\nY = await asyncio.sleep(0, 7)\n@@ = lambda: Y": "passed",
        "Z = int(open('data/seven.txt').read())\nprint('♠')\n@@ = lambda: Z": "passed",
        "exit()\nname = input()\n%matplotlib tk\n@@ = lambda: 7": "passed",
        "import ipywidgets\nwith ipywidgets.Output():\n    check(lambda: 7, '@@')": "passed",
        "def @@():\n    return 7\n\n check(@@)": "passed",
        "def @@():\n    import absent\ncheck(@@)": "not marked",
        "from absent import fast\n@fast\ndef @@():\n    return 7\ncheck(@@)": "not marked",
        "def @@():\n    return int(open('absent.txt').read())\ncheck(@@)": "not marked",
        "L = []\nfor x in open('a/b.csv'):\n    L.append(x)\n@@ = lambda: len(L)": "not marked",
        "def @@():\n    raise OSError(28, 'No space left on device')\ncheck(@@)": "not marked",
        "import math\ndef @@():\n    return math.added_later(7)\ncheck(@@)": "not marked",
        "import math\nV = math.added_later(7)\n@@ = lambda: V": "not marked",
        "def @@():\n    return [7].frist()\ncheck(@@)": "failed",
        "def @@[T]():\n    return 7\ncheck(@@)": newer,
        "def @@():\n    return int(f'{'7'}')\ncheck(@@)": newer,
        "def @@(:\n    return 7\ncheck(@@)": "failed",
        "import absent\ndef @@():\n    return 8\ncheck(@@)": "failed",
        "def @@():\n    ...\ncheck(@@)": "not tried",
        "# @@ was deleted": "not tried",
    }
    files = {"data/seven.txt": tmp_path / "seven.txt"}
    results, outcome = mark(numbered(cases), len(cases), files=files)
    assert dict(zip(cases, statuses(results), strict=True)) == cases
    assert "line 2 of your cell" in results["f0"].message
    assert results["f1"].cause.startswith('Code cell 3: "import absent as a" raised ModuleNot')
    assert results["f11"].cause.endswith("'absent', at line 2 of your cell.")
    assert "absent" not in results["f1"].message
    assert outcome.troubles[10] == 'Code cell 10: "exit()" raised SystemExit.'


@pytest.mark.slow
def test_what_a_later_python_accepted_is_not_marked(mark):
    complaint = new_output("error", ename="SyntaxError", evalue="", traceback=[])
    cells = ["def f0():\n    return 7 ?? 8", new_code_cell("def f1(:", outputs=[complaint])]
    results, _ = mark(cells, 2, python="3.99.0")
    assert statuses(results) == ["not marked", "failed"]


ACCIDENTS = [
    "open(PLACE + '/kept.txt', 'w').write('gone')",
    "Path(PLACE, 'new.txt').write_text('new')",
    "Path(PLACE, 'kept.txt').unlink()",
    "shutil.rmtree(PLACE)",
    "shutil.rmtree(os.path.expanduser('~/Desktop/results'))",
    "shutil.move(PLACE + '/kept.txt', 'mine.txt')",
    "shutil.copy('sevens.py', PLACE + '/kept.txt')",
    "os.makedirs(PLACE + '/a/b')",
    "os.system('echo > ' + PLACE + '/kept.txt')",
    "np.save(PLACE + '/a.npy', [1])",
    "Figure(figsize=(1, 1)).savefig(PLACE + '/plot.png')",
    "open(os.path.relpath(PLACE) + '/kept.txt', 'a').write('more')",
]
REFUSED = [
    "!rm -r {PLACE}",
    "%%bash\nrm -r PLACE_TEXT",
    "%%writefile PLACE_TEXT/notes.txt\ngone",
    "%pip --version",
    "subprocess.run([sys.executable, '-c', f'import shutil; shutil.rmtree({PLACE!r})'])",
    "sqlite3.connect(PLACE + '/a.db').execute('create table a(b)')",
    "Path(PLACE, 'touched').touch()",
    "os.truncate(PLACE + '/kept.txt', 0)",
    "os.chdir(PLACE)\nopen('kept.txt', 'w')",
]
if sys.platform != "win32":  # there, making a link needs special rights
    REFUSED.insert(0, "os.symlink(PLACE, 'link')\nopen('link/kept.txt', 'w')")


@pytest.mark.slow
def test_an_accident_changes_nothing_and_costs_no_mark(mark, tmp_path, monkeypatch):
    """Each is aimed at a folder of the test's own: once from a cell, and once from a check."""
    place = tmp_path / "home" / "Desktop" / "results"
    place.mkdir(parents=True)
    (place / "kept.txt").write_text("kept")
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "home"))
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    opening = (
        "import os, shutil, sqlite3, subprocess, sys, numpy as np\nfrom pathlib import Path\n"
        f"from matplotlib.figure import Figure\nPLACE = {place.as_posix()!r}"
    )
    answers = [f"def @@():\n    {accident}\n    return 7\n@@()" for accident in ACCIDENTS]
    refused = [source.replace("PLACE_TEXT", place.as_posix()) for source in REFUSED]
    results, outcome = mark([opening, *numbered(answers), *refused], len(answers))

    assert [result for result in results.values() if result.status != "passed"] == []
    assert [(path.name, path.read_text()) for path in place.iterdir()] == [("kept.txt", "kept")]
    for number in range(3, 3 + len(answers) + len(refused)):
        assert "which marking does not allow" in outcome.troubles[number]
    assert list(temporary.iterdir()) == []


@pytest.mark.slow
def test_a_lost_kernel_costs_one_statement(mark, monkeypatch):
    monkeypatch.setattr(rerun, "FULL_RUNS", 2)
    endless = "X = 7\nwhile True: Y = print('again')\nf0 = lambda: X\nf1 = lambda: Y"
    crash = "import os\nos._exit(1)\nf2 = lambda: 8"
    skipped = "L = [0]\nL.append(7)\nos._exit(1)\nf3 = lambda: L[-1]"
    results, outcome = mark([endless, crash, skipped], 4, seconds=3)
    assert statuses(results) == ["passed", "not marked", "failed", "not marked"]
    assert outcome.troubles == {
        2: """Code cell 2: "while True: Y = print('again')" ran out of time.""",
        3: 'Code cell 3: "os._exit(1)" killed the kernel.',
    }


@pytest.mark.slow
def test_no_result_holds_the_key_to_a_question():
    questions = [name for x in course() for name in x.exercises if name.startswith("meaning_of")]
    assert questions
    for name in questions:
        told = checker.mark(EXERCISES[name].solution, name)
        result = rerun._result({"status": told.status, "message": told.message}, {})
        assert result.message == "That is the right choice."


NOISE = [
    "import absent",
    "from google.colab import drive",
    "%matplotlib absent",
    "%load_ext absent",
    "%env A=1",
    "# I had to pip install cardlab",
    "print('pip install x, and check(f0)')",
    "1 / 0",
    "improt os",
    "print((1)",
    "text = '''\ndef f0(\n'''",
    "raise SystemExit",
    "X{n} = 8",
    "1 / 0\nX{n} = 8",
    "assert False\ndef f{n}():\n    return 8",
]
CHECKS = ["check(f{n})", "print(check(f{n}))", "if True:\n    print(check(f{n}, name='f{n}'))"]


def generated_cells(rng, n):
    """A right answer, cut into cells at random and strewn with what students leave about."""
    parts = ["X{n} = 7", "def f{n}():\n    return X{n}", rng.choice(CHECKS)]
    cells = [[]]
    for part in parts:
        for piece in [*rng.sample(NOISE, rng.choice([0, 0, 1, 2])), part]:
            if rng.random() < 0.6:
                cells.append([])
            cells[-1] += piece.format(n=n).splitlines()
    indents = [rng.choice(["", "", "  "]) for _ in cells]
    return ["\n".join(i + line for line in cell) for i, cell in zip(indents, cells, strict=True)]


@pytest.mark.slow
def test_what_passes_in_the_students_own_run_all_is_marked_passed(mark, tmp_path):
    rng = random.Random(1)
    groups = [generated_cells(rng, n) for n in range(40)]
    results, _ = mark([cell for group in groups for cell in group], 40)

    cells = [[new_code_cell(source) for source in group] for group in groups]
    notebook = new_notebook(cells=[new_code_cell(OPENING)])
    notebook.cells += [cell for group in cells for cell in group]
    NotebookClient(notebook, allow_errors=True).execute(cwd=tmp_path)
    passed_there = [n for n, group in enumerate(cells) if "✓ Passed" in str(group[-1].outputs)]
    assert 10 < len(passed_there) < 40
    assert [groups[n] for n in passed_there if statuses(results)[n] != "passed"] == []
