"""The box in which an answer is typed."""

import threading
from collections.abc import Callable
from typing import Any

import ipywidgets as ui

SECONDS_TO_WAIT_FOR_TEXT = 0.4


class AnswerBox(ui.Text):  # type: ignore[misc]
    """Calls `on_enter` once for each press of Enter, when the text has arrived.

    The browser announces Enter first, and then sends the text, but only if it has changed. It also
    sends the text when the player merely leaves the box, and that is no answer.
    """

    def __init__(self, on_enter: Callable[[], None]) -> None:
        super().__init__(
            description="Answer",
            placeholder="such as (K - A) * 2",
            continuous_update=False,
            layout={"width": "min(70%, 460px)"},
            style={"description_width": "auto"},
        )
        self.add_class("cardlab-answer")  # keys.js sends typing here
        self._on_enter = on_enter
        self._entered = False
        self._entered_lock = threading.Lock()
        self.on_msg(self._on_message)
        self.observe(lambda _: self._submit_if_entered(), names="value")

    def _on_message(self, box: ui.Text, message: dict[str, Any], buffers: Any) -> None:
        if message.get("event") == "submit":
            self._entered = True
            threading.Timer(SECONDS_TO_WAIT_FOR_TEXT, self._submit_if_entered).start()

    def _submit_if_entered(self) -> None:
        with self._entered_lock:
            entered = self._entered
            self._entered = False
        if entered:
            self._on_enter()
