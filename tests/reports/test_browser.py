"""The pages, in a real browser."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

import paretomenus as pm
from paretomenus.games.normal_form import NormalFormGame

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = [*QUIET, "--disable-gpu", "--disable-quic", "--no-first-run"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def opened(browser):
    """Open a file on a phone's screen, check it, and return its text."""

    def text_of(path, figures):
        # The page's own policy is bypassed, so that it cannot hide a failure to escape.
        phone = {"width": 360, "height": 740}
        page = browser.new_page(viewport=phone, offline=True, bypass_csp=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
        assert page.title() != "ran"
        assert page.locator("script, [onerror]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= phone["width"]
        for medium in ("screen", "print"):
            page.emulate_media(media=medium)
            assert page.locator("img").count() == figures
            for image in page.locator("img").all():
                assert image.evaluate("image => image.naturalWidth") > 400
                assert image.bounding_box()["height"] > 150
                assert len(image.get_attribute("alt")) > 20
        return page.inner_text("body")

    return text_of


def test_a_games_page(opened, oddly_named, tmp_path):
    pm.write_report(oddly_named, tmp_path / "page.html", title=f"</title>{oddly_named.rows[1]}")
    text = opened(tmp_path / "page.html", figures=2)
    assert all(name in text for name in oddly_named.rows + oddly_named.columns)


def test_a_page_of_three_players(opened, oddly_named, tmp_path):
    table = [[[0, 1], [2, 0]], [[1, 3], [0, 1]]]
    game = NormalFormGame.from_arrays(table, table, table, players=oddly_named.columns)
    pm.write_report(game, tmp_path / "page.html")
    text = opened(tmp_path / "page.html", figures=1)
    assert all(name in text for name in game.players)


def test_a_learners_page(opened, checked, oddly_named, tmp_path):
    name = oddly_named.rows[1]
    report = replace(checked, name=name, games=[replace(checked.games[0], name=name)])
    pm.write_check_report(report, tmp_path / "page.html")
    text = opened(tmp_path / "page.html", figures=1)
    assert text.count(name) == 2
    assert checked.protocol.reason in text
