"""Printing cards on a console that has no symbols for them."""

import codecs
import io
import sys

PLAIN_SIGNS = {
    "♦": "D",
    "♣": "C",
    "♥": "H",
    "♠": "S",
    "−": "-",
    "×": "*",
    "÷": "/",
    "✓": "(right)",
    "✗": "(wrong)",
}


def survive_any_console() -> None:
    """Where a console has no ♠ or ×, print S or * and carry on."""

    def spell_out(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return PLAIN_SIGNS.get(error.object[error.start], "?"), error.start + 1

    codecs.register_error("spell_out", spell_out)
    handlers = [(sys.stdout, "spell_out"), (sys.stderr, "spell_out"), (sys.stdin, "replace")]
    for stream, handler in handlers:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=handler)
