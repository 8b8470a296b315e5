import json
import os
import sys

from PIL import Image

from cardlab.cli import main


def test_audit(run, tmp_path):
    assert run("audit fisher_yates --seed 1 --runs 500")[0] == 0
    status, out, _ = run("audit - --min-runs 1 --json --plot plot.png", "2 1 3 4 5 6 7\n" * 40)
    assert (status, json.loads(out)["verdict"], json.loads(out)["runs"]) == (1, "biased", 40)
    assert "7 cards, not 8" in run("audit - --min-runs 1 --cards 8", "2 1 3 4 5 6 7")[2]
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
    p = json.loads(run("audit - --min-runs 1 --json --tests position", decks)[1])["p_value"]
    assert 0.01 < p < 0.05
    assert run("audit - --min-runs 1 --tests position", decks)[0] == 0
    assert run("audit - --min-runs 1 --tests position --alpha 0.05", decks)[0] == 1


def test_a_program_that_stopped_early_is_trouble(run):
    decks = "2 1 3 5 4\n5 3 1 2 4\n1 4 5 3 2\n3 5 2 4 1\n"
    for command in "audit -", "compare - cut", "audit - --deck 1-49":
        status, out, error = run(command, decks)
        assert (status, out) == (2, "")
        assert "give --min-runs 4." in error
    assert run("audit - --min-runs 4", decks)[0] == 0
    status, out, error = run("audit - --min-runs 5000", decks)
    assert (status, out) == (2, "")
    assert "only 4 decks, and --min-runs asks for 5,000" in error
    assert "only 4 deals" in run("audit - --min-runs 5 --deck 1-49", decks)[2]
    assert "only 40 runs" in run("audit cut --runs 40 --min-runs 50")[2]


def test_the_start_takes_ranges(run):
    decks = "5 4 3 2 1\n" * 10
    for start, in_place in ("5-1", 5), ("1-5", 1):
        report = json.loads(run(f"audit - --min-runs 1 --json --start {start}", decks)[1])
        assert report["tests"]["fixed_points"]["statistic"] == in_place
        assert "give --start; if each began from the deck before it, give --chained." in " ".join(
            report["notes"]
        )


def test_a_report_is_written_but_never_over_the_audited_file(run, tmp_path):
    (tmp_path / "decks.html").write_text("2 1 3\n" * 20)
    assert "would replace" in run("audit decks.html --report decks.html")[2]
    assert run("audit decks.html --tests parity --report page.html")[0] == 1
    assert "The shuffle looks biased" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_page_gives_the_command_that_repeats_its_audit(run, tmp_path):
    (tmp_path / "rolls.txt").write_text("1 2 6 6\n" * 10)
    for options in (
        "rolls.txt --deck 1-6 --replace --alpha 0.05 --tests repeats",
        "cut --cards 8 --runs 50 --seed 0 --tests repeats",
    ):
        for command in "audit", "compare":
            run(f"{command} {options} --report page.html")
            assert f"<code>cardlab audit {options}</code>" in (tmp_path / "page.html").read_text(
                "utf-8"
            )
    run(f"audit {tmp_path / 'rolls.txt'} --deck 1-6 --replace --tests repeats --report page.html")
    assert "<code>cardlab audit rolls.txt " in (tmp_path / "page.html").read_text("utf-8")


def test_the_help_has_examples_and_the_names_of_the_tests(run):
    for command in "audit", "compare":
        out = run(f"{command} --help")[1]
        assert f"\n  cardlab {command} " in out
        assert all(key in out for key in ("fixed_points", "rank_counts", "naive_swap"))
