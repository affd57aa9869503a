"""The demo in headless Chromium. Set ZOO_SCREENSHOTS to a folder to keep a picture of each tab."""

import os
import shutil
import threading

import pytest
from cases import slow_except
from playwright.sync_api import expect, sync_playwright

from zoo.demo import server

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def address():
    running = server.start(0)
    threading.Thread(target=running.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{running.port}"
    running.shutdown()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(params=slow_except([1100, 375], 375))
def page(request, browser, address):
    with browser.new_page(viewport={"width": request.param, "height": 800}, has_touch=True) as page:
        errors, page.asked = [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda asked: page.asked.append(asked.url))
        page.goto(address)
        yield page
        assert not errors
        assert all(url.startswith((address, "data:")) for url in page.asked)


def bits(page, time):
    page.locator("#time").fill(str(time))
    expect(page.locator("#status")).to_contain_text("bits left")
    return int(page.locator("#status").inner_text().split()[0])


def test_each_tab_runs_an_example_that_fades_with_no_more_requests(page):
    for tab, marks in {
        "Chess": "#recalled-board img",
        "Words": "#recalled-words span",
        "Drawing": "#recalled-drawing polyline",
    }.items():
        page.get_by_role("tab", name=tab).click()
        expect(page.locator("#status")).to_contain_text("bits left")
        assert page.locator(marks).count()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if folder := os.environ.get("ZOO_SCREENSHOTS"):
            page.screenshot(
                path=f"{folder}/{tab}-{page.viewport_size['width']}.png", full_page=True
            )
        asked = sum("/fade/" in url for url in page.asked)
        assert bits(page, 0) > bits(page, 12) > bits(page, 24)
        assert sum("/fade/" in url for url in page.asked) == asked


def test_a_user_brings_their_own_stimuli(page):
    status = page.locator("#status")
    page.locator("#fen").fill("8/8/8")
    expect(status).to_contain_text("FEN")
    page.locator("#fen").fill("4k3/8/8/8/8/8/8/4K3 w - - 0 1")
    expect(status).to_contain_text("of 2 pieces")
    page.locator("#board [title=d1]").click()
    expect(page.locator("#fen")).to_have_value("4k3/8/8/8/8/8/8/3QK3")
    expect(status).to_contain_text("of 3 pieces")

    page.get_by_role("tab", name="Words").click()
    page.locator("#words").fill("violin, cello, <b>qqqq</b>")
    expect(page.locator("#lost-words")).to_contain_text("? qqqq")
    assert not page.locator("main b").count()

    page.get_by_role("tab", name="Drawing").click()
    page.get_by_role("button", name="Clear").click()
    expect(status).to_contain_text("empty")
    page.locator("#pad").scroll_into_view_if_needed()
    box = page.locator("#pad").bounding_box()
    corners = [
        (box["x"] + x, box["y"] + y) for x, y in [(50, 200), (150, 60), (250, 200), (50, 200)]
    ]
    if page.viewport_size["width"] < 500:
        fingers = page.context.new_cdp_session(page)
        for kind, (x, y) in zip(["touchStart"] + ["touchMove"] * 3, corners, strict=True):
            fingers.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    else:
        page.mouse.move(*corners[0])
        page.mouse.down()
        for corner in corners[1:]:
            page.mouse.move(*corner, steps=5)
        page.mouse.up()
    page.locator("#label").select_option("triangle")
    expect(status).to_contain_text("Chamfer")
    assert page.locator("#pad polyline").count() == 1


def test_the_server_reads_no_files_and_answers_only_to_loopback():
    client = server.create().test_client()
    assert client.get("/choices", headers={"Host": "example.org"}).status_code == 400
    assert "The model must be" in client.post("/fade/docs", json={}).json["error"]
    assert (
        "A drawing is like [[["
        in client.post("/fade/sketch", json={"stimulus": "a.svg"}).json["error"]
    )
