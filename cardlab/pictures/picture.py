"""A finished picture or movie, with a description for readers who cannot see it."""

import base64
import io
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.animation import AbstractMovieWriter, Animation
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from cardlab.arguments import kind_of, numbers, one_of
from cardlab.files import write_whole

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, PINK, SKY = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9"
INK, FELT = "#1d2330", "#17603f"
CLEAR = 255  # the last of a movie's 256 colours lets the frame before show through
REST = 2000  # milliseconds for which a movie shows its last frame
MOVIE_FORMATS = (".png", ".gif")
FORMATS = (*MOVIE_FORMATS, ".jpg", ".jpeg", ".pdf", ".webp")


@dataclass(frozen=True)
class Picture:
    """Shows itself in a notebook. With more than one frame it is a movie, which plays in a loop."""

    frames: Sequence[Image.Image]
    alt: str
    density: float = 1  # pixels of the image for each pixel of the page
    fps: float = 20

    def __post_init__(self) -> None:
        kind_of(self.alt, str, "A picture's description", "text")
        first = next(iter(kind_of(self.frames, Sequence, "The frames")), None)
        kind_of(first, Image.Image, "A frame", "a Pillow image")
        if min(numbers([self.density, self.fps], "The density and fps")) <= 0:
            raise ValueError(f"fps and density must be above 0, not {self.fps}, {self.density}.")

    @property
    def width(self) -> int:
        return round(self.frames[0].width / self.density)

    def encoded(self, kind: str = "png", loop: bool = True) -> bytes:
        """The bytes of a PNG or a GIF. A movie rests on its last frame before it starts again."""
        options: dict[str, Any] = {}
        if len(self.frames) > 1:
            changes = [_changes(before, after) for before, after in pairwise(self.frames)]
            options = {
                "save_all": True,
                "append_images": changes,
                "duration": [round(1000 / self.fps)] * len(changes) + [REST],
                "transparency": CLEAR,
                "blend": 1,
            }
            if loop:
                options["loop"] = 0  # 0 means without end
        file = io.BytesIO()
        self.frames[0].save(file, kind, optimize=False, **options)
        return file.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file. A movie's name must end in .gif or .png."""
        path = Path(kind_of(path, (str, os.PathLike), "The path", "the name of a file"))
        allowed = MOVIE_FORMATS if len(self.frames) > 1 else FORMATS
        suffix = one_of(path.suffix.lower(), "The file's ending", allowed)
        if suffix in MOVIE_FORMATS:
            data = self.encoded(suffix[1:])
        else:
            kind = Image.registered_extensions()[suffix]
            file = io.BytesIO()
            self.frames[0].convert("RGB").save(file, kind, resolution=96 * self.density)
            data = file.getvalue()
        write_whole({path: data})

    def html(self, kind: str = "png", loop: bool = True) -> str:
        data = base64.b64encode(self.encoded(kind, loop)).decode()
        style = f"width:{self.width}px;max-width:100%;height:auto;display:block"
        return (
            f'<img alt="{escape(self.alt)}" style="{style}" src="data:image/{kind};base64,{data}">'
        )

    def __repr__(self) -> str:
        return self.alt

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        # Only HTML carries alternative text in JupyterLab. A still PNG is for other viewers.
        still = base64.b64encode(replace(self, frames=self.frames[-1:]).encoded()).decode()
        return {"text/html": self.html(), "text/plain": self.alt, "image/png": still}


def _changes(before: Image.Image, frame: Image.Image) -> Image.Image:
    """The frame with what has not changed made clear, which packs into a far smaller file."""
    pixels = np.asarray(frame)
    changes = Image.fromarray(np.where(pixels == np.asarray(before), np.uint8(CLEAR), pixels))
    changes.putpalette(frame.getpalette() or [])
    return changes


def palette_of(image: Image.Image) -> Image.Image:
    """The colours for a whole movie. Choosing once saves time, and choosing few saves space."""
    return image.convert("RGB").quantize(64, Image.Quantize.MAXCOVERAGE, kmeans=1)


def in_palette(image: Image.Image, palette: Image.Image) -> Image.Image:
    """The image in a movie's colours, with room kept for the clear one."""
    painted = image.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)
    painted.putpalette([*(palette.getpalette() or []), *[255, 0, 255] * 256][: 3 * 256])
    return painted


def new_figure(width: int, height: int, **options: Any) -> Figure:
    """A white figure, so many pixels in size. It is not pyplot's, so any thread may draw it."""
    return Figure(figsize=(width / 100, height / 100), dpi=100, facecolor="white", **options)


def photograph(figure: Figure) -> Image.Image:
    """The figure's pixels."""
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.array(canvas.buffer_rgba()))


def picture(figure: Figure, alt: str, dpi: int = 150, cropped: bool = False) -> Picture:
    """A matplotlib figure as a picture, with its description.

    It is shown as wide as the figure, or if `cropped`, as wide as what was drawn.
    """
    # A tight box grows to hold every label, so that none is ever clipped.
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=dpi, bbox_inches="tight")
    image = Image.open(file).convert("RGB")
    small = image.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    density = dpi / 100 if cropped else image.width / (100 * figure.get_figwidth())
    return Picture([small], alt, density)


def movie(animation: Animation, alt: str = "An animation.", fps: float = 20) -> Picture:
    """Play a matplotlib animation through, and keep it as a movie that needs no kernel."""
    kind_of(animation, Animation, "The animation", "one of matplotlib's, such as FuncAnimation")
    camera = _Camera()
    animation.save("unused", writer=camera)
    samples = camera.frames[:: max(1, len(camera.frames) // 3)]
    palette = palette_of(Image.fromarray(np.vstack([np.asarray(frame) for frame in samples])))
    return Picture([in_palette(frame, palette) for frame in camera.frames], alt, fps=fps)


class _Camera(AbstractMovieWriter):
    """A movie writer that keeps the frames in memory."""

    def setup(self, fig: Figure, outfile: Any, dpi: float | None = None) -> None:
        self.fig = fig
        self.frames: list[Image.Image] = []

    def grab_frame(self, **_: Any) -> None:
        self.frames.append(photograph(self.fig).convert("RGB"))

    def finish(self) -> None:
        """There is no file to close."""
