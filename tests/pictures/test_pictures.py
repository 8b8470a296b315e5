import io
from itertools import combinations

import numpy as np
import pytest
from matplotlib.animation import FuncAnimation
from PIL import Image, ImageSequence

from cardlab import Deck, difficulty, pictures, solve
from cardlab.doudizhu import deal
from cardlab.pictures import deal as dealing
from cardlab.pictures import worksheet
from cardlab.pictures.cards import BACK, shapes_of
from cardlab.pictures.deal import FLIGHT, FRAMES, GAP, PILE, SEAT_PLACES, Timeline
from cardlab.pictures.picture import photograph


def a_deal(blocks=False):
    deck = Deck(jokers=True, seed=1)
    deck.shuffle()
    return deal(deck, blocks)


def pixels(image):
    return np.asarray(image.convert("RGB"), int)


def test_every_card_is_cut_from_the_sheet_by_the_lessons_formula():
    sheet, cards = pictures.sprite_sheet(), [pictures.card_pixels(n) for n in range(55)]
    for n, card in enumerate(cards):
        x, y = n % 13 * 80, n // 13 * 105
        assert np.array_equal(card, sheet[y : y + 105, x : x + 80])
    assert not any(np.array_equal(a, b) for a, b in combinations(cards, 2))
    assert not sheet[420:, 240:, 3].any()


def test_pips_and_colours():
    for n in range(52):
        red, green, _ = np.moveaxis(pictures.card_pixels(n)[5:30, 3:15, :3].astype(int), 2, 0)
        assert (red - green > 100).any() == (n // 13 in (0, 2))
        if n % 13 < 10:
            assert len(shapes_of(n)) == 1 + 4 + (n % 13 + 1)  # the blank, two indices, the pips


@pytest.mark.parametrize("seat", [(400, 80), (700, 360), (0, 0), PILE])
def test_a_card_travels_the_line_to_any_seat(seat):
    timeline = Timeline(a_deal(), SEAT_PLACES | {"A": seat})
    gone = []
    for frame in range(2, FLIGHT + 2):
        pile = len(timeline.after(0))
        _, x, y = timeline.at(frame)[pile]
        way, so_far = np.subtract(seat, PILE), np.subtract((x, y), PILE)
        assert way[0] * so_far[1] == pytest.approx(way[1] * so_far[0])
        gone.append(way @ so_far)
    assert gone == sorted(gone)
    assert (x, y) == seat


@pytest.mark.parametrize("blocks", [False, True])
def test_cards_go_in_turn_and_end_in_sorted_hands_with_three_left(blocks):
    dealt = a_deal(blocks)
    timeline = Timeline(dealt)
    for i in range(51):
        seat = SEAT_PLACES["ABC"[i // 17 if blocks else i % 3]]
        assert (BACK, *seat) in timeline.at(1 + i * GAP + FLIGHT)
    shown = [placed.sprite for placed in timeline.at(FRAMES - 1)]
    assert shown == [int(c) for hand in (dealt.landlord_cards, *dealt.hands) for c in hand]


@pytest.mark.parametrize("kind", ["gif", "png"])
def test_a_movie_plays_back_frame_for_frame(kind, tmp_path):
    movie = pictures.deal_movie(a_deal())
    movie.save(tmp_path / f"deal.{kind}")
    with Image.open(tmp_path / f"deal.{kind}") as saved:
        frames = [pixels(frame) for i, frame in enumerate(ImageSequence.Iterator(saved)) if i == 60]
        assert np.array_equal(pixels(saved), pixels(movie.frames[-1]))
    assert any(np.array_equal(frames[0], pixels(frame)) for frame in movie.frames[60:63])


@pytest.mark.slow
def test_the_matplotlib_animation_saves_as_a_gif_and_matches_the_fast_one(tmp_path, monkeypatch):
    fast = pictures.deal_movie(a_deal(), {"C": (700, 360)})
    shown, at = [0, 60, FRAMES - 1], Timeline.at
    monkeypatch.setattr(dealing, "FRAMES", len(shown))
    monkeypatch.setattr(Timeline, "at", lambda timeline, frame: at(timeline, shown[frame]))
    animation = pictures.deal_animation(a_deal(), {"C": (700, 360)})
    assert isinstance(animation, FuncAnimation)
    animation.save(tmp_path / "deal.gif", writer="pillow")
    with Image.open(tmp_path / "deal.gif") as saved:
        for frame, number in zip(ImageSequence.Iterator(saved), shown, strict=True):
            others = fast.frames[::6] + fast.frames[-1:]
            gaps = [abs(pixels(frame) - pixels(other)).mean() for other in others]
            assert abs(pixels(frame) - pixels(fast.frames[number])).mean() == min(gaps) < 5
        assert saved.info["duration"] == 2000


def test_a_failed_save_leaves_the_old_gif(tmp_path):
    (tmp_path / "deal.gif").write_bytes(b"a good one")
    animation = pictures.deal_animation(a_deal(), route=lambda start, end, t: None)
    with pytest.raises(ValueError, match="not None"):
        animation.save(tmp_path / "deal.gif", writer="pillow")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"a good one"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"seats": {"D": (1, 1)}}, "must map A, B or C"),
        ({"seats": {"A": (900, 1)}}, "off the table"),
        ({"seats": {"A": "abc"}}, "not 'abc'"),
        ({"route": lambda start, end, t: None}, "not None"),
    ],
)
def test_bad_seats_and_routes(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        pictures.deal_movie(a_deal(), **options)


def test_a_picture_carries_its_description_as_text():
    picture = pictures.bar_chart({"a": 1}, "x", "y", alt='"><b>')
    bundle = picture._repr_mimebundle_()
    assert 'alt="&quot;&gt;&lt;b&gt;"' in bundle["text/html"]
    assert Image.open(io.BytesIO(picture.encoded())).size == picture.frames[0].size


@pytest.mark.parametrize(
    "level", [None, *(pytest.param(level, marks=pytest.mark.slow) for level in ("easy", "hard"))]
)
def test_worksheets_differ_but_are_alike_in_difficulty(level):
    sheets = worksheet.deal_sheets(30, level, seed=1)
    hands = [tuple(sorted(card.rank for card in hand)) for sheet in sheets for hand in sheet]
    assert len(set(hands)) == 240
    assert all(solve(hand) and level in (None, difficulty(hand).level) for hand in hands)
    totals = [sum(map(difficulty, sheet)) for sheet in sheets]
    assert max(totals) < 1.25 * min(totals)
    assert (
        worksheet.deal_sheets(5, level, seed=1) == sheets[:5] != worksheet.deal_sheets(5, level, 2)
    )


@pytest.mark.parametrize("paper", worksheet.PAPERS)
@pytest.mark.slow
def test_nothing_on_a_worksheet_runs_off_the_page(paper):
    sheets = worksheet.deal_sheets(10, "hard", seed=1)
    for page in (
        worksheet._puzzle_page(sheets[0], 1, 1, paper),
        *worksheet._key_pages(sheets, 1, paper),
    ):
        ink = pixels(photograph(page)).min(axis=2) < 200
        assert ink.sum() == ink[45:-45, 45:-45].sum() > 0
