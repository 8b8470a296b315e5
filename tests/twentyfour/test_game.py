import numpy as np
import pytest

from cardlab import Card, difficulty, solutions, solve
from cardlab.twentyfour import Game, Match
from cardlab.widgets.felt import Board


def right_answer(game):
    return str(solve(game.hand, game.target) or "no solution")


def hands_of(game):
    for _ in range(game.rounds):
        game.deal()
        yield game.hand


def test_thirteen_hands_use_the_deck_and_then_it_is_reshuffled():
    game, seen = Game(seed=1), []
    for hand in hands_of(game):
        seen += hand
        assert not game.answer("1 + 1").correct
        assert game.answer(right_answer(game)).correct
        assert not game.answer(right_answer(game)).correct  # no second point for the same hand
    assert sorted(seen) == [Card(n) for n in range(52)]
    assert game.scoreline() == "Game over. You got 13 of 13."
    game.deal()
    assert (game.round, game.score, "reshuffled" in game.message) == (1, 0, True)


def test_a_right_answer_shows_the_other_solutions():
    game = Game()
    game.deal()
    game.hand = [Card(n) for n in range(4)]
    game.answer("-(1 + 3) * (-2 - 4)")
    assert game.shown == solutions([1, 2, 3, 4])[:2]


def test_the_last_hint_is_the_answer_and_earns_nothing():
    game = Game(seed=1, solvable_only=True)
    game.deal()
    game.hint()
    game.hint()
    assert game.in_play
    assert "Start with" in game.message
    assert "ends this hand" in game.message
    game.hint()
    assert (game.in_play, game.score, game.shown) == (False, 0, solutions(game.hand)[:1])


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_a_level(level):
    assert [difficulty(hand).level for hand in hands_of(Game(level=level, seed=1))] == [level] * 13


def test_small_cards_and_a_rare_target():
    hands = list(hands_of(Game(up_to_ten=True, solvable_only=True, target=997, seed=1)))
    assert len(hands) == 10
    assert all(solve(hand, 997) and len(set(hand)) == 4 for hand in hands)
    assert max(card.rank for hand in hands for card in hand) == 10


def test_options_that_no_hand_fits():
    game = Game(solvable_only=True, target=999_983)
    with pytest.raises(ValueError, match="No hand in the deck can make 999983"):
        game.deal()
    assert (game.round, game.hand) == (0, [])


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def test_the_computer_answers_when_its_time_comes_and_not_before():
    match = Match(clock=(clock := Clock()), seed=1)
    clock.now = 1e6
    match.tick()
    assert match.computer_score == 0  # nothing has been dealt
    match.deal()
    clock.now += match.delay - 0.01
    match.tick()
    assert match.in_play
    clock.now += 0.02
    assert not match.answer(right_answer(match)).correct
    match.tick()
    assert (match.score, match.computer_score) == (0, 1)
    match.deal()
    assert match.answer(right_answer(match)).correct
    clock.now += 1e6
    match.tick()
    assert (match.score, match.computer_score) == (1, 1)


def test_guessing_no_solution_or_dealing_again_loses_the_hand():
    match = Match(clock=Clock(), solvable_only=True, seed=1)
    match.deal()
    match.answer("no solution")
    match.deal()
    match.deal()
    assert (match.round, match.score, match.computer_score) == (3, 0, 2)


@pytest.mark.slow
def test_the_delay_follows_the_hand_and_hides_that_there_is_no_solution():
    match, delays = Match("regular", clock=Clock(), seed=1), {}
    for _ in range(600):
        match.deal()
        delays.setdefault(difficulty(match.hand).level, []).append(match.delay)
    typical = {level: np.median(times) for level, times in delays.items()}
    assert typical["easy"] < typical["medium"] < typical["hard"]
    assert typical[None] == pytest.approx(typical["hard"], rel=0.2)


def test_someone_who_is_five_times_slower_than_predicted_beats_the_beginner():
    match = Match("beginner", clock=(clock := Clock()), solvable_only=True, seed=1)
    for hand in hands_of(match):
        clock.now += 5 * difficulty(hand)
        match.answer(right_answer(match))
    assert match.scoreline().startswith("You win!")


def test_taking_turns_needs_no_clock():
    match = Match("champion", turns=True, level="easy", clock=(clock := Clock()), seed=1)
    for _ in hands_of(match):
        clock.now += 1e6
        match.tick()
        assert match.in_play == (match.round % 2 == 1)
        match.answer(right_answer(match))
    assert match.scoreline() == "You win! You 7, computer 6."


def test_the_board_merges_and_undoes():
    start = Board((3, 3, 8, 8))
    board = start.pick(2).choose("/").pick(0)
    assert board.piles == ((8, "/", 3), 3, None, 8)
    assert board.choose("+").undo().piles == board.piles
    assert board.undo() == start == start.undo()
    with pytest.raises(ValueError, match="Pick a card first"):
        start.choose("+")
    with pytest.raises(ValueError, match="divided by zero"):
        start.pick(0).choose("-").pick(1).pick(2).choose("/").pick(1)


def test_taking_turns_the_computer_passes_what_would_take_it_over_45_seconds():
    match, passed = Match("beginner", turns=True, solvable_only=True, seed=1), {}
    for _ in range(100):
        match.deal()
        if match.round % 2 == 0:
            passed[match.delay] = match.in_play
    assert all(passes == (delay > 45) for delay, passes in passed.items())
    assert set(passed.values()) == {True, False}


def test_a_game_says_when_it_gathers_the_cards_early():
    game, seen, reshuffles = Game(level="hard", seed=1), set(), 0
    for hand in hands_of(game):
        if "reshuffled" in game.message:
            seen, reshuffles = set(), reshuffles + 1
        assert not seen & set(hand)
        seen |= set(hand)
    assert reshuffles


def test_the_computer_cannot_win_a_hand_that_it_passed():
    match = Match("beginner", turns=True, level="hard", seed=1)
    while "computer passes" not in match.message:
        match.deal()
    before = match.computer_score
    match.answer("no solution")
    assert (match.in_play, match.computer_score) == (False, before)
