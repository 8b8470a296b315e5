"""A slider that moves the crop over the sprite sheet."""

import ipywidgets as ui

from cardlab.pictures import Picture
from cardlab.pictures.cards import BACK, HEIGHT, WIDTH, corner, name_of, number_of, show_crop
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
        self.lay_out(self.slider, self.sums, self.view)

    def draw(self) -> None:
        n = self.slider.value
        x, y = corner(n)
        sums = f"x = {n} % 13 × {WIDTH} = {x},   y = {n} // 13 × {HEIGHT} = {y}:   {name_of(n)}"
        self.sums.value = paragraph(sums)
        self.view.value = self.still().html()

    def still(self) -> Picture:
        return show_crop(self.slider.value)
