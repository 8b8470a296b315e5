"""The real thing: `cardlab lessons`, JupyterLab and Chromium, on a laptop's screen.

The tests share one server and one page, because starting them takes longer than most tests do.
"""

import os
import re
import secrets
import socket
import string
import subprocess
import sys
import time
from itertools import count
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from cardlab import Card, difficulty, solve
from cardlab.classroom.lessons import RUN_THE_CELL
from cardlab.twentyfour.expressions import SCHOOL_SIGNS

pytestmark = pytest.mark.slow

LAPTOP = {"width": 1366, "height": 768}
LAPTOP_WITH_TOOLBARS = {"width": 1366, "height": 650}
OFFLINE = ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
OFFLINE += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
PROSE = "A paragraph.\n\n" * 25  # more than a screen of it


class Lab:
    """JupyterLab in the browser, and the notebook that is open in it."""

    def __init__(self, page, folder, first_address):
        self.page = page
        self.folder = folder
        self.first_address = first_address
        self.keys = page.keyboard
        self.answer = page.get_by_label("Answer", exact=True)
        self.places = page.locator(".cardlab-felt button")
        self.panel = page.locator(".cardlab-panel")

    def command(self, name, **arguments):
        run = (
            "async ([name, arguments_]) => { await jupyterapp.commands.execute(name, arguments_) }"
        )
        self.page.evaluate(run, [name, arguments])

    def wait_until_idle(self):
        idle = f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'"
        self.page.wait_for_function(idle, timeout=90_000)

    def close(self):
        """End the notebook's kernel, and close it without saving."""
        self.page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
        self.page.evaluate(f"{NOTEBOOK}.dispose()")

    def open(self, name, window=LAPTOP):
        self.close()
        self.page.set_viewport_size(window)
        self.command("docmanager:open", path=name)
        self.wait_until_idle()

    def open_new(self, *cells, window=LAPTOP):
        """Open a notebook of these cells of code, with prose after each, and return its name."""
        notebook = new_notebook(cells=[new_markdown_cell("The first paragraph.")])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        for code in cells:
            notebook.cells.append(new_code_cell(f"from cardlab.widgets import *\n{code}"))
            notebook.cells.append(new_markdown_cell(PROSE))
        name = f"{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.folder / name)
        self.open(name, window)
        return name

    def run(self, code):
        """Scroll to the cell that holds this code, click in it, and press Shift+Enter."""
        cells = enumerate(self.cells())
        index = next(i for i, (kind, text) in cells if kind == "code" and code in text)
        self.page.evaluate(f"{NOTEBOOK}.content.scrollToItem({index})")
        cell = self.page.locator(f".jp-Cell[data-windowed-list-index='{index}']")
        cell.locator(".cm-content").click()
        self.keys.press("Shift+Enter")
        return cell

    def button(self, label):
        exactly = re.compile(f"^{re.escape(label)}$")
        return self.page.locator("button.widget-button").filter(has_text=exactly)

    def text(self, words):
        return self.page.locator(".jp-OutputArea").get_by_text(words)

    def click_on(self, part, times=1):
        """Click where the part is, as a person would: with no scrolling, even if it is disabled."""
        in_sight(part)
        box = self.wait_for(part.bounding_box)  # there is none while a picture is being replaced
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.click(x, y, click_count=times)

    def press(self, label, says):
        """Press a button, and see both it and what it says."""
        expect(self.button(label)).to_be_enabled()
        self.click_on(self.button(label))
        in_sight(self.panel.get_by_text(says).first, self.button(label))

    def deal(self, hand_number):
        """Deal at the 24 table, and return the ranks."""
        expect(self.button("Deal")).to_be_enabled()
        self.click_on(self.button("Deal"), times=2)  # the second click must not cost a hand
        expect(self.text(f"Hand {hand_number} of")).to_be_visible()
        expect(self.button("Deal")).to_be_disabled()  # this is drawn after the cards
        return [Card.parse(name).rank for name in self.places.all_text_contents()]

    def cells(self):
        """The type and the text of each cell, as the browser has them now."""
        cells = self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
        return [(cell["cell_type"], cell["source"]) for cell in cells]

    def wait_for(self, happened):
        deadline = time.monotonic() + 60  # well before Jupyter would save by itself
        while not (result := happened()):
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(50)
        return result


def in_sight(*parts):
    for part in parts:
        expect(part).to_be_in_viewport(ratio=0.95)


def status_of(address):
    try:
        return build_opener(ProxyHandler({})).open(address, timeout=60).status
    except HTTPError as error:
        return error.code


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """`cardlab lessons` on loopback, and a page at the address that it told a browser to open."""
    folder = tmp_path_factory.mktemp("jupyter")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    opened, log, fake_browser = folder / "opened", folder / "log", folder / "browser.py"
    fake_browser.write_text(f"import sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])")
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    env = os.environ | {name: str(folder / name) for name in homes}
    command = [sys.executable, "-m", "cardlab", "lessons", str(folder / "lessons"), *OFFLINE]
    command += ["--ip=127.0.0.1", f"--port={port}", "--expose-app-in-browser"]
    command += [f"--ServerApp.browser=env '{sys.executable}' '{fake_browser}' %s"]
    with log.open("w") as out, subprocess.Popen(command, env=env, stdout=out, stderr=out) as server:
        try:
            deadline = time.monotonic() + 90
            while not (opened.exists() and opened.read_text()):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            with browser.new_page(viewport=LAPTOP_WITH_TOOLBARS) as page:
                page.goto(opened.read_text())
                lab = Lab(page, folder / "lessons", opened.read_text())
                lab.wait_until_idle()
                lab.first_title = page.evaluate(f"{NOTEBOOK}.title.label")
                yield lab
        finally:
            server.terminate()


def test_the_browser_is_sent_straight_to_the_first_lesson_with_a_token_that_works_once(lab):
    address, token = lab.first_address.split("/lab/tree/00_start_here.ipynb?token=")
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+", address)
    assert lab.first_title == "00_start_here.ipynb"
    for query in f"?token={token}", "?token=", "?token=%C3%A9", "":
        assert status_of(f"{address}/api/contents{query}") == 403


@pytest.mark.parametrize("number", ["00", "04", "08"])
def test_after_shift_enter_the_24_table_and_all_that_it_says_are_in_sight(lab, number):
    (lesson,) = lab.folder.glob(f"{number}_*.ipynb")
    lab.open(lesson.name, LAPTOP_WITH_TOOLBARS)
    lab.run("TwentyFourTable(")
    in_sight(lab.panel)
    lab.press("Deal", says="Make 24")
    lab.press("+", says="Pick a card first")
    lab.press("Hint", says="Hint:")
    lab.keys.type("1000")
    lab.press("Check", says="✗ 1000 is not one of your cards")
    lab.press("Reveal", says=re.compile("= 24|[Nn]o solution(:|,|\\.)"))
    lab.press("Deal", says="Make 24")
    lab.press("No solution", says=re.compile("There is (a|no) way"))


def test_what_the_other_widgets_say_is_in_sight_and_typing_at_them_does_nothing(lab):
    widgets = [
        ("StepThrough(shuffles.fisher_yates)", "Next move", "move 2 of 5"),
        ("RunningEstimate()", "Deal 10", "of 10, so the estimate"),
        ("Lineup([1, 2], lambda: [2, 1], 'x', 'y')", "5", re.compile("(Yes|No): 5")),
        ("DouDizhuTable()", "Step", "Card 1, the"),
        ("FairnessPanel(tests=['position'])", "Shuffle and test", "10,000 runs of 54 cards"),
    ]
    codes = [f"from cardlab import shuffles\n{code}" for code, _, _ in widgets]
    lab.open_new(*codes, "CropSlider()", window=LAPTOP_WITH_TOOLBARS)
    cells = lab.cells()
    for code, label, words in widgets:
        pictures = lab.run(code).locator(".cardlab-panel img").filter(visible=True)
        in_sight(lab.button(label), pictures.last)
        lab.press(label, says=words)
        lab.keys.type("x3dd")
        lab.click_on(pictures.last)
        lab.keys.type("\nx3add")  # Enter must not open the cell for editing
        in_sight(*pictures.all())
    assert lab.cells() == cells

    # The arrow keys still work a slider, and Shift+Enter still moves on.
    lab.run("CropSlider()").locator(".noUi-handle").press("ArrowRight")
    expect(lab.text("x = 16 % 13")).to_be_visible()
    lab.keys.press("Shift+Enter")
    expect(lab.page.locator(".jp-Cell.jp-mod-active")).to_contain_text("A paragraph")


def test_a_button_at_the_foot_of_the_window_brings_its_words_into_sight(lab):
    lab.open_new("#\n" * 30 + "TwentyFourTable()", window=LAPTOP_WITH_TOOLBARS)
    lab.run("TwentyFourTable")
    in_sight(lab.panel)
    lab.button("Deal").evaluate("deal => deal.scrollIntoView({block: 'end'})")
    expect(lab.places.first).not_to_be_in_viewport(ratio=0.5)
    lab.press("Deal", says="Make 24")
    in_sight(lab.panel)


def test_the_next_deal_obeys_the_menus_and_an_answer_can_be_typed_or_clicked(lab):
    lab.open_new("TwentyFourTable(seed=1)")
    lab.run("TwentyFourTable")
    in_sight(lab.panel)
    lab.deal(1)
    lab.page.get_by_label("Hands", exact=True).select_option("hard")
    lab.click_on(lab.page.get_by_label("Target"), times=3)
    lab.keys.insert_text("10")  # at once, since a busy kernel may get a second key after the click
    hand = lab.deal(1)
    expect(lab.text("Make 10,")).to_be_visible()
    assert difficulty(hand, 10).level == "hard"

    lab.keys.type(" <b>1</b>\n")
    expect(lab.text("I cannot read '<'")).to_be_visible()
    lab.press("Undo", says="Make 10,")
    lab.answer.fill(solve(hand, 10).pretty())
    lab.press("Hint", says="Hint:")  # leaving the box is no answer
    lab.keys.press("Enter")
    expect(lab.text("Score: 1")).to_be_visible()

    hand, picked = lab.deal(2), None

    def merge(tree):
        """Click out a tree, by keyboard for some cards, and return the place where it ends up."""
        nonlocal picked
        if isinstance(tree, int):
            place = hand.index(tree)
            hand[place] = None
            return place
        left, right = merge(tree[0]), merge(tree[2])
        if picked != left:
            lab.answer.press("Tab")  # as someone without a mouse would
            lab.places.nth(left).press("Enter")
        lab.button(SCHOOL_SIGNS[tree[1]]).click()
        lab.places.nth(right).click()
        picked = right
        return right

    merge(solve(hand, 10).tree)
    expect(lab.text("Score: 2")).to_be_visible()


def test_the_table_keeps_the_keys_until_esc_gives_them_back_to_jupyter(lab):
    name = lab.open_new("TwentyFourTable('solvable', seed=1)", "import time; time.sleep(600)")
    cell = lab.run("TwentyFourTable")
    in_sight(lab.panel)
    cells = lab.cells()
    lab.deal(1)

    # Each key that is a command comes first once, since the first key is the one that moves focus.
    parts = [
        lab.places.first,
        *map(lab.button, ["Deal", "×", "Hint"]),  # Deal is disabled
        lab.page.get_by_role("timer"),
        lab.text("Hands").first,  # which gives the menu the focus
        cell.locator(".jp-OutputPrompt"),
        lab.button("Reveal"),  # which is then disabled
    ]
    for part, key in zip(parts, "x3a(dmb0", strict=True):
        lab.answer.fill("")
        lab.click_on(part)
        lab.keys.type(key + "z")
        expect(lab.answer).to_have_value(key + "z")

    # With the file browser closed, there is a wide blank strip on the right.
    lab.command("application:toggle-left-area")
    output = cell.locator(".jp-OutputArea-output")
    lab.wait_for(lambda: output.bounding_box()["width"] > lab.panel.bounding_box()["width"] + 99)
    box = output.bounding_box()
    for x in box["x"] + box["width"] - 20, box["x"] - 20:
        for key in "Shift+Enter", "Control+Enter", "Control+Backspace", "Enter", "x":
            lab.page.mouse.click(x, box["y"] + 100)
            lab.keys.press(key)
    lab.command("application:toggle-left-area")
    lab.deal(2)  # the same game
    assert lab.cells() == cells

    lab.answer.press("ControlOrMeta+s")
    lab.wait_for(lambda: "This is a picture" in (lab.folder / name).read_text(encoding="utf-8"))

    lab.keys.press("Escape")
    for keys, added in ("a", 1), ("b", 2), ("dd", 1), ("z", 2):
        lab.keys.type(keys)
        lab.wait_for(lambda added=added: len(lab.cells()) == len(cells) + added)
        lab.page.wait_for_timeout(600)  # Jupyter would undo quicker changes all together

    cells = lab.cells()
    sleeping = lab.run("time.sleep")
    lab.keys.type(string.digits[1:7])
    lab.wait_for(lambda: lab.keys.type("ii") or sleeping.get_by_text("KeyboardInterrupt").count())
    assert lab.cells() == cells


def test_the_computer_wins_while_text_is_typed(lab, tmp_path):
    late = tmp_path / "late"  # the computer's time has come once this file exists
    lab.open_new(
        f"import os\nclock = lambda: 1000 * os.path.exists({str(late)!r})\n"
        "TwentyFourTable('easy', 'champion', seed=1, clock=clock)"
    )
    lab.run("TwentyFourTable")
    in_sight(lab.panel)
    lab.deal(1)
    lab.keys.type("1+")
    late.touch()
    expect(lab.text("The computer got there first")).to_be_visible()
    lab.keys.type("2")
    expect(lab.answer).to_have_value("1+2")
    expect(lab.text("You 0, computer 1")).to_be_visible()


NOTE_HOW_THE_HANDS_ARRIVE = """play => {
    window.handsAtFirst = undefined;
    new MutationObserver((changes, observer) => {
        const hands = document.querySelector(`[data-play="${play}"]`);
        if (hands) {
            window.handsAtFirst = getComputedStyle(hands).visibility;
            observer.disconnect();
        }
    }).observe(document.body, { childList: true, subtree: true });
}"""


def test_the_deal_moves_and_only_then_are_the_hands_listed(lab):
    lab.open_new("DouDizhuTable()", window=LAPTOP_WITH_TOOLBARS)
    lab.run("DouDizhuTable")
    plays = count(1)

    def moves_after(label):
        """Press a button. Are three different pictures seen before the hands are listed?"""
        play = next(plays)
        lab.page.evaluate(NOTE_HOW_THE_HANDS_ARRIVE, play)
        lab.button(label).click()
        assert lab.page.wait_for_function("window.handsAtFirst").json_value() == "hidden"
        table = lab.page.locator(f"img[src$='#{play}']")  # not the picture that it replaces
        seen = set()
        while len(seen) < 3 and not lab.text("Landlord").is_visible():
            seen.add(table.screenshot())
        return len(seen) == 3

    for label in "Deal", "Replay":
        # A busy machine can miss most of one deal between two screenshots.
        assert any(moves_after(label) for _ in range(5)), label
    in_sight(lab.text("Landlord"), lab.button("Deal"))


OWN_WIDGETS = """import ipywidgets as widgets
@widgets.interact(n=(1, 9))
def show(n):
    print("n is", n)
out = widgets.Output()
with out:
    display(widgets.Button(description="Inside"))
display(widgets.Button(description="Deal"), out)"""
SOLVED = """from cardlab.exercises import check
def rank_and_suit(n):
    return n % 13 + 1, n // 13
check(rank_and_suit)"""


def test_saved_work_and_a_readers_own_widgets_reopen_cleanly_after_a_restart(lab):
    name = lab.open_new(OWN_WIDGETS, SOLVED, "CropSlider()")
    lab.command("notebook:run-all-cells")
    for part in lab.text("n is 5"), lab.button("Inside"), lab.text("x = 15 % 13"):
        expect(part).to_be_attached()
    lab.page.evaluate(f"{NOTEBOOK}.context.save()")

    lab.open(name)  # with a new kernel
    still = lab.page.get_by_alt_text("The sprite sheet, with a frame")
    for part in lab.text("✓ Passed."), still, lab.text("Run the cell to use its buttons"):
        expect(part).to_be_attached()
    assert lab.page.locator(".jp-OutputArea").first.text_content().strip() == RUN_THE_CELL
    expect(lab.text(re.compile("model not found|Loading widget"))).to_have_count(0)


def test_a_link_in_the_progress_table_leads_to_the_exercise(lab):
    (path,) = lab.folder.glob("01_*.ipynb")
    lesson = nbformat.read(path, 4)
    exercise = next(cell for cell in lesson.cells if "check(rank_and_suit)" in cell.source)
    exercise.source = SOLVED
    nbformat.write(lesson, path)
    lab.open(path.name)
    expect(lab.run(SOLVED).get_by_text("✓ Passed.")).to_be_attached()
    lab.page.evaluate(f"{NOTEBOOK}.context.save()")

    lab.open_new("from cardlab.classroom import show_progress\nshow_progress()")
    output = lab.run("show_progress").locator(".jp-OutputArea", has_text="passed")
    output.get_by_role("link").last.click()
    expect(lab.page.get_by_role("heading", name=re.compile("^Exercise 2"))).to_be_in_viewport()
    lab.close()
