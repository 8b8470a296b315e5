import asyncio
import json
import re
from pathlib import Path

import nbformat
from jupyterlab.commands import get_app_dir
from nbformat.v4 import new_code_cell, new_notebook, new_output

from cardlab.classroom.server import JUPYTER_SETTINGS, RUN_THE_CELL, WIDGET_VIEW, StillContents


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


def test_a_notebook_saved_with_live_widgets_opens_with_their_stills_or_one_line(tmp_path):
    plain = {WIDGET_VIEW: {"model_id": "gone"}, "text/plain": "Button(description='Deal')"}
    ours = plain | {"text/html": "✓", "text/plain": "A table"}
    outputs = [new_output("display_data", data) for data in (ours, plain, plain)]
    nbformat.write(new_notebook(cells=[new_code_cell(outputs=outputs)]), tmp_path / "old.ipynb")
    contents = StillContents(root_dir=str(tmp_path))
    contents.notary.db_file, contents.notary.secret = ":memory:", b"secret"
    opened = asyncio.run(contents.get("old.ipynb"))["content"]
    assert [output.data for output in opened.cells[0].outputs] == [
        {"text/html": "✓", "text/plain": "A table"},
        {"text/plain": RUN_THE_CELL},
        {"text/plain": ""},
    ]
