import numpy as np

from cardlab import pictures
from cardlab.pictures import bias, charts


def test_more_than_expected_is_red_and_less_is_blue():
    table = np.array([[3, 3], [1, 1]])
    image = np.asarray(pictures.heat_maps({"x": table}).frames[0].convert("RGB"), int)
    height, width, _ = image.shape
    (red, _, blue), (red_below, _, blue_below) = image[[height // 4, height * 2 // 3], width // 3]
    assert red > blue + 50
    assert blue_below > red_below + 50


def test_a_histogram_shades_the_upper_tail(monkeypatch):
    monkeypatch.setattr(charts, "picture", lambda figure, alt: figure.axes[0])
    ax = pictures.histogram([1, 2, 2, 7, 7, 9], "x", "Six values.", tail=7)
    shaded = [bar for bar in ax.patches if bar.get_hatch() and bar.get_height()]
    assert [(bar.get_center()[0], bar.get_height()) for bar in shaded] == [(7, 2), (9, 1)]


def test_the_two_ends_of_the_scale_differ_in_lightness():
    blue, middle, red = bias.COLOURS([0.0, 0.5, 1.0])[:, :3].mean(axis=1)
    assert middle > 0.95
    assert blue > red + 0.25
