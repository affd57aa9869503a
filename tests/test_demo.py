"""The demo in headless Chromium. Set ZOO_SCREENSHOTS to a folder to keep a picture of each tab."""

import contextlib
import os
import re
import shutil
import threading

import chess
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import zoo
from zoo.demo import server
from zoo.demo.fading import CLASS_SIZE, STEPS

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
HALL, PHONE = {"width": 1920, "height": 1080}, {"width": 390, "height": 720}
PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)


@contextlib.contextmanager
def serving(port=0):
    running = server.start(port)
    thread = threading.Thread(target=running.serve_forever, args=[0.02], daemon=True)
    thread.start()
    try:
        yield running.port
    finally:
        running.shutdown()
        thread.join()


@pytest.fixture(scope="module")
def port():
    with serving() as port:
        yield port


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, port):
    """Open the page at a link's settings. It must raise no error, and ask no other site."""
    errors, asked = [], []
    with browser.new_context(viewport=HALL, has_touch=True) as context:
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("request", lambda request: asked.append(request.url))

        def open_page(settings="", port=port):
            page = context.new_page()
            page.goto(f"http://127.0.0.1:{port}/#{settings}")
            expect(page.locator("#page")).to_have_attribute("data-status", re.compile("."))
            return page

        open_page.asked = asked
        yield open_page
    assert not errors
    assert all(url.startswith(("http://127.0.0.1:", "data:")) for url in asked)


def ready(page):
    """Every input redraws the page at once, so this cannot pass on the screen before it."""
    expect(page.locator("#page")).to_have_attribute("data-status", "ready")
    return page


def seen(page, selector):
    return page.locator(selector).filter(visible=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, name):
    page.get_by_role("radio", name=name, exact=True).check()


def bits(page, time):
    page.get_by_role("slider").fill(str(time))
    return int(re.search(r"(\d+) bits", page.locator("#detail").inner_text())[1])


def position(board):
    """A drawn board's pieces by square, from their pictures."""
    return board.evaluate(
        """board => Object.fromEntries([...board.querySelectorAll("img")].map(
            ({alt, parentNode: {dataset}}) => [dataset.file + dataset.rank, alt]))"""
    )


@pytest.mark.parametrize("tab", ["chess", "words", "drawing"])
def test_a_tab_fits_a_hall_and_a_phone_and_fades_with_no_more_requests(visit, tab):
    page = ready(visit(f"tab={tab}"))
    asked = sum("/fade/" in url for url in visit.asked)
    expect(seen(page, ".lesson")).to_contain_text(re.compile("Try.*Notice", re.DOTALL))
    for view in "Class", "One":
        choose(page, view)
        for size in PHONE, HALL:
            page.set_viewport_size(size)
            extent = page.locator("html").evaluate("html => [html.scrollWidth, html.scrollHeight]")
            assert extent == list(size.values())
            assert seen(page, ".recalled").bounding_box()["width"] > 0.6 * size["width"]
            if folder := os.environ.get("ZOO_SCREENSHOTS"):
                page.screenshot(path=f"{folder}/{tab}-{view.lower()}-{size['width']}.png")
    assert bits(page, 0) > bits(page, STEPS // 2) > bits(page, STEPS - 1)
    press(page, "New subject")
    expect(page.locator("#detail")).to_contain_text("Subject 2 ")
    assert sum("/fade/" in url for url in visit.asked) == asked


def test_chess_opens_on_a_masters_lead_which_shuffling_cuts(visit):
    page = ready(visit())
    for view in "One", "Class":
        choose(page, view)
        scores = map(float, page.locator(".scores b").all_inner_texts())
        novice, novice_shuffled, master, master_shuffled = scores
        assert master - novice > max(10, 2 * (master_shuffled - novice_shuffled))
    game = position(page.locator("#board"))
    choose(page, "Shuffled")
    dealt = position(page.locator("#board"))
    assert dealt.keys() == game.keys() and sorted(dealt.values()) == sorted(game.values())
    assert sum(dealt[square] == game[square] for square in game) < len(game) / 4
    assert position(page.locator(".recalled .board").first) == dealt


def test_a_board_is_edited_and_a_bad_fen_is_kept(visit):
    page, short = visit(), "4k3/8/8/8/8/7/8/4K3 w - - 0 1"
    fen, square = page.get_by_label("FEN"), page.locator("#board [data-file=e][data-rank='1']")
    fen.fill(short)
    square.click(force=True)
    expect(page.locator("#notice")).to_contain_text("Rank 3 needs 8 squares, and has 7")
    expect(fen).to_have_value(short)
    press(page, "Start")
    expect(fen).to_have_value(chess.STARTING_BOARD_FEN)
    press(page, "Empty")
    expect(page.locator("#notice")).to_contain_text("Choose a piece")
    press(page, "Undo")
    press(page, "Undo")
    expect(fen).to_have_value(short)

    fen.fill(short.replace("7", "8"))
    choose(page, "black rook")
    square.click()
    expect(fen).to_have_value("4k3/8/8/8/8/8/8/4r3 w - - 0 1")
    for key in "Delete", "ArrowUp", "Enter", "ArrowLeft", "N":
        page.keyboard.press(key)
    expect(fen).to_have_value("4k3/8/8/8/8/8/3Nr3/8 w - - 0 1")
    expect(seen(ready(page), ".scores").first).to_contain_text("of 3 right")


def test_each_related_list_has_its_false_memory_which_outlasts_its_words(visit):
    page = ready(visit("tab=words"))
    expect(page.locator(".said .lure")).to_contain_text("sleep")
    choose(page, "Class")
    expect(page.locator(".chart .lure i")).to_have_count(CLASS_SIZE)
    page.get_by_role("slider").fill("10")
    for lure in "sleep", "sweet", "needle":
        words = zoo.text.drm_lists()[lure].words
        press(page, f"{words[0]}…")
        expect(page.get_by_label("The words to study")).to_have_value(", ".join(words))
        expect(ready(page).locator(".chart .lure .word")).to_have_text(f"false memory: {lure}")
        false, true = (page.locator(f".chart .{kind} .yes").count() for kind in ("lure", "studied"))
        assert false > true / len(words)
    press(page, "Unrelated")
    expect(ready(page).locator(".chart .lure")).to_have_count(0)


def test_a_pasted_list_gives_its_words_or_advice(visit):
    page = visit("tab=words&view=class")
    words = page.get_by_label("The words to study")
    for typed, advice in {
        "": "Type some words",
        "qqqq.qqq": "check their spelling",
        "The cat sat on the mat.": "put a comma after each",
        "bed " * 41: "Keep to 40",
    }.items():
        words.fill(typed)
        expect(page.locator("#notice")).to_contain_text(advice)
        expect(page.locator("#notice")).not_to_contain_text(re.compile("Python|zoo|Row"))
        expect(words).to_have_value(typed)
    words.fill("1. <b>bed</b>\n2) united states\nc) rest&nbsp;<img src=x>\n4 qqqq")
    rows = ready(page).locator(".chart .studied .word")
    expect(rows).to_have_text(["bed", "united states", "rest"])
    expect(page.locator(".aside")).to_have_text(re.compile("know them: qqqq$"))


def test_a_drawing_is_made_by_mouse_finger_or_keys_and_clear_is_undone(visit):
    page = visit("tab=drawing")
    pad, strokes = page.locator("#pad"), page.locator("#pad polyline")
    press(page, "Clear")
    expect(page.locator("#notice")).to_contain_text("Draw a simple shape")
    box = pad.bounding_box()
    start, end = ({"x": box["x"] + x, "y": box["y"] + y} for x, y in [(80, 400), (300, 90)])

    page.mouse.move(**start)
    page.mouse.down()
    page.mouse.move(**end, steps=3)
    page.mouse.up()
    fingers = page.context.new_cdp_session(page)
    for kind, points in ("Start", [end]), ("Move", [start | {"x": end["x"]}]), ("End", []):
        fingers.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(page.locator("[name=strokes]")).to_have_value(re.compile("_"))
    for key in "Space", "ArrowLeft", "ArrowLeft", "Space":
        pad.press(key)
    drawn = [stroke.get_attribute("points") for stroke in strokes.all()]
    assert [len(set(points.split())) > 1 for points in drawn] == [True] * 3

    press(page, "Clear")
    expect(strokes).to_have_count(0)
    press(page, "Undo")
    assert [stroke.get_attribute("points") for stroke in strokes.all()] == drawn
    expect(ready(page).locator("polyline.ghost")).to_have_count(6)
    told = [result.inner_html() for result in seen(page, "section > .result").all()]
    assert told[0] != told[1]
    page.reload()
    expect(strokes).to_have_count(3)
    assert [stroke.get_attribute("points") for stroke in strokes.all()] == drawn


def test_a_screen_set_by_keyboard_has_a_link_and_a_picture(visit):
    page = visit("tab=nowhere&left=nobody&chess-time=99")
    for key in "Tab", "ArrowRight":
        page.keyboard.press(key)
    page.get_by_label("The words to study").fill("sour candy sugar bitter </p>& honey")
    page.get_by_role("slider").press("ArrowRight")
    page.get_by_label("Subject").fill("0")
    expect(page.locator("#notice")).to_contain_text("A subject is a whole number")
    page.get_by_label("Subject").fill("107")
    page.get_by_label("Subject").press("Enter")
    expect(seen(page, ".result")).to_contain_text("Subject 107 recalls")
    again = visit(page.url.split("#")[1])
    for part in "header", "textarea", ".recalled", "footer":
        assert seen(ready(again), part).aria_snapshot() == seen(page, part).aria_snapshot()

    page.set_viewport_size(PHONE)
    choose(page, "Class")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save picture").press("Enter")
    assert saved.value.suggested_filename == "words-class-of-107.png"
    with Image.open(saved.value.path()) as picture:
        assert picture.size == tuple(HALL.values())
        orange = (np.array(picture.convert("RGB")) == (0xC2, 0x4E, 0)).all(axis=2)
    assert orange.mean() > 0.005  # The false memory's row.


def test_the_page_says_that_a_model_loads_and_outlives_its_server(visit, shipped, monkeypatch):
    go = threading.Event()
    model = shipped("text")
    monkeypatch.setattr(zoo.loading, "load", lambda name: go.wait(PATIENCE / 1000) and model)
    with serving() as port:
        page = visit("tab=words", port)
        expect(page.locator("#notice")).to_contain_text("Loading the model")
        go.set()
        ready(page)
    press(page, "sour…")
    expect(page.locator("#notice")).to_contain_text("Run zoo demo again")
    with serving(port):
        expect(ready(page).locator("#notice")).to_be_empty()
        expect(seen(page, ".result")).to_contain_text("sugar")
