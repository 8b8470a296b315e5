"""The examples in the README and the docs run, and their links lead somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from cardlab.cli import parse

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, tried) == (0, text.count(">>> "))
    for command in re.findall(r"^cardlab (.*)", text, re.MULTILINE):
        if command.split()[0] in ("solve", "audit", "worksheet", "handout"):
            args = parse(shlex.split(command.replace("30", "2")))
            assert not args.run(args)


@each_page
def test_links(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(
        r"^python3 .*pytest$", PAGES[0].read_text(encoding="utf-8"), re.MULTILINE
    )
    for script in ".ci/run", ".github/workflows/tests.yml":
        assert command in (ROOT / script).read_text(encoding="utf-8")
