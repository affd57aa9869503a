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
        ("a.png", "", "extension"),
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
