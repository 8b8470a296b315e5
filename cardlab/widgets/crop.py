"""A slider that moves the crop over the sprite sheet."""

import ipywidgets as ui
from PIL import Image, ImageDraw

from cardlab.pictures import Picture
from cardlab.pictures.cards import (
    BACK,
    GOLD,
    HEIGHT,
    WIDTH,
    corner,
    name_of,
    number_of,
    on_felt,
    sheet,
    sprite,
)
from cardlab.widgets.panel import Panel
from cardlab.widgets.plain import paragraph


class CropSlider(Panel):
    """Choose n, and see the two calculations that find its picture."""

    def __init__(self, n: int = 15) -> None:
        super().__init__()
        self.slider = ui.IntSlider(number_of(n), max=BACK, description="n")
        self.slider.layout = {"width": "min(95%, 520px)"}
        self.watch(self.slider)
        self.sums = ui.HTML()
        self.view = ui.HTML()
        self.lay_out(self.slider, self.problem, self.sums, self.view)

    def draw(self) -> None:
        n = self.slider.value
        x, y = corner(n)
        sums = f"x = {n} % 13 × {WIDTH} = {x},   y = {n} // 13 × {HEIGHT} = {y}:   {name_of(n)}"
        self.sums.value = paragraph(sums)
        self.view.value = self.still().html()

    def still(self) -> Picture:
        return show_crop(self.slider.value)


def show_crop(n: int) -> Picture:
    """The sheet with a frame round card n, and beside it the card that the frame cuts out."""
    x, y = corner(number_of(n))
    whole = Image.new("RGBA", (15 * WIDTH + 24, 5 * HEIGHT))
    whole.paste(sheet().point(lambda level: level * 7 // 8))
    whole.alpha_composite(sprite(n), (x, y))
    ImageDraw.Draw(whole).rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), outline=GOLD, width=5)
    whole.alpha_composite(sprite(n, 2), (13 * WIDTH + 24, 3 * HEIGHT // 2))
    alt = f"The sprite sheet, with a frame at x = {x}, y = {y} round {name_of(n)}."
    return Picture([on_felt(whole, margin=12).quantize(method=Image.Quantize.FASTOCTREE)], alt, 1.7)
