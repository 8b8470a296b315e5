"""How attempts are compared and shown, and a teacher's own exercise."""

import inspect
import re
import runpy
import sys
import textwrap
from fractions import Fraction

import nbformat
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from cardlab.exercises import check, checker, exercise, hide_solutions, registry
from cardlab.exercises.checker import is_stub, mark
from cardlab.exercises.feedback import Feedback, source_of
from cardlab.exercises.values import contrast, plain, same


@pytest.fixture(autouse=True)
def _own_exercises(monkeypatch):
    monkeypatch.setattr(registry, "EXERCISES", registry.EXERCISES.copy())
    monkeypatch.setattr(Feedback, "shows_solution", True)


@pytest.fixture
def cell(tmp_path):
    """Runs code from a file of its own, as a notebook runs a cell."""

    def run(code, **names):
        file = tmp_path / f"cell{len(list(tmp_path.iterdir()))}.py"
        file.write_text(code, encoding="utf-8")
        return runpy.run_path(file, names)

    return run


def test_an_exception_points_at_the_readers_own_line(cell, capfd):
    code = "def at(n):\n    print(n)\n    return [][n]\ndef rank_and_suit(n):\n    return at(n)"
    tracer = sys.gettrace()
    result = mark(cell(code)["rank_and_suit"])
    assert result.message.startswith("rank_and_suit(0) raised IndexError")
    assert "line 3 of your cell:\n    return [][n]" in result.message
    assert result.cause == "It raises IndexError."
    assert (capfd.readouterr(), sys.gettrace()) == (("", ""), tracer)


def test_an_error_in_another_cell_says_so(cell):
    helper = cell("def at(n):\n    return [[][n] for _ in 'a']")["at"]
    result = mark(cell("def rank_and_suit(n):\n    return at(n)", at=helper)["rank_and_suit"])
    assert "line 2 of another cell, in your helper at:\n    return [[][n]" in result.message


def test_the_first_lines_that_the_failing_call_printed_are_shown():
    def rank_and_suit(n):
        for line in range(100):
            print("card", n, "line", line)
        return (n + 1) % 13, n // 13

    message = mark(rank_and_suit).message
    assert "rank_and_suit(12) printed:\n    card 12 line 0\n" in message
    assert message.endswith("card 12 line 4")


def test_forgetting_return():
    def forgets(n):
        divmod(n, 13)

    assert "Did you forget return?" in mark(forgets, "rank_and_suit").cause


def test_a_mistake_is_named_only_if_it_fits_every_input():
    always = mark(lambda n: (n % 13, n // 13), "rank_and_suit")
    nearly = mark(lambda n: (n % 13 + (n == 51), n // 13), "rank_and_suit")
    assert always.cause == "Remainders start at 0, but the ace has rank 1."
    assert (nearly.cause, nearly.message) == ("", "<lambda>(0) gave (0, 0), not (1, 0).")


@pytest.mark.parametrize(
    ("got", "right", "equal"),
    [
        (np.array([1, 2]), (1, 2), True),
        (iter([1.0, Fraction(2)]), [1, 2], True),
        ([2, 1, 1], {1, 2}, True),
        ([2, 1], [1, 2], False),
        ([1], {1, 2}, False),
        (0.1 + 0.2, 0.3, True),
        (1 / 3, Fraction(1, 3), False),
        (10**15 + 1, 10**15, False),
        (10**25 + 1, 10**25, False),
        (3.0000000000001, 3, True),
        ("12", ["1", "2"], False),
        (None, False, False),
    ],
)
def test_what_counts_as_the_same(got, right, equal):
    assert same(plain(got), right) == equal


@pytest.mark.parametrize("doc", ["", '"""What it does."""'])
@pytest.mark.parametrize(
    ("body", "stub"),
    [(body, True) for body in ("...", "pass", "return None")]
    + [(body, False) for body in ("return n", "return 0", "return 'a'", "while 1: pass", "yield")],
)
def test_a_stub_is_known_without_its_source(doc, body, stub):
    code = compile(f"def f(n):\n    {doc}\n    # a comment\n    {body}", "nowhere", "exec")
    assert is_stub(type(is_stub)(code.co_consts[0], {})) == stub


def test_a_stub_needs_no_process(monkeypatch):
    monkeypatch.delattr(checker, "within_limits")

    def swap(cards, i, j):
        """Only a docstring."""

    assert repr(check(swap)).startswith("○ Not tried yet.")


def test_hints_come_in_stages_and_the_readers_text_stays_text():
    feedback = check(lambda n: print("<i>") or "<b>", "rank_and_suit")
    html = feedback._repr_html_()
    assert "✗ Not yet." in html
    assert ("&lt;b&gt;" in html, "<b>" in html, "<i>" in html) == (True, False, False)
    assert re.findall(r"</?details|Hint \d|Show solution", html) == [
        *("<details", "Hint 1", "<details", "Hint 2", "</details", "</details"),
        *("<details", "Show solution", "</details"),
    ]


def test_solutions_can_be_hidden():
    feedback = check(lambda n: (n % 13 + 1, n // 13), "rank_and_suit")
    assert "n % 13 + 1" in feedback._repr_html_()
    hide_solutions()
    html = feedback._repr_html_()
    assert ("✓ Passed." in html, "Hint 2" in html) == (True, True)
    assert ("Show solution" in html, "n % 13 + 1" in html) == (False, False)


def test_a_handout_hides_solutions_although_its_first_cell_was_skipped(tmp_path, monkeypatch):
    def shows_solution(**options):
        Feedback.shows_solution = True
        return "Show solution" in check(lambda n: ..., "rank_and_suit", **options)._repr_html_()

    monkeypatch.chdir(tmp_path)
    assert (shows_solution(), shows_solution(solution=False)) == (True, False)
    nbformat.write(nbformat.v4.new_notebook(metadata={"cardlab_solutions": False}), "01.ipynb")
    assert not shows_solution()


def test_the_teachers_example_works_as_it_is_written(cell):
    example = textwrap.dedent(inspect.getdoc(exercise).partition("::")[2])
    solution = cell(example, exercise=exercise)["is_red"]
    assert "def is_red(n)" in re.sub("<.*?>", "", check(solution)._repr_html_())
    assert mark(solution).status == "passed"
    assert mark(lambda n: n < 13, "is_red").cause == "Hearts are red too."
    assert mark(lambda n: n // 13 % 2 == 0, "is_red").cause == "A joker has no suit."


def test_a_shuffle_with_the_wrong_parameters_is_told_which_it_needs():
    assert "must take (cards) or (cards, rng)" in mark(lambda: 3, "my_shuffle").message


def test_whatever_is_printed_can_be_saved():
    message = mark(lambda n: print("\ud800😀" * 900), "rank_and_suit").message
    assert "printed:\n    ?😀" in message.encode().decode()


def test_a_name_that_is_not_defined_points_to_the_cells_above():
    def rank_and_suit(n):
        return n % PER_SUIT + 1, n // PER_SUIT  # noqa: F821

    assert "Run All Above" in check(rank_and_suit).mark.cause


@pytest.mark.parametrize(
    ("got", "right", "ending"),
    [
        ([1, 2], [1, 2, 3], "[1, 2], not [1, 2, 3]."),
        ([0] * 20, [0] * 21, "It has length 20, not 21."),
        (np.eye(54), [[0] * 54] * 54, "Its item [0][0] is 1.0, not 0."),
        (dict.fromkeys(range(21), 1), dict.fromkeys(range(20), 1), "should not have the key 20."),
        ("1+" * 40 + "2+3", "1+" * 40 + "(2+3)", "From character 80 it has '2+3', not '(2+3)'."),
        (None, [0] * 20, "None, not [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ...]."),
    ],
)
def test_what_differs_is_said_where_it_cannot_be_shown(got, right, ending):
    assert contrast(got, right).endswith(ending)


def test_a_solution_is_shown_without_its_types():
    def count(cards: list[int], start: int = 0) -> int:
        seen: list[int] = list(cards)
        return len(seen) + start  # a comment stays

    assert source_of(count).splitlines() == [
        "def count(cards, start=0):",
        "    seen = list(cards)",
        "    return len(seen) + start  # a comment stays",
    ]


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    main = sys.modules["__main__"]
    shell = InteractiveShell.instance()
    shell.user_ns.update(check=check, f=lambda: "b")
    yield shell
    InteractiveShell.clear_instance()
    sys.modules["__main__"] = main


CALL = "check(f, 'meaning_of_p')"


@pytest.mark.parametrize(
    "code",
    [
        CALL,
        f"{CALL};",
        f"{CALL}\nx = 1",
        f"if {CALL}.mark.status == 'passed':\n    x = 1",
        f"result = {CALL}\nresult",
        f"display({CALL})",
    ],
)
def test_the_mark_shows_once_wherever_the_call_stands(code, shell):
    for _ in range(2):
        with capture_output() as shown:
            shell.run_cell(code, store_history=True).raise_error()
        (output,) = [output for output in shown.outputs if output.data]
        assert "✓ Passed." in output.data["text/plain"]
        assert "✓ Passed." in output.data["text/html"]


def test_a_kept_mark_can_be_shown_again_by_a_later_cell(shell):
    for code in f"result = {CALL}", "result":
        with capture_output() as shown:
            shell.run_cell(code, store_history=True).raise_error()
        assert len([output for output in shown.outputs if output.data]) == 1


def test_outside_ipython_a_check_is_silent(capfd):
    assert check(lambda: "b", "meaning_of_p").mark.status == "passed"
    assert capfd.readouterr() == ("", "")
