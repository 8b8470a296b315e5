"""The Dou Dizhu table: deal, replay, or step through the deal a card at a time."""

import ipywidgets as ui

from cardlab.adapter import Shuffle
from cardlab.arguments import Seed
from cardlab.deck import Deck
from cardlab.doudizhu import SEATS, Deal, bombs, deal, has_rocket, seat_of
from cardlab.pictures import Picture, deal_movie
from cardlab.pictures.deal import DEALT, Route, Seats, Timeline, checked_seats, glide, paste
from cardlab.shuffles import fisher_yates
from cardlab.widgets.panel import Panel, row
from cardlab.widgets.plain import paragraph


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
        self.shuffle, self.seats, self.route = shuffle, checked_seats(seats), route
        ways = [("one card at a time", False), ("blocks of 17", True)]
        self.blocks = self.menu("Deal out", ways, False, self.redeal)
        self.dealt, self.plays = self._fresh(seed), 0
        self.slider = self.watch(ui.IntSlider(max=DEALT, description="Cards dealt"), self.rest)
        self.view, self.text = ui.HTML(), ui.HTML()
        controls = row(
            self.button("Deal", self.deal, main=True),
            self.button("Replay", self.replay),
            self.button("Step", self.step),
            self.slider,
        )
        self.rest()
        self.lay_out(controls, self.blocks, self.view, self.text)

    def deal(self) -> None:
        self.dealt = self._fresh(None)
        self.replay()

    def redeal(self) -> None:
        """Deal the same shuffle out in the other way."""
        self.dealt = deal(self.dealt.order, self.blocks.value)
        self.rest()

    def replay(self) -> None:
        self.slider.value = DEALT
        self.plays += 1
        # A browser plays a GIF again only if its address is new, and ignores what follows a "#".
        image = self.still().html("gif", loop=False)
        self.view.value = image.removesuffix('">') + f'#{self.plays}">'
        self.text.value = paragraph(f"The deal ends with:\n{_hands_in_words(self.dealt)}")

    def step(self) -> None:
        self.slider.value = (self.slider.value + 1) % (DEALT + 1)

    def rest(self) -> None:
        """Show the table at rest, with as many cards dealt as the slider says."""
        count = self.slider.value
        if count == DEALT:
            words = _hands_in_words(self.dealt)
        elif count:
            seat = SEATS[seat_of(count - 1, self.dealt.blocks) or 0]
            words = f"Card {count}, the {self.dealt.order[count - 1].name}, goes to seat {seat}."
        else:
            words = "All 54 cards are in the pile."
        frame = paste(Timeline(self.dealt, self.seats, self.route).after(count), self.seats)
        self.view.value, self.text.value = Picture([frame], words).html(), paragraph(words)

    def still(self) -> Picture:
        return deal_movie(self.dealt, self.seats, self.route)

    def _fresh(self, seed: Seed) -> Deal:
        deck = Deck(jokers=True, seed=seed)
        deck.shuffle(self.shuffle)
        return deal(deck, self.blocks.value)


def _hands_in_words(dealt: Deal) -> str:
    lines = [repr(dealt)]
    for seat, hand in zip(SEATS, dealt.hands, strict=True):
        if has_rocket(hand):
            lines.append(f"Seat {seat} has both jokers.")
        if bombs(hand):
            lines.append(f"Seat {seat} has four of a kind.")
    return "\n".join(lines)
