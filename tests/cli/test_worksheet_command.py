import os
import subprocess
import sys

import pytest


def test_one_worksheet(run, tmp_path):
    assert run("worksheet --seed 7 --output one.pdf")[0] == 0
    assert b"/Count 1" in (tmp_path / "one.pdf").read_bytes()
    assert "one.pdf exists already" in run("worksheet --seed 8 --output one.pdf")[2]


@pytest.mark.slow
def test_worksheets(run, tmp_path):
    command = "worksheet --seed 7 --output class.pdf --students 2 --key --paper letter"
    assert run(command)[0] == 0
    puzzles, key = (tmp_path / "class.pdf").read_bytes(), (tmp_path / "class-key.pdf").read_bytes()
    assert (b"/Count 2" in puzzles, b"/Count 1" in key, b"612 792" in puzzles) == (True,) * 3
    (tmp_path / "class.pdf").unlink()
    assert "class-key.pdf exists already" in run(command)[2]
    assert not (tmp_path / "class.pdf").exists()
    assert run(f"{command} --force")[0] == 0
    assert (tmp_path / "class.pdf").read_bytes() == puzzles


@pytest.mark.slow
def test_a_failed_worksheet_leaves_the_old_files(run, tmp_path, monkeypatch):
    def disk_fills_up(path, data):
        written.append(data)
        with path.open("wb") as file:
            file.write(data[:10])
        if len(written) == 2:
            raise OSError(28, "No space left on device")

    old, written = {"a.pdf": "puzzles", "a-key.pdf": "key"}, []
    for name, text in old.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(type(tmp_path), "write_bytes", disk_fills_up)
    assert run("worksheet --seed 1 --output a.pdf --key --force")[0] == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == old


@pytest.mark.slow
def test_a_closed_pipe_does_not_lose_the_key(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-um", "cardlab", "worksheet", "--seed=1", "--output=a.pdf", "--key"]
    assert subprocess.run(command, stdout=writer, cwd=tmp_path).returncode != 1
    os.close(writer)
    assert (tmp_path / "a-key.pdf").read_bytes().endswith(b"%%EOF\n")
