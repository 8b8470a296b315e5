import asyncio

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from cardlab.classroom.server import WIDGET_VIEW, StillContents


def test_a_notebook_saved_with_live_widgets_opens_with_their_stills(tmp_path):
    view = {WIDGET_VIEW: {"model_id": "gone"}}
    outputs = [new_output("display_data", data) for data in (view | {"text/html": "✓"}, view)]
    nbformat.write(new_notebook(cells=[new_code_cell(outputs=outputs)]), tmp_path / "old.ipynb")
    contents = StillContents(root_dir=str(tmp_path))
    contents.notary.db_file, contents.notary.secret = ":memory:", b"secret"
    opened = asyncio.run(contents.get("old.ipynb"))["content"]
    assert [list(output.data) for output in opened.cells[0].outputs] == [["text/html"], [*view]]
