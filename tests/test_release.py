"""A program written against a release keeps working. released.txt lists what it may use.

Each line is a name, a call with its arguments (`=` marks a default), or a command with its flags.
"""

import dataclasses
import inspect
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from cardlab.cli import main

LINES = Path(__file__).with_name("released.txt").read_text(encoding="utf-8").splitlines()
COMMANDS = [line for line in LINES if line.startswith("cardlab ")]


@pytest.mark.parametrize("line", [line for line in LINES if line not in COMMANDS])
def test_a_released_name_takes_its_arguments(line):
    path, called, arguments = line.removesuffix(")").partition("(")
    owner, _, name = path.rpartition(".")
    owner = resolve_name(owner)
    if inspect.ismodule(owner):
        assert name in owner.__all__
    fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else []
    assert hasattr(owner, name) or name in [field.name for field in fields]
    if not called:
        return
    signature = inspect.signature(getattr(owner, name))
    words = [word for word in arguments.split(", ") if word]
    stars = [i for i, word in enumerate(words) if word.startswith("*")]
    by_place = [word.rstrip("=") for word in words[: min(stars, default=len(words))]]
    assert list(signature.parameters)[: len(by_place)] == by_place
    signature.bind_partial(*by_place)
    named = [word for word in words if not word.startswith("*")]
    signature.bind(**{word.rstrip("="): None for word in named})
    signature.bind(**{word: None for word in named if not word.endswith("=")})
    assert {word.strip("*") for word in words if re.match(r"\*+\w", word)} <= {
        *signature.parameters
    }


@pytest.mark.parametrize("line", COMMANDS)
def test_a_released_command_has_its_flags(line, capsys):
    _, command, *flags = line.split()
    with pytest.raises(SystemExit):
        main([command, "--help"])
    usage = capsys.readouterr().out.split("\n\n")[0]
    assert set(flags) <= set(re.findall(r"--[a-z-]+", usage))
