"""A click swallows exceptions, so each test looks at the state, and at the widget's error line."""

import base64
import io
import time

import ipywidgets as ui
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image

from cardlab import Card, doudizhu, shuffles, solutions, solve, widgets
from cardlab.pictures import show_cards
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
    """As a browser does it: the key first, and then the text if it has changed."""
    table.typed._handle_custom_msg({"event": "submit"}, [])
    table.typed.value = text


def test_typing():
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


def test_clicking_with_a_slip_and_undo():
    table = TwentyFourTable(seed=1)
    table.game._draw = lambda cards: [Card.parse(name) for name in ("3♦", "3♣", "8♦", "8♣")]
    click(table, "Deal")
    table.buttons["+"].click()
    assert "Pick a card first" in table.problem.value
    for move in 2, "+", 0, "Undo", 2, "÷", 0, 1, "−", 0, 3, "÷":
        table.felt.places[move].click() if isinstance(move, int) else click(table, move)
    labels = [place.description for place in table.felt.places]
    assert labels == ["1/3", "empty place", "empty place", "eight of clubs, picked"]
    table.felt.places[0].click()
    assert table.game.score == 1


def test_an_option_asks_before_it_ends_a_game():
    table = TwentyFourTable(seed=1)
    table.hands.value = "hard"
    assert (table.game.level, table.question.layout.display) == ("hard", "none")
    click(table, "Deal")
    game, table.target.value = table.game, 10
    assert (table.game, table.question.layout.display) == (game, "flex")
    click(table, "Keep this game")
    assert (table.game, table.target.value, table.question.layout.display) == (game, 24, "none")
    table.hands.value, table.up_to_ten.value, table.target.value = "easy", True, 36
    click(table, "Start a new game")
    game = table.game
    assert (game.round, game.rounds, game.level, game.target) == (0, 10, "easy", 36)


def test_a_target_that_is_not_whole_is_refused():
    table = TwentyFourTable()
    table.target.value = 2.5
    assert "not 2.5" in table.problem.value
    assert table.game.target == 24


def test_the_table_never_asks_about_a_new_game_before_the_first_deal():
    table = TwentyFourTable(seed=1)
    assert table.question.layout.display == "none"
    table.target.value = 2.5  # refused, so the menus differ from the game
    click(table, "Undo")
    assert table.question.layout.display == "none"
    table.buttons["Deal"].click()
    assert ("not 2.5" in table.problem.value, table.game.round) == (True, 0)


@pytest.mark.parametrize(
    ("option", "value", "obeyed"),
    [
        ("target", 36, lambda game: game.target == 36),
        ("hands", "easy", lambda game: game.level == "easy"),
        ("up_to_ten", False, lambda game: game.rounds == 13),
        ("opponent", "champion", lambda game: game.pace == 1.3),
    ],
)
def test_the_game_after_this_one_obeys_the_menus(option, value, obeyed):
    table = TwentyFourTable(turns=True, up_to_ten=True, seed=1)
    click(table, "Deal")
    game = table.game
    getattr(table, option).value = value
    click(table, *["Reveal", "Deal"] * 9, "Reveal")
    assert (table.game, table.question.layout.display) == (game, "none")
    assert "Game over" in table.score.value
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
        lambda table: click(table, "Start a new game"),
    ],
)
def test_no_clock_is_left_running(end):
    table = TwentyFourTable(opponent="beginner", seed=1, clock=lambda: 0)
    click(table, "Deal")
    assert table.ticker.running
    end(table)
    assert not table.ticker.running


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
    assert answer._repr_html_().startswith("<details>")
    assert "1 &lt; 2" in answer._repr_html_()
    assert "1 < 2" not in repr(answer)
    shown, _ = DisplayFormatter().format(answer)
    assert shown == {"text/html": answer.still(), "text/plain": repr(answer)}


def test_a_hidden_answer_can_go_inside_a_box():
    answer = widgets.HiddenAnswer("1 < 2")
    assert ui.VBox([answer]).children[0].value.startswith("<details>")
    answer.reveal()
    assert answer.value.startswith("<details open>")


@pytest.mark.parametrize(
    "make",
    [
        TwentyFourTable,
        widgets.CropSlider,
        widgets.DouDizhuTable,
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
    waiting = [panel]
    while waiting:
        widget = waiting.pop()
        waiting += getattr(widget, "children", [])
        assert not hasattr(widget, "disabled") or widget.description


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
