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
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from playwright.sync_api import Browser, expect, sync_playwright

from cardlab import Card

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


class Lesson:
    """A notebook that is open in the browser."""

    def __init__(self, page, path):
        self.page = page
        self.path = path
        self.answer = page.get_by_label("Answer", exact=True)
        self.places = page.locator(".cardlab-felt button")

    def run_all(self):
        self.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
        return self

    def button(self, label):
        exactly = re.compile(f"^{re.escape(label)}$")
        return self.page.locator("button.widget-button").filter(has_text=exactly)

    def text(self, words):
        return self.page.locator(".jp-OutputArea").get_by_text(words)

    def click_on(self, part, **options):
        """Click where the part is, as a person would, even if it is disabled or covered."""
        part.scroll_into_view_if_needed()
        box = part.bounding_box()
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, **options)

    def deal(self, hand_number):
        """Deal at the 24 table, and return the ranks."""
        self.button("Deal").dblclick()  # the second click must not cost a hand
        expect(self.text(f"Hand {hand_number} of 13")).to_be_visible()
        expect(self.button("Undo")).to_be_enabled()  # the last thing to be drawn
        return [Card.parse(name).rank for name in self.places.all_text_contents()]

    def cells(self):
        """The type and the text of each cell, as the browser has them now."""
        cells = self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
        return [(cell["cell_type"], cell["source"]) for cell in cells]


@dataclass
class Server:
    browser: Browser
    lessons: Path
    address: str
    token: str

    def open(self, name="", height=900):
        """Open a notebook by name, or else the page that the server leads to."""
        page = self.browser.new_page(viewport={"width": 1200, "height": height})
        path = f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}" if name else ""
        page.goto(f"{self.address}/{path}?token={self.token}")
        page.wait_for_function(IDLE, timeout=90_000)
        return Lesson(page, self.lessons / name)

    def write(self, *cells):
        """Make a notebook of these cells, with a paragraph at each end, and return its name."""
        notebook = nbformat.v4.new_notebook()
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        notebook.cells = [
            nbformat.v4.new_markdown_cell("The paragraph above."),
            *map(nbformat.v4.new_code_cell, cells),
            nbformat.v4.new_markdown_cell("The paragraph below."),
        ]
        name = f"{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.lessons / name)
        return name

    def run(self, *cells, height=900):
        """Open a new notebook of these cells, and run it."""
        name = self.write("from cardlab.widgets import *", *cells)
        return self.open(name, height).run_all()


@contextmanager
def serve(browser, folder, ours=True):
    """Serve a folder on loopback: with `cardlab lessons`, or else with JupyterLab as it comes."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    lessons = folder / "lessons"
    lessons.mkdir(exist_ok=True)
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    env = os.environ | {name: str(folder / name) for name in homes} | {"JUPYTER_TOKEN": token}
    program = ["cardlab", "lessons"] if ours else ["jupyterlab", "--allow-root"]
    command = [sys.executable, "-m", *program, str(lessons), "--no-browser", "--ip=127.0.0.1"]
    command += ["--port", str(port), "--expose-app-in-browser", *OFFLINE]
    address = f"http://127.0.0.1:{port}"
    log = folder / "log"
    with log.open("w") as out, subprocess.Popen(command, env=env, stdout=out, stderr=out) as server:
        try:
            deadline = time.monotonic() + 90
            while status_of(f"{address}/api") != 200:
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            assert status_of(f"{address}/api/contents") == 403  # the token is needed
            yield Server(browser, lessons, address, token)
        finally:
            for context in browser.contexts:
                context.close()
            server.terminate()


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        if os.environ.get("CARDLAB_REQUIRE_BROWSER"):
            pytest.fail("CARDLAB_REQUIRE_BROWSER is set, but chromium is not on PATH")
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def start_server(browser, tmp_path_factory):
    """Starts a server, in a `with`. Those of one test file all serve the same folder."""
    return partial(serve, browser, tmp_path_factory.mktemp("jupyter"))
