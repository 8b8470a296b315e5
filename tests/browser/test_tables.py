"""Playing at the tables, on the server that `cardlab lessons` starts."""

import time
from itertools import count

import pytest
from playwright.sync_api import expect

from cardlab import solve
from cardlab.twentyfour.expressions import SCHOOL_SIGNS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lab(start_server):
    with start_server() as server:
        yield server


def test_deal_reveal_type_and_click(lab):
    lesson = lab.open().run_all()  # the first lesson, where the command leads
    page, box = lesson.page, lesson.answer
    hand = lesson.deal(1)
    lesson.button("Reveal").click()
    expect(lesson.text("One way:" if solve(hand) else "No solution: these")).to_be_visible()

    page.get_by_label("Hands", exact=True).select_option("medium")
    lesson.button("Start a new game").click()
    expect(lesson.text("Press Deal to start")).to_be_visible()
    hand = lesson.deal(1)
    page.keyboard.type(" <b>1</b>\n")
    expect(lesson.text("I cannot read '<'")).to_be_visible()
    box.fill(solve(hand).pretty())
    box.blur()  # leaving the box is no answer
    lesson.button("Hint").click()
    expect(lesson.text("Hint:")).to_be_visible()
    expect(box).to_be_focused()
    page.keyboard.press("Enter")
    expect(lesson.text("Score: 1")).to_be_visible()

    hand = lesson.deal(2)
    answer, picked = solve(hand), None

    def merge(tree):
        """Click out a tree, by keyboard for the cards, and return the place where it ends up."""
        nonlocal picked
        if isinstance(tree, int):
            place = hand.index(tree)
            hand[place] = None
            return place
        left, right = merge(tree[0]), merge(tree[2])
        if picked != left:
            box.press("Tab")  # as someone without a mouse would
            lesson.places.nth(left).press("Enter")
        lesson.button(SCHOOL_SIGNS[tree[1]]).click()
        lesson.places.nth(right).click()
        picked = right
        return right

    merge(answer.tree)
    expect(lesson.text("Score: 2")).to_be_visible()
    page.close()


def test_the_computer_wins_while_text_is_typed(lab, tmp_path):
    late = tmp_path / "late"  # the clock starts once this file exists
    lesson = lab.run(
        f"import os, time\nlate = {str(late)!r}\n"
        "def clock():\n"
        "    return 2 * (time.time() - os.path.getmtime(late)) if os.path.exists(late) else 0\n"
        "TwentyFourTable('easy', 'champion', seed=1, clock=clock)"
    )
    lesson.deal(1)
    typed = ""
    late.touch()
    while not lesson.text("The computer got there first").is_visible():
        assert len(typed) < 400
        lesson.page.keyboard.type("1+", delay=100)
        typed += "1+"
    lesson.page.keyboard.type("2")
    expect(lesson.answer).to_have_value(typed + "2")
    expect(lesson.text("You 0, computer 1")).to_be_visible()
    lesson.page.close()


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
    lesson = lab.run("DouDizhuTable()")
    page = lesson.page
    plays = count(1)

    def pictures_after(label):
        """Press a button, and count the different pictures until the table comes to rest."""
        play = next(plays)
        page.evaluate(NOTE_HOW_THE_HANDS_ARRIVE, play)
        lesson.button(label).click()
        assert page.wait_for_function("window.handsAtFirst").json_value() == "hidden"
        table = page.locator(f"img[src$='#{play}']")  # not the picture that it replaces
        seen = []
        deadline = time.monotonic() + 120
        while len(seen) < 3 or len(set(seen[-3:])) > 1 or not lesson.text("Landlord").is_visible():
            assert time.monotonic() < deadline
            seen.append(table.screenshot())
            page.wait_for_timeout(300)
        return len(set(seen))

    for label in "Deal", "Replay":
        # A busy machine can miss most of one deal between two screenshots.
        assert any(pictures_after(label) >= 4 for _ in range(5)), label
    page.close()
