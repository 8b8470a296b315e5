"""The site as its workflow builds it for a fork, read in Chromium at a phone's width."""

import inspect
import os
import re
import subprocess
import sys
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from cardlab.classroom.course import course

pytest.importorskip("myst_nb", reason="the site needs the dependency group `site`")
yaml = import_module("yaml")  # it comes with myst-nb
pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
FORK = "a-teacher/our-cards"
COMMIT = "0123abcd" * 5
WIDTH = 390
PUBLIC = ["", ".shuffles", ".doudizhu", ".fairness", ".twentyfour", ".pictures", ".widgets"]
PUBLIC += [".exercises", ".classroom"]

# Whatever reaches past the screen's edge, and is not inside something that scrolls sideways.
CUT_OFF = """() => {
    const fits = (part) => part.getBoundingClientRect().right <= innerWidth + 1;
    const scrolls = (part) => ["auto", "scroll"].includes(getComputedStyle(part).overflowX);
    const reachable = (part) =>
        part.matches("article *") && (scrolls(part) && fits(part) || reachable(part.parentElement));
    return [...document.querySelectorAll("article *")]
        .filter((part) => !fits(part) && (part.tagName === "IMG" || !reachable(part)))
        .map((part) => part.outerHTML.slice(0, 100));
}"""


def run(*command, env=None):
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def run_step(name, folder):
    """Run a step of the workflow, with a folder in place of GitHub."""
    workflow = yaml.safe_load((ROOT / ".github/workflows/site.yml").read_text(encoding="utf-8"))
    (step,) = [step for step in workflow["jobs"]["build"]["steps"] if step.get("id") == name]
    runner = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GITHUB_SERVER_URL": folder.as_uri(),
        "GITHUB_REPOSITORY": FORK,
        "GITHUB_SHA": COMMIT,
        "RUNNER_TEMP": str(folder),
    }
    run("bash", "-e", "-c", step["run"], env=os.environ | workflow["env"] | runner)


@cache
def read(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def page_of(lesson):
    return f"notebooks/{lesson.name.replace('.ipynb', '.html')}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runner")
    run_step("pages", folder)
    return folder / "site"


@pytest.fixture
def visit(site, browser):
    """Opens a page on a phone. As on Pages, the site is in a subfolder of the server."""
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/site/"
        page = browser.new_page(viewport={"width": WIDTH, "height": 844})
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())

        def go_to(path):
            page.goto(address + path)
            return page

        yield go_to
        page.close()
        server.shutdown()


def test_the_menu_lists_each_lesson_once_in_order_and_every_page_of_the_docs(site):
    menu = read(site / "index.html").select(".bd-docs-nav a")
    lessons = [(page_of(lesson), lesson.title) for lesson in course()]
    assert [(link["href"], link.text) for link in menu[: len(lessons)]] == lessons

    docs = [f"docs/{path.stem}.html" for path in sorted(ROOT.glob("docs/*.md"))]
    others = [link["href"] for link in menu[len(lessons) :]]
    assert others == ["notebooks/glossary.html", *docs, "website/api.html", "CHANGELOG.html"]


def test_every_link_within_the_site_leads_somewhere(site):
    pages = [*site.glob("*.html"), *site.glob("[!_]*/*.html")]
    assert len(pages) > len(course())
    for page in pages:
        for link in read(page).select("article a[href], article img[src]"):
            address = urlsplit(link.get("href") or link["src"])
            if address.scheme:
                continue
            target = (page.parent / unquote(address.path)).resolve() if address.path else page
            assert target.is_file(), (page.name, link)


def test_every_picture_of_a_lesson_has_alternative_text(site):
    pages = [read(site / page_of(lesson)) for lesson in course()]
    texts = [image.get("alt", "") for page in pages for image in page.select("article img")]
    assert len(texts) > 50
    assert [text for text in texts if " " not in text] == []


def test_the_reference_has_every_public_function_and_class(site):
    entries = {entry.get("id"): entry.text for entry in read(site / "website/api.html")("dt")}
    for suffix in PUBLIC:
        module = import_module(f"cardlab{suffix}")
        for name in module.__all__:
            member = getattr(module, name)
            if inspect.isroutine(member) or inspect.isclass(member):
                assert f"{module.__name__}.{name}" in entries
    assert "Lineup(real, fair" in entries["cardlab.widgets.Lineup"]


def test_each_button_names_a_pushed_notebook_that_installs_from_the_fork(site, tmp_path):
    repository = tmp_path / FORK
    run("git", "init", "--bare", repository)
    run_step("notebooks", tmp_path)

    colab = f"https://colab.research.google.com/github/{FORK}/blob/"
    for lesson in course():
        address = read(site / page_of(lesson)).select_one(".how-to-run .colab")["href"]
        assert address.startswith(colab)
        branch, file = address.removeprefix(colab).split("/")
        notebook = nbformat.reads(run("git", "-C", repository, "show", f"{branch}:{file}"), 4)
        assert f"'git+{repository.as_uri()}@{COMMIT}'" in notebook.cells[0].source
        assert notebook.cells[1].source == lesson.notebook.cells[0].source
    assert read(site / "index.html").find("a", href=f"https://github.com/{FORK}")


def test_a_local_build_says_how_to_run_a_game_and_has_no_colab_button(site, tmp_path):
    first = course()[0]
    sphinx = [sys.executable, "-m", "sphinx", "-c", "website"]
    already_read = ["-d", site.parent / "doctrees"]
    run(*sphinx, *already_read, ".", tmp_path / "site", f"notebooks/{first.name}")

    page = read(tmp_path / "site" / page_of(first))
    assert not page.find("a", href=re.compile("colab|github.com"))
    assert "To use its buttons, install the course." in page.article.text


def test_no_page_is_cut_off_on_a_phone(visit):
    docs = [f"docs/{path.stem}.html" for path in ROOT.glob("docs/*.md")]
    for path in ["", *map(page_of, course()), *docs, "website/api.html", "CHANGELOG.html"]:
        page = visit(path)
        page.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
        assert page.evaluate(CUT_OFF) == [], path
        assert page.evaluate("document.documentElement.scrollWidth") == WIDTH, path


def test_a_lesson_can_be_read_on_a_phone(visit):
    (lesson,) = [lesson for lesson in course() if lesson.number == "03"]
    page = visit("")
    page.locator(".primary-toggle:visible").click()
    page.get_by_role("dialog").get_by_role("link", name=lesson.title).click()
    page.wait_for_url(f"**/{page_of(lesson)}")
    expect(page.locator("article h1")).to_contain_text([lesson.title])

    widths = page.locator("article img").evaluate_all("all => all.map((img) => img.naturalWidth)")
    assert min(widths) > 0 and max(widths) > WIDTH
    assert page.locator("article div.math").count() > 0

    blocks = page.locator(".cell_input pre").all()
    widest = max(blocks, key=lambda block: block.evaluate("block => block.scrollWidth"))
    widest.hover()
    page.mouse.wheel(200, 0)
    page.wait_for_function("block => block.scrollLeft > 0", arg=widest.element_handle())

    for answer_or_hint in "section > details", ".cell_output details":
        fold = page.locator(answer_or_hint).first
        words = fold.locator("> :not(summary)").first
        expect(words).to_be_hidden()
        fold.locator("> summary").click()
        expect(words).to_be_visible()


def test_the_deal_moves(visit):
    deal = visit("notebooks/06_dealing_in_motion.html").get_by_alt_text("cards fly").last
    first_frame = deal.screenshot()
    assert any(deal.screenshot() != first_frame for _ in range(50))


@pytest.mark.parametrize(
    ("query", "wanted"),
    [("recursion", "notebooks/P3"), ("p-value", "notebooks/03"), ("audit_deals", "website/api")],
)
def test_search_has_the_right_page_in_its_first_three_results(visit, query, wanted):
    page = visit("")
    page.locator(".search-button__button:visible").click()
    page.get_by_role("dialog").get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    first_three = page.locator("ul.search li:nth-child(-n + 3)")
    expect(first_three.locator(f"a[href*='{wanted}']").first).to_be_visible()
