"""An answer behind a button, so that the reader can guess first."""

import ipywidgets as ui

from cardlab.widgets.panel import Panel, paragraph, row


class HiddenAnswer(Panel):
    """The answer to a question, shown only when the reader asks."""

    def __init__(self, answer: str) -> None:
        super().__init__()
        self.answer, self.text = (
            paragraph(" ".join(answer.split()), style="font-size:14px"),
            ui.HTML(),
        )
        self.lay_out(row(self.button("Reveal the answer", self.reveal)), self.text)

    def reveal(self) -> None:
        self.text.value = self.answer

    def still(self) -> str:
        return f"<details><summary>Reveal the answer</summary>{self.answer}</details>"
