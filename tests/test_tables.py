"""What every table shares, and tables of positions and drawings."""

import json

import openpyxl
import pytest
from cases import ENDING, SICILIAN

import zoo
from zoo import ZooError
from zoo.chess import read_positions
from zoo.text import WordList, read_lists

BOARDS = [SICILIAN.split()[0], ENDING]


def test_a_reader_says_how_it_read_and_what_it_left_out(file, caplog, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    caplog.set_level("INFO")
    read_lists(file("a.txt", "\n".join(["\t".join("abcdefghij")] * 15)).name, layout="columns")
    read_positions(file("a.fen", f"Endings\n# mine\n{ENDING}").name)
    assert [(record.levelname, record.message) for record in caplog.records] == [
        ("INFO", "Read a.txt: 10 lists of 15 words, one to a column."),
        (
            "WARNING",
            "Read a.fen: 1 listed position. Left out: 1 line above the first position; 1 comment.",
        ),
    ]


def test_a_stray_cell_far_out_in_a_workbook_costs_nothing(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD900000"] = "bed", "nap"
    book.save(tmp_path / "a.xlsx")
    assert read_lists(tmp_path / "a.xlsx") == [WordList(("bed", "nap"))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "rating,fen\n#N/A,{0}\n#DIV/0!,{1}"),
        ("a.csv", "#N/A,{0}\n#N/A,{1}"),
        ("a.csv", "#,FEN\n1,{0}\n2,{1}"),
        ("a.csv", "position,FEN string\n1,{0}\n2,{1}"),
        ("a.csv", "fen,recalled\n{0},{1}\n{1},{0}"),
        ("a.csv", "{0},position\n{1},board"),
        ("a.csv", 'fen,note\n{0},"1. e4, then\n8/8/8/8/8/8/8/8, or not"\n{1},'),
        ("a.fen", "{2}\n{1}"),
        ("a.fen", "FEN\n{0}\n{1}"),
        ("a.xlsx", [["id", "Board"], [1, BOARDS[0]], [2, BOARDS[1]]]),
        ("a.xlsx", [[BOARDS[0]], [], [BOARDS[1]]]),
    ],
)
def test_positions(file, shipped, name, content):
    if isinstance(content, str):
        content = content.format(*BOARDS, BOARDS[0].replace("/", " / "))
    assert [board.board_fen() for board in read_positions(file(name, content))] == BOARDS
    shown = shipped("chess").simulate(file(name, content))["stimulus"]
    assert [fen.split()[0] for fen in shown] == BOARDS


@pytest.mark.parametrize("between", ["\\", " ", "|", "-"])
def test_a_first_position_that_is_mistyped_is_no_title(file, between):
    with pytest.raises(ZooError, match="line 1"):
        read_positions(file("a.fen", f"{BOARDS[0].replace('/', between)}\n{ENDING}"))


def test_a_word_processors_dashes_keep_the_side_to_move(file):
    (board,) = read_positions(file("a.fen", f"{ENDING} b – – 3 40"))
    assert board.fen() == f"{ENDING} b - - 3 40"


def test_two_columns_of_positions(file):
    path = file("a.csv", "shown,answer\n{},{}".format(*BOARDS))
    with pytest.raises(ZooError, match="--column fen=NAME"):
        read_positions(path)
    assert [b.board_fen() for b in read_positions(path, columns={"fen": "answer"})] == [ENDING]


def test_a_table_of_drawings_is_read_in_parts(file, monkeypatch):
    rows = [[number, json.dumps([[[0, number], [0, 5]]])] for number in range(1, 6)]
    monkeypatch.setattr(zoo.inputs.tables, "PART", 2)
    found = zoo.sketch.read_drawings(
        file("a.xlsx", [["id", "ink"], *rows]), columns={"drawing": "ink"}
    )
    assert [drawing.points[1, 0] for drawing in found] == [1, 2, 3, 4, 5]


def test_training_passes_over_a_dot_and_counts_it(drawings_file, file, caplog):
    blank = [{"drawing": [[[3], [4]]]}, {"drawing": []}]
    path = file("a.ndjson", "\n".join([*map(json.dumps, blank), drawings_file.read_text()]))
    summary = zoo.fit.plans.plan("sketch", path, "default", {"validation": 0})[1].summary
    assert (summary["training_drawings"], summary["blank"]) == (80, 2)
    assert "80 drawings. Left out: 2 drawings with no line." in caplog.text
    with pytest.raises(ZooError, match="line 1: The drawing is a single dot"):
        zoo.sketch.read_drawings(path)


def test_a_filter_is_never_passed_over(shipped, pgn_file, drawings_file, corpus_file):
    where = {"word": "dumbbell"}
    for read in (
        lambda: read_positions(pgn_file, where=where),
        lambda: zoo.sketch.read_drawings(drawings_file, where=where),
        lambda: zoo.train("text", corpus_file, where=where),
        lambda: shipped("chess").simulate(BOARDS, where=where),
    ):
        with pytest.raises(ZooError, match="not a table|for a table's file"):
            read()
