import json
import os
import sys

from PIL import Image

from cardlab.cli import main


def test_audit(run, tmp_path):
    assert run("audit fisher_yates --seed 1 --runs 500")[0] == 0
    status, out, _ = run("audit - --json --plot plot.png", "2 1 3 4 5 6 7\n" * 40)
    assert (status, json.loads(out)["verdict"], json.loads(out)["runs"]) == (1, "biased", 40)
    assert "7 cards, not 8" in run("audit - --cards 8", "2 1 3 4 5 6 7")[2]
    with Image.open(tmp_path / "plot.png") as plot:
        assert plot.width > 500


def test_a_closed_standard_input(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert main(["audit", "-"]) == 2
    assert "closed" in capsys.readouterr().err


def test_a_plot_never_replaces_the_audited_file(run, tmp_path):
    (tmp_path / "decks.png").write_text("2 1 3\n")
    os.link(tmp_path / "decks.png", tmp_path / "same.png")
    for plot in "decks.png", "same.png":
        assert "would replace" in run(f"audit decks.png --plot {plot}")[2]
    assert (tmp_path / "decks.png").read_text() == "2 1 3\n"


def test_the_exit_status_follows_alpha(run):
    decks = "2 1\n" * 64 + "1 2\n" * 40
    p = json.loads(run("audit - --json --tests position", decks)[1])["p_value"]
    assert 0.01 < p < 0.05
    assert run("audit - --tests position", decks)[0] == 0
    assert run("audit - --tests position --alpha 0.05", decks)[0] == 1
