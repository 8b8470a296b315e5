"""The closing programs, each pasted into an empty notebook, with its buttons pressed."""

import ast
import base64
import io
from subprocess import DEVNULL

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

from cardlab import Card, judge, solve
from cardlab.classroom.course import code_cells, course, has_tag

LESSONS = {lesson.number: lesson for lesson in course()}
ARTWORK = {"cardlab.pictures.sprite_sheet", "cardlab.pictures.card_pixels"}


def program_of(number):
    cells = [cell for cell in code_cells(LESSONS[number].notebook) if has_tag(cell, "program")]
    assert cells
    return [cell.source for cell in cells]


def outputs_of(number, folder, *afterwards):
    """What the program's last cell shows, and then each of the further cells."""
    cells = [new_code_cell(source) for source in [*program_of(number), *afterwards]]
    client = NotebookClient(new_notebook(cells=cells), timeout=600, coalesce_streams=True)
    client.comm_open_handlers.clear()  # so that what goes into an Output stays with the cell
    client.execute(cwd=folder, stderr=DEVNULL)
    for output in (output for cell in cells for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr", output
        assert "text/html" not in output.get("data", {})  # only a page could ask the network
    return [cell.outputs for cell in cells[-1 - len(afterwards) :]]


def printed(outputs):
    return "".join(output.get("text", "") for output in outputs)


def picture_in(outputs):
    (data,) = [o.data["image/png"] for o in outputs if "image/png" in o.get("data", {})]
    return Image.open(io.BytesIO(base64.b64decode(data)))


@pytest.mark.parametrize("number", ["03", "05", "06"])
def test_a_program_takes_only_the_artwork_from_our_pictures_and_widgets(number):
    imported = set()
    for node in ast.walk(ast.parse("\n".join(program_of(number)))):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported |= {f"{node.module}.{alias.name}" for alias in node.names}
    ours = {name for name in imported if name.startswith(("cardlab.pictures", "cardlab.widgets"))}
    assert ours <= ARTWORK
    assert "matplotlib.pyplot" in imported and "cardlab" not in imported


@pytest.mark.slow
def test_the_test_of_a_shuffle_draws_its_table_and_gives_a_verdict(tmp_path):
    (outputs,) = outputs_of("03", tmp_path)
    assert "biased" in printed(outputs)
    assert picture_in(outputs).width > 300


WATCH_THE_TABLE = """
from unittest.mock import Mock
from cardlab.pictures import card_pixels
plt.imshow = Mock(wraps=plt.imshow)

def play():
    deal_button.click()
    pixels = np.hsplit(plt.imshow.call_args.args[0], 4)
    hand = [n for card in pixels for n in range(52) if np.array_equal(card, card_pixels(n))]
    before = message.value
    reveal_button.click()
    print(repr((hand, before, message.value)))
"""
FOUR_ACES = "deck[:4] = [0, 13, 26, 39]; reveal_button.click(); print(message.value)"


@pytest.mark.slow
def test_the_24_table_reveals_the_answer_to_the_cards_that_it_shows(tmp_path):
    first, _, *deals, aces = outputs_of("05", tmp_path, WATCH_THE_TABLE, *["play()"] * 8, FOUR_ACES)
    assert len({picture_in(outputs).tobytes() for outputs in [first, *deals]}) > 5
    for outputs in deals:
        hand, before, answer = ast.literal_eval(printed(outputs))
        ranks = [Card(n).rank for n in hand]
        assert (len(set(hand)), before) == (4, "Make 24.")
        if solve(ranks) is None:
            assert answer == "These cards cannot make 24."
        else:
            assert judge(answer.removesuffix(" = 24"), ranks).correct
    assert printed(aces) == "These cards cannot make 24.\n"


@pytest.mark.slow
def test_the_deal_button_deals_new_cards_in_motion(tmp_path):
    click = "deal_button.click()"
    _, first, second = outputs_of("06", tmp_path, click, click)
    movies = [picture_in(first), picture_in(second)]
    assert movies[0].tobytes() == movies[1].tobytes()  # every card is face down on the pile
    for movie in movies:
        assert movie.n_frames > 40
        movie.seek(movie.n_frames - 1)
    assert movies[0].tobytes() != movies[1].tobytes()
