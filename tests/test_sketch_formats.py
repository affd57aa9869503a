"""Drawings in memory and in files."""

import csv
import gzip
import io
import itertools
import json
import pickle
import struct
import zipfile

import numpy as np
import pytest
from cases import HOUSE
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from zoo import ZooError
from zoo.sketch import read_drawings, scoring, stimuli, two_circles, write_drawings

DRAWING = stimuli.drawing(HOUSE)
RECORD = {"word": "House", "key_id": "7"} | DRAWING.to_record()
MOVES = np.c_[np.diff(DRAWING.points[:, :2], axis=0, prepend=0), DRAWING.points[:, 2]].astype("i2")

point = st.tuples(st.integers(-300, 300), st.integers(-300, 300))
strokes = st.lists(st.lists(point, min_size=2, max_size=12), min_size=1, max_size=5).filter(
    lambda found: len({p for stroke in found for p in stroke}) > 1
)


def objects(*items):
    return np.fromiter(items, object)


def svg(tmp_path, body, attributes='fill="none" stroke="black"'):
    path = tmp_path / "figure.svg"
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{body}</svg>')
    return read_drawings(path)[0]


def test_every_form_in_memory_is_one_drawing():
    timed = {"drawing": [[*stroke, list(range(len(stroke[0])))] for stroke in RECORD["drawing"]]}
    for form in (RECORD, timed, MOVES, MOVES.tolist(), list(DRAWING), [[], *HOUSE]):
        assert stimuli.drawing(form) == DRAWING


@pytest.mark.parametrize(
    ("stimulus", "message"),
    [
        ([], "empty"),
        ({"drawing": []}, "empty"),
        ([[(0, 0), (np.nan, 1)]], "NaN"),
        ([[(3, 3), (3, 3)]], "single dot"),
        ([(0, 0), (5, 5), (9, 0)], "put it in a list"),
        ([[[0, 5, 9], [0, 5, 0]]], "pass the record"),
        ([[(0, 0), (1,)]], "one length"),
        ({"drawing": [[[0, 1], [0]]]}, "equal lengths"),
        ({"drawing": [[[0, 0], [9, 0], [9, 5]]]}, "strokes alone"),
        ([(0, 0, 0), (9, 0, 0), (9, 9, 0), (0, 9, 1)], "places"),
        ({"strokes": []}, "needs a 'drawing'"),
        (7, "A drawing is"),
    ],
)
def test_bad_drawings(stimulus, message):
    with pytest.raises(ZooError, match=message):
        stimuli.drawing(stimulus)


@given(strokes, st.floats(1e-3, 1e3), st.floats(-1e3, 1e3))
def test_simplifying_ignores_the_frame_and_keeps_the_picture(found, scale, shift):
    drawing = stimuli.drawing(found)
    simple, moved = drawing.simplified(), stimuli.drawing([(s + shift) * scale for s in drawing])
    np.testing.assert_allclose(moved.simplified().on_grid(), simple.on_grid(), atol=1e-5)
    assert len(simple) == len(drawing)
    assert scoring.score(drawing, simple).chamfer < 2.5 / 255


def test_simplifying_ignores_the_density_of_points():
    dense = [
        np.concatenate([np.linspace(a, b, 50) for a, b in itertools.pairwise(s)]) for s in DRAWING
    ]
    assert stimuli.drawing(dense).simplified() == DRAWING


@given(strokes, st.sampled_from([".ndjson", ".svg"]))
def test_a_written_drawing_reads_back(tmp_path_factory, found, suffix):
    path = tmp_path_factory.getbasetemp() / f"drawing{suffix}"
    write_drawings([found], path, overwrite=True)
    [read], drawing = read_drawings(path), stimuli.drawing(found)
    np.testing.assert_allclose(read.on_grid(), drawing.on_grid(), atol=1e-6)
    assert len(read) == len(drawing)


def test_every_file_holds_one_drawing(tmp_path):
    (tmp_path / "a.ndjson.gz").write_bytes(
        gzip.compress(f"\ufeff\r\n{json.dumps(RECORD)}\r\n".encode())
    )
    (tmp_path / "b.json").write_text(json.dumps([RECORD], indent=1))
    with (tmp_path / "c.csv").open("w", newline="") as file:
        rows = [
            ["My drawings"],
            [],
            ["Key_ID", "Drawing", "WORD"],
            [7, RECORD["drawing"], "house"],
            ["", "", ""],
        ]
        csv.writer(file, delimiter=";").writerows(rows)
    packed = [struct.pack("<H", len(s)) + s.T.astype("u1").tobytes() for s in DRAWING]
    (tmp_path / "full_binary_house.bin").write_bytes(
        struct.pack("<Q2sbIH", 7, b"GB", 1, 0, len(packed)) + b"".join(packed)
    )
    np.savez(tmp_path / "house.full.npz", train=objects(MOVES))
    assert read_drawings(tmp_path) == [DRAWING] * 5
    assert [(d.label, d.id) for d in read_drawings(tmp_path)] == [("house", "7")] * 4 + [
        ("house", None)
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.ndjson",
            json.dumps(RECORD) + "\n" + json.dumps(RECORD)[:-9],
            "line 2: This is not whole JSON",
        ),
        ("a.ndjson", '{"drawing": [[[0, NaN], [0, 1]]]}', "line 1: .*NaN"),
        ("a.ndjson", "\n", "no drawings"),
        ("a.csv", "x,y\n1,2", "column named drawing"),
        ("a.bin", "x" * 40, "ends within"),
        ("a.npz", "text", "Cannot read"),
        ("a.gif", "", "extension"),
        ("a.svg", "<svg", "not a sound SVG"),
        ("a.svg", "<html/>", "not an SVG"),
    ],
)
def test_bad_files(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(ZooError, match=message):
        read_drawings(tmp_path / name)


def pickled(path, value, protocol):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "|O", "fortran_order": False, "shape": (1,)}
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("test.npy", header.getvalue() + pickle.dumps(value, protocol))
    return path


@pytest.mark.parametrize("protocol", [2, 3, 4])
def test_an_npz_of_any_age(tmp_path, protocol):
    kinds = objects(MOVES, np.asfortranarray(MOVES, ">f8"), MOVES.tolist())
    assert read_drawings(pickled(tmp_path / "a.npz", kinds, protocol), "test") == [DRAWING] * 3
    with pytest.raises(ZooError, match="split must be test"):
        read_drawings(tmp_path / "a.npz", "train")


def test_an_npz_runs_nothing(tmp_path, capsys):
    class Greeting:
        def __reduce__(self):
            return print, ("hello",)

    with pytest.raises(ZooError, match="builtins.print, and only NumPy arrays"):
        read_drawings(pickled(tmp_path / "a.npz", objects(Greeting()), 4))
    assert not capsys.readouterr().out


@pytest.mark.parametrize(
    "body",
    [
        '<circle cx="1" cy="1" r="1"/><line x1="2" y1="1" x2="4" y2="1"/><circle cx="5" cy="1" r="1"/>',
        '<path d="M0 1a1 1 0 0 0 2 0a1 1 0 0 0-2 0M2 1h2m0 0c0 .552 .448 1 1 1s1-.448 1-1s-.448-1-1-1s-1 .448-1 1z"/>',
        '<g transform="skewX(30) scale(1 3)"><g transform="scale(1 .333333) skewX(-30)"><ellipse id="e" rx="1" ry="1"/></g></g><polyline points="1,0 3,0"/><use href="#e" x="4"/>',
        '<path d="M-9-9h30v30H-9z" fill="#111" stroke="none"/><rect x="-9" y="-9" width="30" height="30" fill="#000" stroke="none"/>'
        '<g fill="white" stroke="none"><circle r="1"/><path d="M1 0H3"/><circle cx="4" r="1"/></g>',
        '<switch><foreignObject/><g><circle r="1"/><path d="M1 0H3"/><circle cx="4" r="1"/></g></switch><text/><image display="none"/>'
        '<g opacity="0"><path d="M0 0 9 9" opacity="1"/></g><path d="M0 0 9 9" stroke-width="0"/><path d="M0 0 9 9" stroke="#fff"/>'
        '<path d="M0 0 9 9" class="a"/><style>.a{stroke:none}</style>',
        '<symbol id="s"><circle r="1"/></symbol><marker><path d="M0 0 9 9"/></marker><use href="#s" x="11"/><path d="M12 0H14"/><use href="#s" x="15"/>',
        '<rect x="-9" y="-9" width="30" height="30" fill="#eee" stroke="none"/><g transform="rotate(90)"><circle r="1"/><path d="M0-1V-3"/><circle cy="-4" r="1"/></g>'
        '<path d="M0 0 9 9" display="none"/><path d="M0 0 9 9" style="visibility:hidden"/><path d="M0 0 9 9" opacity="0"/><path d="M0 0 9 9" stroke="none"/>',
    ],
)
def test_two_circles_however_an_svg_draws_them(tmp_path, body):
    drawing = svg(tmp_path, body)
    on_grid = type(drawing)(np.c_[drawing.on_grid(), drawing.points[:, 2]])
    assert len(drawing) == 3
    assert scoring.score(two_circles(), on_grid).chamfer < 0.002


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "empty"),
        ('<path d="M0 0 9 9"/><text>A</text>', "<text> has no strokes"),
        ('<path d="M0 0 9 9 L NaN 4"/>', "numbers and commands"),
        ('<path d="M0 0 9 9 C 1 2"/>', "not a sound SVG"),
        ('<svg x="50"><circle r="1"/></svg>', "nested <svg>"),
        ('<g id="a"><use href="#a"/></g>', "nest"),
        (
            '<path id="g0" d="M0 0 9 9"/>'
            + "".join(f'<g id="g{i + 1}">' + f'<use href="#g{i}"/>' * 9 + "</g>" for i in range(9)),
            "10,000 elements",
        ),
    ],
)
def test_an_svg_is_never_read_in_part(tmp_path, body, message):
    with pytest.raises(ZooError, match=message):
        svg(tmp_path, body)


PAGE = 'width="200" height="100" fill="none" stroke="black"'
CIRCLE, CIRCLE_BOX = '<circle cx="48" cy="48" r="16"/>', [32, 32, 64, 64]
IMAGE = '<image href="a.png" width="9" height="9" {}/>'


def boxes(drawing):
    """Each stroke's left, top, right and bottom."""
    return [np.r_[stroke.min(axis=0), stroke.max(axis=0)].round(1).tolist() for stroke in drawing]


@pytest.mark.parametrize(
    "body",
    [
        '<circle cx="3em" cy="3rem" r="1em"/>',
        '<circle cx="0.5in" cy="36pt" r="1pc"/>',
        '<ellipse cx="12.7mm" cy="1.27cm" rx="2ex"/>',
        '<circle cx="24%" cy="48%" r="10.119%"/>',
        '<circle cx="24vw" cy="48vh" r="16vmin"/>',
        '<g font-size="4"><circle style="font-size:200%" cx="6em" cy="6em" r="2em"/></g>',
        '<style>g{font:bold 8px/2 serif}</style><g><rect x="4em" y="4em" width="4em" height="4em" rx="1em"/></g>',
        '<defs><circle id="c" r="2em"/></defs><use href="#c" x="6em" y="48%" font-size="8"/>',
        '<circle r="8" style="transform:translate(3em, 48%) scale(2)"/>',
        '<line x1="2em" y1="2em" x2="32%" y2="64%" stroke-width=".1em"/>',
    ],
)
def test_svg_lengths_in_any_unit(tmp_path, body):
    assert boxes(svg(tmp_path, body, PAGE)) == [CIRCLE_BOX]


@pytest.mark.parametrize(
    ("size", "box"),
    [
        ('width="1em" height="1em"', [4, 4, 8, 8]),
        ('width="1em"', [4, 4, 8, 8]),
        ('height="2em" font-size="32"', [16, 16, 32, 32]),
        ('width="100%" height="auto"', CIRCLE_BOX),
        ('width="2em" height="1em" preserveAspectRatio="none"', [8, 4, 16, 8]),
    ],
)
def test_an_svg_page_in_any_unit(tmp_path, size, box):
    assert boxes(svg(tmp_path, CIRCLE, f'{size} viewBox="0 0 128 128"')) == [box]


@pytest.mark.parametrize("hidden", [IMAGE, "<text {}>A</text>", '<path d="M0 0 9 9" {}/>'])
@pytest.mark.parametrize(
    ("around", "attributes"),
    [
        ("@", 'visibility="collapse"'),
        ("@", 'style="DISPLAY : none !important"'),
        ("@", 'opacity="0%"'),
        ("@", 'transform="scale(0)"'),
        ("@<style>.b{display:none}</style>", 'class="a b"'),
        ("<style>#i{opacity:0} .a{opacity:1}</style>@", 'id="i" class="a"'),
        ("<style>svg > g .a{visibility:hidden}</style><g><a>@</a></g>", 'class="a"'),
        ("<style>[data-a='b']{display:none}</style>@", 'data-a="b"'),
        ('<style>.a{display:none}</style><g class="a">@</g>', 'display="inline"'),
        ('<g visibility="hidden">@</g>', ""),
        ("<defs>@</defs>", ""),
        ('<symbol viewBox="0 0 1 1">@</symbol>', ""),
        ("<pattern>@</pattern>", ""),
        ('<defs>@</defs><use href="#i" display="none"/>', 'id="i"'),
    ],
)
def test_what_an_svg_hides_is_left_out(tmp_path, hidden, around, attributes):
    body = CIRCLE + around.replace("@", hidden.format(attributes))
    assert boxes(svg(tmp_path, body, PAGE)) == [CIRCLE_BOX]


@pytest.mark.parametrize(
    "body",
    [
        '<g visibility="hidden"><g visibility="visible"><></g></g>',
        '<style>g{display:inline}</style><g display="none"><></g>',
        "<style>@media print{circle{display:none}} circle:hover{opacity:0}</style><>",
        '<path/><path d=""/><polyline/><circle/><rect width="9"/><line x2="9" stroke="none"/><>',
    ],
)
def test_what_an_svg_shows_is_kept(tmp_path, body):
    assert boxes(svg(tmp_path, body.replace("<>", CIRCLE), PAGE)) == [CIRCLE_BOX]


@pytest.mark.parametrize(
    ("shape", "kept"),
    [
        ('<rect x="28" y="10" width="40" height="80" fill="grey"', [[28, 10, 68, 90]]),
        ('<rect width="200" height="80" fill="grey"', [[0, 0, 200, 80]]),
        ('<rect x="30" width="200" height="100" fill="grey"', [[30, 0, 230, 100]]),
        ('<path d="M0 0H200L0 100z" fill="grey"', [[0, 0, 200, 100]]),
        (
            '<clipPath id="c"><ellipse cx="100" cy="50" rx="100" ry="50"/></clipPath><rect x="-9" y="-9" width="300" height="300" fill="grey" clip-path="url(#c)"',
            [[0, 0, 200, 100]],
        ),
        ('<rect width="200" height="100" fill="rgb(255 255 255)"', []),
        ('<rect width="100%" height="100%" fill="grey"', []),
        ('<rect x="-5" y="-5" width="300" height="300" fill="grey"', []),
        ('<rect width="200" height="100" fill="black" opacity=".1"', []),
        ('<rect width="200" height="100" fill="url(#sky)"', []),
    ],
)
def test_only_a_rectangle_that_fills_the_page_is_background(tmp_path, shape, kept):
    assert boxes(svg(tmp_path, f'{shape} stroke="none"/>{CIRCLE}', PAGE)) == [*kept, CIRCLE_BOX]


@pytest.mark.parametrize("size", ["", 'viewBox="0 0 200 100"', 'width="100%" height="100%"'])
def test_a_rectangle_around_a_drawing_is_part_of_it_on_any_page(tmp_path, size):
    body = f'<rect x="28" y="10" width="40" height="80" fill="grey"/>{CIRCLE}'
    assert boxes(svg(tmp_path, body, size)) == [[28, 10, 68, 90], CIRCLE_BOX]


@pytest.mark.parametrize(
    ("shape", "shown"),
    [
        ('<path d="M0 48H200M0 0H9"', [[32, 48, 64, 48]]),
        ('<path d="M48 0V48H200"', [[48, 32, 64, 48]]),
        ('<rect width="200" height="100" fill="red"', [CIRCLE_BOX]),
        ('<path d="M0 48H200" transform="translate(10 5)"', [[42, 53, 74, 53]]),
    ],
)
def test_an_svg_is_cut_to_its_clip_paths(tmp_path, shape, shown):
    body = f'{shape} clip-path="url(#c)"/><clipPath id="c">{CIRCLE}</clipPath>'
    assert boxes(svg(tmp_path, body, PAGE)) == shown


@pytest.mark.parametrize("axis", ["on", "off"])
@pytest.mark.parametrize(("page", "plot"), [("white", "white"), ("white", "0.9"), ("k", "0.2")])
def test_a_matplotlib_figure_is_what_its_axes_show(tmp_path, axis, page, plot):
    figure = Figure(figsize=(400 / 96, 100 / 96), facecolor=page)
    for left in (0, 0.5):
        axes = figure.add_axes((left, 0, 0.25, 1), facecolor=plot, xticks=[], yticks=[])
        axes.set(xlim=(0, 100), ylim=(100, 0))
        axes.axis(axis)
        axes.spines[:].set_visible(False)
        axes.add_patch(Rectangle((10, 10), 40, 80))
        for x in ([20, 900], [800, 900], [110, 120]):
            axes.plot(x, [50, 50])
    figure.savefig(tmp_path / "figure.svg")
    shown = [[10, 10, 50, 90], [20, 50, 100, 50], [210, 10, 250, 90], [220, 50, 300, 50]]
    assert boxes(read_drawings(tmp_path / "figure.svg")[0]) == shown


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (IMAGE.format(""), "<image> has no strokes"),
        ("<defs>" + IMAGE.format('id="i"') + '</defs><use href="#i"/>', "<image> has no strokes"),
        ('<circle r="calc(1em + 2px)"/>', "'calc.* is not a length"),
        ('<circle r="1em" font-size="var(--a)"/>', "font-size"),
        ('<path d="M0 0 9"/>', "not a sound SVG path: 'M0 0 9'"),
        ('<path d="L9 9"/>', "start with M"),
        ('<path d="M0 0 1e999 9"/>', "too large"),
        ('<polygon points="0 0 9 9 4"/>', "path|coordinate"),
        ('<circle r="1" transform="matrix(1 2)"/>', r"transform: 'matrix\(1 2\)'"),
        ('<circle r="1" transform="rotate3d(1,1,1,9deg)"/>', "rotate3d"),
        ('<circle r="1" clip-path="inset(1px)"/>', "clip-path 'inset"),
        ('<use href="other.svg#a"/>', "another file"),
    ],
)
def test_an_svg_error_names_its_cause(tmp_path, body, message):
    with pytest.raises(ZooError, match=message):
        svg(tmp_path, CIRCLE + body, PAGE)


def test_any_css_selector_can_hide_a_shape(tmp_path):
    (tmp_path / "a.svg").write_text(
        "<svg><style>g > :first-child, path:hover { display: none } a:::b { display: none }</style>"
        '<g stroke="red" fill="none"><path d="M0 0L5 9"/><path d="M0 0L9 1"/></g></svg>'
    )
    assert read_drawings(tmp_path / "a.svg")[0].tolist() == [[[0, 0], [9, 1]]]
