"""A learner's own lessons: how they are copied, and how Jupyter saves them."""

from pathlib import Path
from typing import Any

import nbformat
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from cardlab.classroom.course import Notebook, course, originals, without_spoilers
from cardlab.files import write_missing

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
RUN_THE_CELL = "Run this cell, after the cells above it, to show its controls."


def copy_lessons(folder: Path) -> list[str]:
    """Copy the lessons that `folder` lacks, and return their names."""
    files = {path.name: path.read_bytes() for path in originals()}
    for lesson in course():
        files[lesson.name] = nbformat.writes(without_spoilers(lesson.notebook)).encode()
    return write_missing(folder, files)


def keep_stills(notebook: Notebook) -> None:
    """Drop the view of each widget, which would show as an error once its kernel has gone.

    cardlab's widgets carry a picture that shows instead. A plain one carries only its repr, so a
    cell's plain widgets give way to one line of advice.
    """
    for cell in notebook["cells"]:
        advice = RUN_THE_CELL
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if WIDGET_VIEW in data:
                del data[WIDGET_VIEW]
                if set(data) <= {"text/plain"}:
                    data["text/plain"] = advice
                    advice = ""


class StillContents(AsyncLargeFileManager):
    """Jupyter's files, with widgets saved as their stills, and opened so if saved elsewhere."""

    async def get(self, *args: Any, **options: Any) -> Any:
        model = await super().get(*args, **options)  # type: ignore[no-untyped-call]
        if model["type"] == "notebook" and model["content"]:
            keep_stills(model["content"])
        return model

    async def save(self, model: Any, path: str = "") -> Any:
        if model.get("type") == "notebook" and model.get("content"):
            keep_stills(model["content"])
        return await super().save(model, path)  # type: ignore[no-untyped-call]
