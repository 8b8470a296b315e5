"""The Dou Dizhu table: deal, replay, or step through the deal a card at a time."""

import ipywidgets as ui

from cardlab.adapter import Shuffle
from cardlab.arguments import Seed
from cardlab.deck import Deck
from cardlab.doudizhu import SEATS, Deal, bombs, deal, has_rocket, seat_of
from cardlab.pictures import Picture, deal_movie
from cardlab.pictures.deal import DEALT, Route, Seats, Timeline, checked_seats, glide, paste
from cardlab.shuffles import fisher_yates
from cardlab.widgets.panel import Panel, row, side_by_side
from cardlab.widgets.plain import paragraph

TABLE_WIDTH = 660


class DouDizhuTable(Panel):
    """Each Deal shuffles a sorted deck afresh. The seed fixes only the deal in the still."""

    def __init__(
        self,
        shuffle: Shuffle = fisher_yates,
        seats: Seats = None,
        route: Route = glide,
        seed: Seed = None,
    ) -> None:
        super().__init__()
        self.shuffle = shuffle
        self.seats = checked_seats(seats)
        self.route = route
        ways = [("one card at a time", False), ("blocks of 17", True)]
        self.blocks = self.menu("Deal out", ways, False, self.redeal)
        self.dealt = self._fresh(seed)
        self.plays = 0
        self.slider = ui.IntSlider(max=DEALT, description="Cards dealt")
        self.watch(self.slider, self.rest)
        self.view = ui.HTML()
        self.text = ui.HTML()
        self._starting_movie = False
        controls = row(
            self.button("Deal", self.deal, main=True),
            self.button("Replay", self.replay),
            self.button("Step", self.step),
            self.slider,
            self.blocks,
        )
        self.rest()
        self.lay_out(controls, side_by_side(self.view, TABLE_WIDTH, self.problem, self.text))

    def deal(self) -> None:
        self.dealt = self._fresh(None)
        self.replay()

    def redeal(self) -> None:
        """Deal the same shuffle out in the other way."""
        self.dealt = deal(self.dealt.order, self.blocks.value)
        self.rest()

    def replay(self) -> None:
        movie = self.still()
        self.plays += 1
        self._starting_movie = True  # or moving the slider would show the finished table first
        self.slider.value = DEALT
        self._starting_movie = False

        # A browser plays a GIF again only if its address is new, and ignores what follows a "#".
        image = movie.html("gif", loop=False)
        self.view.value = image.removesuffix('">') + f'#{self.plays}">'
        hands = paragraph(_hands_in_words(self.dealt))
        self.text.value = _shown_after(len(movie.frames) / movie.fps, hands, self.plays)

    def step(self) -> None:
        self.slider.value = (self.slider.value + 1) % (DEALT + 1)

    def rest(self) -> None:
        """Show the table at rest, with as many cards dealt as the slider says."""
        if self._starting_movie:
            return
        count = self.slider.value
        if count == DEALT:
            words = _hands_in_words(self.dealt)
        elif count:
            card = self.dealt.order[count - 1]
            seat = seat_of(count - 1, self.dealt.blocks)
            assert seat is not None  # the landlord's three cards are not dealt
            words = f"Card {count}, the {card.name}, goes to seat {SEATS[seat]}."
        else:
            words = "All 54 cards are in the pile."
        timeline = Timeline(self.dealt, self.seats, self.route)
        frame = paste(timeline.after(count), self.seats)
        self.view.value = Picture([frame], words).html()
        self.text.value = paragraph(words)

    def still(self) -> Picture:
        return deal_movie(self.dealt, self.seats, self.route)

    def _fresh(self, seed: Seed) -> Deal:
        deck = Deck(jokers=True, seed=seed)
        deck.shuffle(self.shuffle)
        return deal(deck, self.blocks.value)


def _shown_after(seconds: float, html: str, play: int) -> str:
    """HTML that the browser keeps hidden at first. A new `play` makes it start the wait again."""
    hidden = "<style>@keyframes cardlab-wait { from, to { visibility: hidden; } }</style>"
    style = f"animation: cardlab-wait {seconds:.2f}s"
    return f'{hidden}<div data-play="{play}" style="{style}">{html}</div>'


def _hands_in_words(dealt: Deal) -> str:
    lines = [repr(dealt)]
    for seat, hand in zip(SEATS, dealt.hands, strict=True):
        if has_rocket(hand):
            lines.append(f"Seat {seat} has both jokers.")
        if bombs(hand):
            lines.append(f"Seat {seat} has four of a kind.")
    return "\n".join(lines)
