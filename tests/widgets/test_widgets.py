"""A click swallows exceptions, so each test looks at the state, and at the widget's error line."""

import base64
import io
import re
import threading
import time
from html import unescape

import ipywidgets as ui
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image

from cardlab import Card, doudizhu, shuffles, solutions, solve, widgets
from cardlab.pictures import show_cards
from cardlab.twentyfour import Game
from cardlab.widgets import TwentyFourTable, lineup


def click(panel, *labels):
    for label in labels:
        panel.buttons[label].click()
        assert panel.problem.value == ""


def test_deal_and_reveal_go_through_a_deck_and_reshuffle():
    table, seen, said = TwentyFourTable(seed=1), set(), set()
    for _ in range(13):
        click(table, "Deal")
        assert [place.description for place in table.felt.places] == [
            c.name for c in table.game.hand
        ]
        click(table, "Reveal")
        found = solutions(table.game.hand)
        assert (found[0].pretty() if found else "No solution") in table.message.value
        seen |= set(table.game.hand)
        said.add(bool(found))
    assert (len(seen), said) == (52, {True, False})
    click(table, "Deal")
    assert "reshuffled" in table.message.value


def enter(table, text):
    """As a browser does it with our script: the text if it has changed, and then the key."""
    table.typed._waiting_until = 0  # time has passed since the last Enter
    table.typed.value = text
    table.typed._handle_custom_msg({"event": "submit"}, [])


def test_without_our_script_the_text_comes_after_the_key(monkeypatch):
    monkeypatch.setattr("cardlab.widgets.table.SECONDS_TO_WAIT_FOR_TEXT", 60)
    table = TwentyFourTable(hands="solvable", seed=1)
    click(table, "Deal")
    table.typed._handle_custom_msg({"event": "submit"}, [])
    table.typed.value = str(solve(table.game.hand))
    assert table.game.score == 1


def test_typing(monkeypatch):
    monkeypatch.setattr("cardlab.widgets.table.SECONDS_TO_WAIT_FOR_TEXT", 0)
    table = TwentyFourTable(hands="solvable", seed=1)
    click(table, "Deal", "No solution")
    assert "There is a way" in table.message.value
    enter(table, "<img src=x>")
    assert "I cannot read '&lt;'" in table.message.value
    table.typed.value = str(solve(table.game.hand))  # the player has only left the box
    assert table.game.in_play
    click(table, "Check")
    assert "Score: 1" in table.score.value
    click(table, "Deal")
    assert table.typed.value == ""


def test_neither_deal_nor_hint_can_end_a_round():
    table = TwentyFourTable("solvable", "beginner", seed=1, clock=lambda: 0)
    click(table, "Deal", "Deal", "Hint", "Hint", "Hint", "Hint")
    assert (table.game.round, table.game.in_play, table.game.computer_score) == (1, True, 0)
    for label in "Deal", "Hint":
        assert table.buttons[label].disabled
    assert "last hint" in table.message.value
    table.close()


def test_between_hands_a_late_click_does_nothing():
    table = TwentyFourTable("solvable", "beginner", seed=1, clock=lambda: 0)
    click(table, "Deal", "Reveal")
    table.typed.value, before = str(solve(table.game.hand)), table.message.value
    for label in "Reveal", "No solution", "Check", "Hint", "+", "Undo":
        assert table.buttons[label].disabled
        click(table, label)
    assert (table.message.value, table.game.score, table.game.computer_score) == (before, 0, 1)
    table.close()


def test_undo_clears_the_verdict_and_keeps_the_hint():
    table = TwentyFourTable("solvable", seed=1)
    click(table, "Deal", "Hint")
    enter(table, "0")
    assert "✗" in table.message.value
    click(table, "Undo")
    assert ("✗" in table.message.value, "Hint:" in table.message.value) == (False, True)


def test_hints_stay_after_a_wrong_answer():
    table = TwentyFourTable("solvable", seed=1)
    click(table, "Deal", "Hint", "Hint")
    assert table.message.value.count("Hint:") == 2
    enter(table, "0")
    assert ("✗" in table.message.value, table.message.value.count("Hint:")) == (True, 2)
    click(table, "Reveal")
    assert "Hint:" not in table.message.value


def test_clicking_with_a_slip_and_undo(monkeypatch):
    table = TwentyFourTable(seed=1)
    hand = [Card.parse(name) for name in ("3♦", "3♣", "8♦", "8♣")]
    monkeypatch.setattr(Game, "_draw", lambda game, cards: hand)
    click(table, "Deal")
    table.buttons["+"].click()
    assert "Pick a card first" in table.problem.value
    for move in 2, "+", 0, "Undo", 2, "÷", 0, 1, "−", 0, 3, "÷":
        table.felt.places[move].click() if isinstance(move, int) else click(table, move)
    labels = [place.description for place in table.felt.places]
    assert labels == ["1/3", "empty place", "empty place", "eight of clubs, picked"]
    table.felt.places[0].click()
    assert table.game.score == 1


def test_changing_an_option_back_keeps_the_game():
    table = TwentyFourTable(seed=1)
    table.hands.value = "easy"
    assert table.message.value.count("Deal") == 1  # there is no game to lose yet
    click(table, "Deal")
    game, table.target.value = table.game, 10
    assert "Deal will start a new game" in table.message.value
    assert not table.buttons["Deal"].disabled
    table.target.value = 24
    assert "new game" not in table.message.value
    click(table, "Reveal", "Deal")
    assert (table.game, game.round) == (game, 2)


@pytest.mark.parametrize(("target", "complaint"), [(2.5, "not 2.5"), (999_983, "No hand")])
def test_options_that_cannot_be_played_leave_the_game_as_it_was(target, complaint):
    table = TwentyFourTable("solvable", up_to_ten=True, seed=1)
    click(table, "Deal")
    game, table.target.value = table.game, target
    table.buttons["Deal"].click()
    assert complaint in table.problem.value
    assert (table.game, game.in_play) == (game, True)


@pytest.mark.parametrize("before", [["Deal"], ["Deal", "Reveal"]])
@pytest.mark.parametrize(
    ("option", "value", "obeyed"),
    [
        ("target", 36, lambda game: game.target == 36),
        ("hands", "easy", lambda game: game.level == "easy"),
        ("up_to_ten", False, lambda game: game.rounds == 13),
        ("opponent", "champion", lambda game: game.pace == 1.3),
    ],
)
def test_the_next_deal_obeys_the_menus(before, option, value, obeyed):
    table = TwentyFourTable(turns=True, up_to_ten=True, seed=1)
    click(table, *before)
    getattr(table, option).value = value
    click(table, "Deal")
    assert (table.game.round, obeyed(table.game)) == (1, True)


def test_by_turns_a_double_click_on_deal_skips_nothing():
    now = [0]
    table = TwentyFourTable("easy", "champion", True, True, seed=1, clock=lambda: now[0])
    for hand in range(1, 11):
        now[0] += 1
        click(table, "Deal", "Deal")
        assert table.game.round == hand
        assert ("computer's turn" in table.message.value) == (hand % 2 == 0)
        click(table, "Reveal")
    assert "The computer wins. You 0, computer 10." in table.score.value
    now[0] += 1
    click(table, "Deal")
    assert table.game.round == 1


def test_the_clock_runs_only_during_a_round():
    now = [0]
    table = TwentyFourTable(opponent="champion", seed=1, clock=lambda: now[0])
    assert not table.ticker.running
    click(table, "Deal")
    table.typed.value, now[0] = "3 +", 10**6
    deadline = time.monotonic() + 30
    while table.ticker.running and time.monotonic() < deadline:
        time.sleep(0.02)
    with table._lock:
        assert "computer got there first" in table.message.value
    assert (table.ticker.running, table.typed.value) == (False, "3 +")


@pytest.mark.parametrize(
    "end",
    [
        lambda table: TwentyFourTable(),  # the cell is run again
        lambda table: table.close(),
        lambda table: click(table, "Reveal"),
        lambda table: [setattr(table.turns, "value", True), click(table, "Deal")],
    ],
)
def test_no_clock_is_left_running(end):
    table = TwentyFourTable(opponent="beginner", seed=1, clock=lambda: 0)
    click(table, "Deal")
    assert table.ticker.running
    end(table)
    assert not table.ticker.running


class Colab:
    """What a page shows if it hears only of the changes that the main thread makes."""

    def __init__(self, monkeypatch):
        self.heard = {}
        monkeypatch.setattr(ui.Widget, "send_state", lambda *given, **key: self.hear(*given, **key))
        monkeypatch.setattr(ui.Widget, "notify_change", self.notifier(ui.Widget.notify_change))

    def notifier(self, notify):
        def notify_and_send(widget, change):  # ipywidgets 7 sends nothing without a kernel
            if change["name"] in widget.keys:
                self.hear(widget, change["name"])
            notify(widget, change)

        return notify_and_send

    def hear(self, widget, key=None):
        if threading.current_thread() is threading.main_thread():
            self.heard.setdefault(widget, {}).update(widget.get_state(key))

    def text(self, widget):
        return self.heard[widget]["value"]

    def press(self, button):
        assert not self.heard.get(button, {}).get("disabled"), button
        button.click()


def test_on_colab_a_race_can_be_played_to_the_right_score(monkeypatch):
    monkeypatch.setattr("cardlab.widgets.table.SECONDS_BETWEEN_TICKS", 0.001)
    page, now = Colab(monkeypatch), [0]
    table = TwentyFourTable("easy", "champion", up_to_ten=True, seed=1, clock=lambda: now[0])
    late_moves = [table.felt.places[0], *map(table.buttons.get, ["Reveal", "Hint", "No solution"])]
    for late_move in *late_moves, "Enter", "Enter":
        page.press(table.buttons["Deal"])
        now[0] += 1000
        deadline = time.monotonic() + 30
        while table.ticker.running:
            assert time.monotonic() < deadline
            time.sleep(0.001)
        assert "Make 24" in page.text(table.message)  # the computer has won, unseen
        if late_move == "Enter":
            enter(table, str(solve(table.game.hand)))
        else:
            page.press(late_move)
        assert "computer got there first" in page.text(table.message)
    for _ in range(4):
        page.press(table.buttons["Deal"])
        table.typed.value = str(solve(table.game.hand))  # the player leaves the box, and returns
        enter(table, table.typed.value)
        assert "Yes!" in page.text(table.message)
    assert "The computer wins. You 4, computer 6." in page.text(table.score)


def test_the_crop_slider():
    slider = widgets.CropSlider()
    slider.slider.value = 53
    assert "= 80," in slider.sums.value
    assert "x = 80, y = 420 round big joker" in slider.view.value


def test_stepping_through_a_shuffle():
    steps = widgets.StepThrough(shuffles.fisher_yates, cards=4, seed=1)
    click(steps, *["Next move"] * 5)
    assert "move 3 of 3" in steps.caption.value
    click(steps, "Back")
    assert "move 2 of 3" in steps.caption.value
    click(steps, "Shuffle again")
    assert steps.step == 1


@pytest.mark.filterwarnings("error::UserWarning")  # a notebook would print it above the panel
def test_the_fairness_panel():
    def mine(cards):
        cards.reverse()

    panel = widgets.FairnessPanel(mine, tests=["position"], seed=1)
    assert "Tests run: position. A full audit" in panel.verdicts.value
    assert panel.outdated.value == ""
    for menu, other in (panel.menus[2], 3), (panel.cards, 10), (panel.runs, 1000):
        measured, menu.value = menu.value, other
        assert "old settings" in panel.outdated.value
        menu.value = measured
        assert panel.outdated.value == ""
    panel.menus[1].label, panel.cards.value, panel.runs.value = "sattolo", 4, 100
    click(panel, "Shuffle and test")
    assert panel.outdated.value == ""
    assert [(r.name, r.cards, r.runs, r.biased) for r in panel.reports] == [
        ("mine", 4, 100, True),
        ("sattolo", 4, 100, True),
    ]
    panel.runs.value = 10**6
    panel.buttons["Shuffle and test"].click()
    assert "at most 10,000 runs" in panel.problem.value
    assert "old settings" in panel.outdated.value


def test_the_dou_dizhu_table():
    table = widgets.DouDizhuTable(seed=1)
    first = table.dealt
    click(table, "Step", "Step")
    assert f"Card 2, the {first.order[1].name}, goes to seat B." in table.text.value
    table.blocks.value = True
    assert f"Card 2, the {first.order[1].name}, goes to seat A." in table.text.value
    click(table, "Replay")
    assert repr(doudizhu.deal(first.order, blocks=True)) in table.text.value
    click(table, "Deal")
    dealt, shown = table.dealt, table.view.value
    assert (dealt.blocks, "image/gif" in shown, dealt.order == first.order) == (True, True, False)
    click(table, "Replay")
    assert (table.dealt, table.view.value == shown) == (dealt, False)


def test_the_finished_hands_are_not_shown_before_the_deal():
    table, shown = widgets.DouDizhuTable(seed=1), []
    table.view.observe(lambda change: shown.append(change.new), names="value")
    click(table, "Deal")
    assert ["image/gif" in html for html in shown] == [True]
    movie = table.still()
    assert f"cardlab-wait {len(movie.frames) / movie.fps:.2f}s" in table.text.value


def test_an_error_in_a_handler_shows_in_the_widget():
    table = widgets.DouDizhuTable(route=lambda start, end, t: {}["<oops>"])
    table.buttons["Deal"].click()
    assert "KeyError: '&lt;oops&gt;'" in table.problem.value


def test_a_hidden_answer_is_plain_html_and_folded():
    answer = widgets.HiddenAnswer("1 < 2")
    assert answer.value.startswith("<details>")
    assert "1 &lt; 2" in answer.value
    assert "1 < 2" not in repr(answer)
    shown, _ = DisplayFormatter().format(answer)
    assert shown == {"text/html": answer.value, "text/plain": repr(answer)}


def test_a_hidden_answer_can_go_inside_a_box():
    answer = widgets.HiddenAnswer("1 < 2")
    assert ui.VBox([answer]).children[0].value.startswith("<details>")


def test_source_is_coloured_and_stays_text():
    def example(format):
        """It's "for" <b>."""
        return format < '#"' or f"{format}"  # isn't <i>

    html = widgets.show_source(example)._repr_html_()
    spans = re.findall(r'editor-(\w+)-color\)">(.*?)</span>', html)
    assert [kind for kind, _ in spans] == [*["keyword", "string"] * 3, "comment"]
    assert unescape(re.sub("<.*?>", "", html)) == repr(widgets.show_source(example)).rstrip()


@pytest.mark.parametrize(
    "make",
    [
        TwentyFourTable,
        widgets.CropSlider,
        widgets.DouDizhuTable,
        widgets.RunningEstimate,
        lambda: widgets.FairnessPanel(shuffles.cut, tests=["position"]),
        lambda: widgets.Lineup([1, 2], lambda: [2, 1], "x", "y"),
        lambda: widgets.StepThrough(shuffles.cut),
    ],
)
def test_every_control_has_a_label_and_every_widget_a_picture(make):
    panel = make()
    shown = panel._repr_mimebundle_()
    assert "<img alt=" in shown["text/html"]
    assert "Run the cell" in shown["text/html"]
    assert Image.open(io.BytesIO(base64.b64decode(shown["image/png"]))).n_frames == 1
    assert any("cardlabGuardsKeys" in str(getattr(row, "value", "")) for row in panel.children)
    waiting, parts = [panel], []
    while waiting:
        widget = waiting.pop()
        waiting += getattr(widget, "children", [])
        parts.append(widget)
    assert all(part.description for part in parts if hasattr(part, "disabled"))
    assert panel.problem in parts


def test_the_lineup_hides_the_real_record_among_fair_ones(monkeypatch):
    drawn = []
    monkeypatch.setattr(
        lineup, "small_charts", lambda series, *_: drawn.append(series) or show_cards([])
    )
    panel = widgets.Lineup([1, 2], lambda: [0, 0], "x", "y", seed=1)
    real = drawn[0].index([1, 2]) + 1
    assert drawn[0].count([0, 0]) == 8
    click(panel, str(real % 9 + 1))
    assert "No:" in panel.message.value
    click(panel, str(real))
    assert "Yes:" in panel.message.value
    click(panel, *["New line-up"] * 9)
    assert len({series.index([1, 2]) for series in drawn}) > 2


@pytest.mark.slow
def test_the_fairness_panel_starts_with_the_four_shuffles_of_the_lessons():
    panel = widgets.FairnessPanel(tests=["position"], seed=1)
    assert [(report.name, report.cards, report.biased) for report in panel.reports] == [
        ("naive_swap", 54, True),
        ("library_shuffle", 54, False),
        ("rejection", 54, False),
        ("random_swaps", 54, True),
    ]
    assert "<img alt=" in panel._repr_mimebundle_()["text/html"]
