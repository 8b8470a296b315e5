import json

import numpy as np
import pytest

from cardlab import shuffles
from cardlab.fairness import many_orders


@pytest.fixture(autouse=True)
def files(tmp_path):
    for name, shuffle in ("good.txt", shuffles.fisher_yates), ("bad.txt", shuffles.sattolo):
        np.savetxt(tmp_path / name, many_orders(shuffle, 10, 100, seed=1), "%d")
    (tmp_path / "three.txt").write_text("2 1 3\n" * 10)


def test_files_and_methods_share_one_table(run):
    status, out, _ = run("compare good.txt bad.txt cut --runs 200 --seed 1 --json")
    rows = [(r["name"], r["cards"], r["runs"], r["resembles"]) for r in json.loads(out)]
    assert status == 1
    assert rows == [
        ("good.txt", 10, 100, ""),
        ("bad.txt", 10, 100, "sattolo"),
        ("cut", 10, 200, "cut"),
    ]


def test_the_status_is_0_only_if_all_pass(run, tmp_path):
    command = "compare - fisher_yates --min-runs 100 --seed 1 --runs 100 --tests parity"
    command += " --report both.html"
    status, out, _ = run(command, (tmp_path / "good.txt").read_text())
    assert (status, out.count("no bias found")) == (0, 2)
    assert "in any of them" in (tmp_path / "both.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("good.txt three.txt", "orders of 3 cards"),
        ("good.txt missing.txt", "'missing.txt' is neither"),
        ("good.txt bad.txt --runs 5", "only for methods"),
        ("cut riffle --chained", "only for files"),
        ("good.txt cut --cards 52", "10 cards, not 52"),
        ("good.txt bad.txt --min-runs 101", "only 100 decks"),
        ("- -", "only once"),
        ("cut " * 51, "at most 50"),
    ],
)
def test_trouble_is_one_line_and_status_2(run, words, complaint):
    status, out, error = run(f"compare {words}")
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert complaint in error
