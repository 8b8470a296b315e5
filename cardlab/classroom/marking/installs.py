"""Keep a student's notebook from installing packages on the teacher's machine."""

import os
import re
import subprocess
from collections.abc import Callable
from typing import Any

INSTALL = re.compile(
    r"\b(pip[\d.]*|uv|conda|mamba|micromamba|apt|apt-get|brew)\b.*\s(install|uninstall|add)\b"
)
DO_NOTHING = "exit 0"  # in the shells of Windows and Unix alike


def installs(command: Any) -> bool:
    """Would this command, given as text or as a list of words, install something?

    >>> installs("pip -q install seaborn"), installs(["python", "-m", "pip", "list"])
    (True, False)
    """
    words = command if isinstance(command, list | tuple) else [command]
    return bool(INSTALL.search(" ".join(map(str, words))))


def skip_installs(on_skip: Callable[[], None]) -> None:
    """From now on, a command that would install something does nothing, and succeeds.

    It is the commands that are looked at, as they are started. So a comment about pip is harmless,
    and an install is skipped however the notebook spells it: !pip, %pip or subprocess.run.
    """
    start_process = subprocess.Popen.__init__
    run_command = os.system

    def start(process: Any, args: Any, *more: Any, **options: Any) -> None:
        if installs(args):
            on_skip()
            args = DO_NOTHING
            options.update(shell=True, executable=None)
        start_process(process, args, *more, **options)

    def system(command: Any) -> int:
        if installs(command):
            on_skip()
            return 0
        return run_command(command)

    subprocess.Popen.__init__ = start  # type: ignore[method-assign, assignment]
    os.system = system
