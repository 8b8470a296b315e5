"""Typing after a click on a widget harms nothing, even where Jupyter's one-key commands are on."""

import string
import time

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

# Each key that is a command comes first once, since the first key is the one that moves the focus.
FIRST_KEYS = "x3a(jdmb0 kz"
EVERY_KEY = string.digits + string.ascii_letters + string.punctuation + " "


@pytest.fixture(scope="module")
def lab(start_server):
    with start_server(ours=False) as server:
        yield server


def test_at_the_24_table_typing_goes_to_the_answer_box(lab):
    lesson = lab.run("TwentyFourTable('solvable', seed=1)")
    page, keyboard = lesson.page, lesson.page.keyboard
    expect(lesson.button("Deal")).to_be_visible()
    cells = lesson.cells()

    def click_and_type(part, keys):
        lesson.answer.fill("")
        lesson.click_on(part)
        keyboard.type(keys)
        expect(lesson.answer).to_have_value(keys)

    click_and_type(lesson.places.first, "3x8")  # face down, and disabled
    lesson.deal(1)
    expect(lesson.answer).to_have_value("")
    labels = ["Deal", "+", "−", "×", "÷", "Undo", "Hint", "Hint", "Hint", "Check", "No solution"]
    parts = [
        *lesson.places.all(),
        *map(lesson.button, labels),
        page.locator(".cardlab-felt"),  # between two cards
        page.get_by_role("timer"),
        lesson.text("There is a way"),
        lesson.text("Answer").first,
        lesson.text("Cards up to 10"),
        lesson.button("Keep this game"),  # which then disappears
        lesson.text("Take turns"),  # disabled
        lesson.text("Hands").first,  # which gives the menu the focus
        lesson.button("Reveal"),  # which is then disabled
    ]
    for i, part in enumerate(parts):
        click_and_type(part, FIRST_KEYS[i % len(FIRST_KEYS)] + "3x8")
    expect(page.get_by_label("Hands")).to_have_value("solvable")

    lesson.answer.fill("")
    lesson.click_on(lesson.text("One way"))
    panel = page.locator(".cardlab-panel")
    panel.evaluate("panel => panel.onkeyup = () => panel.focus()")  # so that each key is a first
    keyboard.type(EVERY_KEY)
    panel.evaluate("panel => panel.onkeyup = null")
    expect(lesson.answer).to_have_value(EVERY_KEY)
    for key in "Enter", "Shift+Enter", "Backspace", "Control+Backspace", "Escape", "ArrowDown":
        lesson.click_on(page.get_by_role("timer"))
        keyboard.press(key)
        keyboard.type("3x8")
    expect(lesson.text("Hand 1 of 13")).to_be_visible()
    assert lesson.cells() == cells

    # Ctrl+S saves from the Answer box.
    assert "widget-view" not in lesson.path.read_text(encoding="utf-8")
    lesson.answer.press("ControlOrMeta+s")
    deadline = time.monotonic() + 30  # well before Jupyter would save by itself
    while "widget-view" not in lesson.path.read_text(encoding="utf-8"):
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)

    # After a click elsewhere, the keys are the notebook's again.
    page.get_by_text("The paragraph below.").last.click()
    keyboard.press("b")
    expect(page.locator(".jp-Cell")).to_have_count(len(cells) + 1)
    page.close()


def test_at_the_other_widgets_typing_does_nothing(lab):
    lesson = lab.run(
        "CropSlider()",
        "from cardlab import shuffles\nStepThrough(shuffles.cut)",
        "DouDizhuTable()",
        "RunningEstimate()",
        "Lineup([1, 2], lambda: [2, 1], 'x', 'y')",
        "FairnessPanel(shuffles.cut, tests=['position'])",
    )
    page, keyboard = lesson.page, lesson.page.keyboard
    panels = page.locator(".cardlab-panel")
    expect(lesson.button("Shuffle and test")).to_be_attached()
    expect(panels).to_have_count(6)
    cells = lesson.cells()
    for panel in panels.all():
        for kind in "img", "[role=status]", "button, .noUi-handle":
            lesson.click_on(panel.locator(kind).filter(visible=True).last)
            keyboard.type("3x8(j+1)*2addm")
    lesson.click_on(panels.first.locator("img").filter(visible=True))
    keyboard.type("\nx")  # Enter must not open the cell for editing
    assert lesson.cells() == cells

    # The arrow keys still work a slider and a menu, and Shift+Enter still moves on.
    page.get_by_label("Deal out").press("ArrowDown")
    expect(page.get_by_label("Deal out")).to_have_value("blocks of 17")
    panels.first.locator(".noUi-handle").press("ArrowRight")
    expect(lesson.text("x = 16 % 13")).to_be_visible()
    keyboard.press("Shift+Enter")
    expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("StepThrough")
    page.close()
