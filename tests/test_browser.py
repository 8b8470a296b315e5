"""The real thing: `cardlab lessons`, JupyterLab and Chromium."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from cardlab import Card, solve
from cardlab.twentyfour.expressions import SCHOOL_SIGNS

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
OFFLINE = ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
OFFLINE += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
expect.set_options(timeout=60_000)


def status_of(url):
    try:
        return build_opener(ProxyHandler({})).open(url, timeout=5).status
    except HTTPError as error:
        return error.code
    except (URLError, OSError):
        return None


@contextmanager
def jupyter(folder):
    """Serve a fresh copy of the lessons on loopback, and yield its address and token."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port, token = probe.getsockname()[1], secrets.token_hex()
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    env = os.environ | {name: str(folder / name) for name in homes} | {"JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "cardlab", "lessons", str(folder / "lessons"), "--no-browser"]
    command += ["--ip=127.0.0.1", "--port", str(port), "--expose-app-in-browser", *OFFLINE]
    log, address = folder / "log", f"http://127.0.0.1:{port}"
    with log.open("w") as out, subprocess.Popen(command, env=env, stdout=out, stderr=out) as server:
        try:
            deadline = time.monotonic() + 90
            while status_of(f"{address}/api") != 200:
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield address, token
        finally:
            server.terminate()


def run_all(page, url):
    page.goto(url)
    page.wait_for_function(IDLE, timeout=90_000)
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        if os.environ.get("CARDLAB_REQUIRE_BROWSER"):
            pytest.fail("CARDLAB_REQUIRE_BROWSER is set, but chromium is not on PATH")
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("jupyter")
    with jupyter(folder) as (address, token):

        def open_page(code=None):
            """Run lesson 00, where the command leads, or a new notebook that holds this code."""
            name = secrets.token_hex(4)
            if code:
                notebook = nbformat.read(folder / "lessons" / "00_start_here.ipynb", 4)
                notebook.cells = [nbformat.v4.new_code_cell(code)]
                nbformat.write(notebook, folder / "lessons" / f"{name}.ipynb")
            page = browser.new_page(viewport={"width": 1200, "height": 1600})
            path = f"lab/workspaces/{name}/tree/{name}.ipynb" if code else ""
            run_all(page, f"{address}/{path}?token={token}")
            return page

        assert status_of(f"{address}/api/contents") == 403  # the token is needed
        yield open_page


def button(page, label):
    return page.locator("button.widget-button").filter(has_text=re.compile(f"^{re.escape(label)}$"))


def deal(page, round):
    button(page, "Deal").dblclick()  # the second click must not cost a hand
    expect(page.get_by_text(f"Hand {round} of 13")).to_be_visible()
    expect(button(page, "Undo")).to_be_enabled()  # the last thing to be drawn
    button(page, "Deal").click(force=True)  # and a late one must not take the keys away
    expect(page.get_by_label("Answer", exact=True)).to_be_focused()
    names = page.locator(".cardlab-felt button").all_text_contents()
    return [Card.parse(name).rank for name in names]


def test_deal_reveal_type_and_click(lab):
    page = lab()
    hand = deal(page, 1)
    button(page, "Reveal").click()
    expect(page.get_by_text("One way:" if solve(hand) else "No solution: these")).to_be_visible()

    page.get_by_label("Hands").select_option("solvable")
    button(page, "Start a new game").click()
    expect(page.get_by_text("Press Deal to start")).to_be_visible()
    hand, box = deal(page, 1), page.get_by_label("Answer", exact=True)
    page.keyboard.type(" <b>1</b>\n")
    expect(page.get_by_text("I cannot read '<'")).to_be_visible()
    box.fill(solve(hand).pretty())
    box.blur()  # leaving the box is no answer
    button(page, "Hint").click()
    expect(page.get_by_text("Hint:")).to_be_visible()
    box.press("Enter")
    expect(page.get_by_text("Score: 1")).to_be_visible()

    hand, places = deal(page, 2), page.locator(".cardlab-felt button")
    answer, picked = solve(hand), None

    def merge(tree):
        """Click out a tree, by keyboard for the cards, and return the place where it ends up."""
        nonlocal picked
        if isinstance(tree, int):
            hand[place := hand.index(tree)] = None
            return place
        left, right = merge(tree[0]), merge(tree[2])
        if picked != left:
            places.nth(left).press("Enter")
        button(page, SCHOOL_SIGNS[tree[1]]).click()
        places.nth(picked := right).click()
        return right

    merge(answer.tree)
    expect(page.get_by_text("Score: 2")).to_be_visible()


def test_saved_work_reopens_whole_after_a_restart(browser, tmp_path):
    lesson, tall = "01_cards_as_numbers.ipynb", {"width": 1200, "height": 9000}
    with jupyter(tmp_path) as (address, token):
        notebook = nbformat.read(path := tmp_path / "lessons" / lesson, 4)
        cell = next(cell for cell in notebook.cells if "check(rank_and_suit)" in cell.source)
        cell.source = cell.source.replace("...", "return n % 13 + 1, n // 13")
        nbformat.write(notebook, path)
        page = browser.new_page(viewport=tall)
        run_all(page, f"{address}/lab/tree/{lesson}?token={token}")
        expect(page.locator(".widget-slider")).to_be_visible()
        expect(page.get_by_text("✓ Passed.")).to_be_visible()
        page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        page.close()
    with jupyter(tmp_path) as (address, token):
        page = browser.new_page(viewport=tall)
        page.goto(f"{address}/lab/tree/{lesson}?token={token}")
        page.wait_for_function(IDLE, timeout=90_000)
        expect(page.get_by_text("✓ Passed.")).to_be_visible()
        expect(page.get_by_text("Run the cell to use its buttons")).to_be_visible()
        expect(page.get_by_alt_text("The sprite sheet, with a frame")).to_be_visible()
        expect(page.get_by_text(re.compile("model not found|Loading widget"))).to_have_count(0)
        expect(answer := page.locator("details p", has_text="39 is the ace")).to_be_hidden()
        page.locator("summary", has_text="Reveal the answer").first.click()
        expect(answer).to_be_visible()
        page.close()
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        run_all(page, f"{address}/lab/workspaces/next/tree/00_start_here.ipynb?token={token}")
        page.get_by_role("heading", name="How far you have come").scroll_into_view_if_needed()
        progress = page.locator(".jp-OutputArea-output", has_text="1 of 4 passed")
        progress.get_by_role("link").last.click()
        expect(page.get_by_role("heading", name="Exercise 2: and back again")).to_be_in_viewport()
        page.close()


def test_the_computer_wins_while_text_is_typed(lab, tmp_path):
    late = tmp_path / "late"  # the clock starts once this file exists
    page = lab(
        "import os, time\nfrom cardlab.widgets import *\n"
        f"late = {str(late)!r}\n"
        "def clock():\n"
        "    return 2 * (time.time() - os.path.getmtime(late)) if os.path.exists(late) else 0\n"
        "display(TwentyFourTable('easy', 'champion', seed=1, clock=clock))"
    )
    deal(page, 1)
    box, typed = page.get_by_label("Answer", exact=True), ""
    box.click()
    late.touch()
    while not page.get_by_text("The computer got there first").is_visible():
        assert len(typed) < 400
        page.keyboard.type("1+", delay=100)
        typed += "1+"
    page.keyboard.type("2")
    expect(box).to_have_value(typed + "2")
    expect(page.get_by_text("You 0, computer 1")).to_be_visible()
    page.close()


def test_the_deal_moves_and_comes_to_rest(lab):
    page = lab("from cardlab.widgets import *\nDouDizhuTable()")
    for play, label in enumerate(["Deal", "Replay"], 1):
        button(page, label).click()
        table = page.locator(f"img[src$='#{play}']")  # not the picture that it replaces
        seen, deadline = [table.screenshot()], time.monotonic() + 60
        while len(set(seen)) < 4 or len(set(seen[-3:])) > 1:
            assert time.monotonic() < deadline, f"{label} showed {len(set(seen))} pictures"
            page.wait_for_timeout(400)
            seen.append(table.screenshot())
        expect(page.get_by_text("Landlord's cards")).to_be_visible()
    page.close()
