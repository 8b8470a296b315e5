import errno
import os
import subprocess
import sys
import zlib

import pytest

import cardlab


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("solve 2.5 4", "'2.5' is not a card"),
        ("solve abc", "'abc' is not a card"),
        ("solve bigjoker 4", "big joker"),
        ("solve 1 2 3 4 5 6 7", "1 to 6 numbers"),
        ("solve 4 6 --target x", "'x'"),
        ("play --level silly", "'silly'"),
        ("play --seed -1", "not -1"),
        ("audit missing.csv", "neither a file nor one of rejection"),
        ("audit .", "."),
        ("audit -", "no record was found"),
        ("audit cut --cards 501", "2 to 500"),
        ("audit cut --chained", "for files"),
        ("audit cut --runs 50 --plot plot.txt", "'.txt'"),
        ("worksheet --seed 1 --output a.txt", "must end in .pdf"),
        ("worksheet --seed 1 --output a.pdf --students 0", "not 0"),
        ("worksheet --seed 1 --output a.pdf --key a.pdf", "a file of its own"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(run, command, complaint, tmp_path):
    status, _, error = run(command)
    assert (status, error.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
    assert complaint in error


@pytest.mark.parametrize("error", [MemoryError(), KeyError("x"), zlib.error("bad")])
def test_a_crash_is_never_taken_for_bias(run, monkeypatch, error):
    def crash(*args, **options):
        raise error

    monkeypatch.setattr("cardlab.cli.auditor.audit", crash)
    status, out, message = run("audit cut")
    assert (status, out, message.count("\n")) == (2, "", 1)


def test_version(run):
    assert run("--version") == (0, f"cardlab {cardlab.__version__}\n", "")


def test_a_message_cannot_drive_the_terminal(run, monkeypatch):
    def refuse(*args, **options):
        raise ValueError("red\x1b[31m")

    monkeypatch.setattr("cardlab.cli.auditor.audit", refuse)
    assert run("audit cut")[2] == "cardlab: red\\x1b[31m\n"


@pytest.mark.parametrize("buffering", [[], ["-u"]], ids=["buffered", "unbuffered"])
def test_a_closed_pipe_is_not_trouble(buffering):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, *buffering, "-m", "cardlab", "solve", "4", "6"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_name_that_windows_refuses_is_not_taken_for_a_closed_pipe(run, monkeypatch):
    def refuse(*args, **options):
        raise OSError(errno.EINVAL, "Invalid argument", "fair?.html")

    monkeypatch.setattr("cardlab.cli.auditor.audit", refuse)
    assert run("audit cut") == (2, "", "cardlab: fair?.html: Invalid argument.\n")
