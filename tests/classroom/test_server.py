import json
import re
from pathlib import Path

from jupyterlab.commands import get_app_dir

from cardlab.classroom.server import JUPYTER_SETTINGS


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def is_typed_in_a_notebook(shortcut):
    """Is it a letter or a digit, perhaps with Shift, that a notebook takes as a command?"""
    typed = [re.fullmatch(r"(Shift )?.", key) for key in shortcut["keys"]]
    return typed and all(typed) and re.search("commandMode|kernel-user", shortcut["selector"])


def identity(shortcut):
    """JupyterLab turns a shortcut off only if these match exactly."""
    return " ".join(shortcut["keys"]), shortcut["selector"]


def test_the_settings_turn_off_every_one_key_command_of_this_jupyterlab():
    schemas = map(read_json, Path(get_app_dir()).glob("schemas/**/*.json"))
    shortcuts = [item for schema in schemas for item in schema.get("jupyter.lab.shortcuts", [])]
    one_key = {identity(item) for item in shortcuts if is_typed_in_a_notebook(item)}
    assert {"X", "D D", "3", "Shift M"} <= {keys for keys, _ in one_key}

    settings = read_json(JUPYTER_SETTINGS / "labconfig" / "default_setting_overrides.json")
    listed = settings["@jupyterlab/shortcuts-extension:shortcuts"]["shortcuts"]
    assert one_key <= {identity(item) for item in listed if item["disabled"]}
