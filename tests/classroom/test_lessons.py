import asyncio
import json
from pathlib import Path

import nbformat
from jupyterlab.commands import get_app_dir
from nbformat.v4 import new_code_cell, new_notebook, new_output

from cardlab.classroom.lessons import RUN_THE_CELL, WIDGET_VIEW, StillContents
from cardlab.classroom.server import JUPYTER_SETTINGS


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def identity(shortcut):
    """JupyterLab turns a shortcut off only if these match exactly."""
    return " ".join(shortcut["keys"]), shortcut["selector"]


def test_the_settings_turn_off_the_heading_digits_of_this_jupyterlab_and_no_other_key():
    schemas = map(read_json, Path(get_app_dir()).glob("schemas/**/*.json"))
    shortcuts = [item for schema in schemas for item in schema.get("jupyter.lab.shortcuts", [])]
    digits = {identity(item) for item in shortcuts if "cell-to-heading" in item["command"]}
    assert {keys for keys, _ in digits} == set("123456")

    settings = read_json(JUPYTER_SETTINGS / "labconfig" / "default_setting_overrides.json")
    listed = settings["@jupyterlab/shortcuts-extension:shortcuts"]["shortcuts"]
    assert digits <= {identity(item) for item in listed if item["disabled"]}
    assert {item["keys"][0] for item in listed} == set("123456")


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
