"""PGN, EPD and FEN lists, as people save them."""

import zipfile

import chess
import pytest
from cases import ENDING, QUEENS_GAMBIT, SICILIAN
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from zoo import ZooError
from zoo.chess import moves, pgn, read_positions
from zoo.inputs import files

MOVES = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. O-O"
AFTER = "r1bqkbnr/1ppp1ppp/p1n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQ1RK1"
GAME = f'[Event "A"]\n[White "Ä"]\n\n{MOVES} 1-0\n\n'


@pytest.fixture
def read(tmp_path):
    def run(content, name="games.pgn", ply=7):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        positions = read_positions(path, ply)
        return [board.board_fen() for board in positions], positions.skipped

    return run


def test_positions_agree_with_python_chess(games, pgn_file):
    assert read_positions(pgn_file) == [list(game.mainline())[40].board() for game in games]
    assert len(read_positions(games[0], ply=None)) == 51


@pytest.mark.parametrize(
    "game",
    [
        GAME.encode("latin-1"),
        GAME.encode("utf-8-sig"),
        GAME.replace("\n", "\r\n"),
        GAME.replace("\n", "\r"),
        GAME.replace("\n", "\n\n\n"),
        GAME.replace("\n\n", "\n"),
        GAME.replace("\n", " ") + "\n",
        GAME.replace(" 2.", "\n\n2."),
        GAME.replace(". ", "."),
        GAME.replace(" 1-0", ""),
        GAME.replace("O-O", "0-0!?").replace("Nf3", "♘f3 $1 +/-"),
        GAME.replace(
            "e5", "{ a\n\n[%clk 0:01] 1-0 ( } 1... e5 (1... c5 {)} (1... Qz9) 2. c3) ; no\n"
        ),
        f"My best game\n\n{GAME}",
        f"{MOVES} *\n",
        "e4 e5 Nf3 Nc6 Bb5 a6 O-O 1-0\n",
    ],
)
def test_one_game_however_it_is_written(read, game):
    assert read(game * 2) == ([AFTER] * 2, {})


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (GAME.replace("Nf3", "Sf3"), "unreadable move"),
        (GAME.replace("Nf3", "Nf4"), "illegal or ambiguous move"),
        (GAME.replace("1-0", "Kd4 1-0"), "illegal or ambiguous move"),
        (GAME.replace("e5", "e5 {oops"), "unclosed comment or variation"),
        (GAME.replace("e5", "e5 (1... c5"), "unclosed comment or variation"),
        (GAME.replace('White "Ä"', 'Variant "Crazyhouse"'), "variant (crazyhouse)"),
        (GAME.replace('White "Ä"', 'FEN "8/8"'), "bad FEN tag"),
        (GAME.replace(MOVES, ""), "no moves"),
        (GAME.replace(MOVES, "1. e4"), "no position at ply 7"),
        (GAME.replace(MOVES, "Nf3 Nf6 Ng1 Ng8 " * 5001), "over 20,000 plies"),
    ],
    ids=lambda value: value[-30:],
)
def test_an_unusable_game_is_counted_and_ends_nothing(read, game, reason):
    assert read(GAME + game + GAME) == ([AFTER] * 2, {reason: 1})
    with pytest.raises(ZooError, match="no usable game"):
        read(game)


@pytest.mark.parametrize("tags", ["", '[Event "A"]\n'])
@pytest.mark.parametrize(
    "ending",
    [
        *(f"{gap}{result}" for gap in ("", " ", "!? ") for result in ("*", "1-0", "0-1", "1/2-1/2", "0.5-0.5", "0,5-0,5", "½:½", "1—0")),
        *(" 1 - 0", " 0 : 1", " 1/2 - 1/2", " ½ – ½", " 0.5 - 0.5", " .5-.5", " 1.0-0.0", " 1-0."),
        *(" +:-", " -:+", " - : -", " +--", " --+", " 1F-0F", " 0:0", " 1-0 ff", " 1-0ff"),
        *("+1-0", " $1*", "{a}*", "* {a}", " 1-0 (forfeit)", " 1-0 White won at e4", " 1-0 1-0"),
    ],
)  # fmt: skip
def test_a_result_is_never_a_move(tags, ending):
    for last in ("Nc6", "Rd1", "0-0"):
        text = f"{tags}1. e4 e5 2. Nf3 {last}{ending}\n" * 2
        found = [game.moves for game in pgn.records(text.splitlines())]
        assert found == [["e4", "e5", "Nf3", last]] * 2


@pytest.mark.parametrize(
    ("result", "ending", "plies"), [("0-0", "0-0", 6), ("0-0", "0-0 *", 7), ("1-0", "0-0", 7)]
)
def test_a_double_forfeit_is_not_castling(read, result, ending, plies):
    game = f'[Result "{result}"]\n{MOVES.replace("O-O", ending)}\n'
    assert len(read(game * 2, ply=None)[0]) == 2 * (plies + 1)


@pytest.mark.parametrize("mark", ["e5* ", "e5*\n", "e5* {a} ", "e5 * ", "e5 11-0 ", "e1-0 "])
def test_what_only_looks_like_a_result_cuts_no_game_short(read, mark):
    found, skipped = read(GAME.replace("e5 ", mark).replace(" 1-0", "") + GAME, ply=1)
    assert len(found) == 1
    assert skipped["unreadable move"] == 1


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('[Site\n"A b"]', "A b"),
        ('[Site "A\nb"]', "A b"),
        ('[\nSite\n\n"A b"\n]', "A b"),
        ('[Round "1"] [Site "A [b]\n[c] 1. e4"]', "A [b] [c] 1. e4"),
        (r'[Site "A \"b\"] {c \\"]', 'A "b"] {c \\'),
        ('[Site "A "b" c"]', 'A "b" c'),
        (r'[Site "C:\"] [Round "1"]', "C:\\"),
        ('[Date "?"]\n[Round "1]\n[Site"A"]', "A"),
        ('[Site "A"]\n[Round "1', "A"),
    ],
)
def test_a_tag_however_it_is_written(written, value):
    for text in (f"{written}\n\n1. e4 e5\n", f'[Event "A"]\n{written}\n1. e4 e5 *'):
        found = [(game.tags["site"], game.moves) for game in pgn.records((text * 2).splitlines())]
        assert found == [(value, ["e4", "e5"])] * 2


@pytest.mark.parametrize("gap", ["", " ", "\ufeff"])
def test_a_game_may_start_on_the_line_of_the_last_result(read, gap):
    game = '[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n1. e4 1-0'
    assert read(game + gap + game, ply=1) == (["4k3/8/8/8/4P3/8/8/4K3"] * 2, {})


@pytest.mark.parametrize("tag", ['[FEN\n"{} w - - 0 1"]', '[FEN "{}\nw - - 0 1"]', "[FEN '{}']"])
def test_a_wrapped_or_misquoted_fen_tag_still_sets_the_board(read, tag):
    game = f'[Event "A"]\n{tag.format("4k3/8/8/8/8/8/4P3/4K3")}\n1. e4 *'
    assert read(game, ply=1) == (["4k3/8/8/8/4P3/8/8/4K3"], {})


@pytest.mark.parametrize(
    ("fen", "rights"),
    [
        ("rk6/p7/8/8/8/8/6P1/6K1 w q", "-"),
        ("rk6/p7/8/8/8/8/6P1/6K1 w KQkq", "-"),
        ("r4rk1/8/8/8/8/8/6P1/R4RK1 w KQkq", "-"),
        ("r2k3r/8/8/8/8/8/6P1/R3K2R w KQkq", "KQ"),
        ("1r2k2r/8/8/8/8/8/6P1/R3K2R w KQkq", "KQk"),
        ("r3k2r/8/8/8/8/8/6P1/R3K2R w HAha", "KQkq"),
    ],
)
def test_stale_castling_flags_are_dropped(tmp_path, fen, rights):
    (tmp_path / "a.pgn").write_text(f'[FEN "{fen} - 0 1"]\n1. g4 *')
    [board] = read_positions(tmp_path / "a.pgn", 1)
    assert board.piece_at(chess.G4)
    assert board.castling_rights == chess.Board(f"{fen.split()[0]} w {rights}").castling_rights


@pytest.mark.parametrize(
    "game",
    [
        '[FEN "rk6/p7/8/8/8/8/6P1/6K1 w a - 0 1"] 1. g4',
        '[FEN "rk6/p7/8/8/8/8/6P1/6K1 w q - 0 1"] 1. g4 O-O-O',
        '[Event "Chess960 Open"] [FEN "rk6/p7/8/8/8/8/6P1/6K1 w q - 0 1"] 1. g4',
        '[FEN "1rk3r1/p7/8/8/8/8/6P1/1RK3R1 w KQq - 0 1"] 1. g4',
        '[Event "A"]\n[Variant Chess960]\n1. g4',
    ],
)
def test_chess960_in_progress_is_skipped(read, game):
    assert read(f"{GAME}{game} *", ply=None)[0] == read(GAME, ply=None)[0]


def test_every_chess960_start_is_skipped_without_its_variant_tag(read):
    starts = (chess.Board.from_chess960_pos(number).fen() for number in range(960))
    found, skipped = read("".join(f'[FEN "{fen}"]\n1. e4 *\n' for fen in starts), ply=0)
    assert (found, skipped) == ([chess.STARTING_BOARD_FEN], {"variant (chess 960)": 959})


def test_a_set_up_game_counts_plies_from_its_move_number(read):
    game = f'[FEN "{SICILIAN}"]\n\n11... Z0 12. a4 *'
    assert read(game, ply=23)[0] == [
        SICILIAN.split()[0].replace("3NPP2", "P2NPP2").replace("PPP1B", "1PP1B")
    ]


@pytest.mark.parametrize("suffix", files.COMPRESSED)
def test_compressed_files(tmp_path, suffix):
    path = tmp_path / f"games.pgn{suffix}"
    with xopen(path, "wb", threads=0) as file:
        file.write(GAME.encode() * 50)
    assert len(read_positions(path, 7)) == 50
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(ZooError, match="Cannot read"):
        read_positions(path, 7)


def test_every_game_in_a_zip_or_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "games.zip", "w") as archive:
        for name in ("a.pgn", "more/B.PGN", "__MACOSX/._a.pgn", "cover.jpg"):
            archive.writestr(name, GAME)
    (tmp_path / "pasted.txt").write_text(GAME, encoding="utf-8")
    assert len(read_positions(tmp_path / "games.zip", 7)) == 2
    assert len(read_positions(tmp_path, 7)) == 3


@pytest.mark.parametrize(
    "text",
    [
        "{0}\n{1}",
        "Stimuli, 1/2/2024\n\n1. {0}\n# a comment\n2. {1}\n\n",
        'id;FEN;source\n1;"{0}";https://example.org/a/b/c\n;;\n2;"{1}";\n',
        '{0} bm Qc2; id "one";\n{1} w - - dm 3;\n',
    ],
)
def test_lists_of_positions(read, text):
    assert read(text.format(QUEENS_GAMBIT, ENDING), "list.txt")[0] == [
        QUEENS_GAMBIT.split()[0],
        ENDING,
    ]


def test_an_empty_string_is_not_the_current_folder(pgn_file, monkeypatch):
    monkeypatch.chdir(pgn_file.parent)
    assert read_positions([SICILIAN, ""]) == [chess.Board(SICILIAN)]


def test_a_listed_fen_keeps_its_other_fields(tmp_path):
    (tmp_path / "list.csv").write_text(f"{SICILIAN},7\n")
    assert read_positions(tmp_path / "list.csv") == [chess.Board(SICILIAN)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"8/8/8/8/8/8/8\n{ENDING}", "line 1: Bad FEN: expected 8 rows"),
        (f"8/8/8\n{ENDING}", "line 1: Bad FEN"),
        (f"{ENDING}\n{ENDING}?", "line 2: Bad FEN"),
        (f"{ENDING}\noops", "line 2: There is no FEN"),
        (f"id,fen\n1,\n2,{ENDING}", "line 2: There is no FEN"),
        (f"{ENDING},{ENDING}", "2 positions"),
        (ENDING.encode("utf-16"), "not UTF-8"),
        ("", "no usable game"),
    ],
)
def test_a_bad_list_names_its_fault(read, content, message):
    with pytest.raises(ZooError, match=message):
        read(content, "list.fen")


@given(st.randoms(use_true_random=True))
def test_the_quick_mover_agrees_with_python_chess(rng):
    ours, theirs, earlier = chess.Board(), chess.Board(), ["e4"]
    while theirs.ply() < 150 and (legal := list(theirs.legal_moves)):
        # Half are moves from earlier in the game, most of which are illegal or ambiguous by now.
        san = rng.choice(earlier) if rng.random() < 0.5 else theirs.san(rng.choice(legal))
        earlier.append(san := san.rstrip("+#"))
        try:
            theirs.push_san(san)
        except ValueError:
            with pytest.raises(ValueError):
                moves.play(ours.copy(), san)
        else:
            moves.play(ours, san)
            assert ours.fen(en_passant="fen") == theirs.fen(en_passant="fen")


def test_each_fen_tag_is_a_position(file):
    tags = f'[FEN "{SICILIAN}"]\n[FEN "{ENDING} b - - 0 40"]\n'
    assert len(read_positions(file("a.txt", tags), None)) == 2


def test_the_side_to_move_may_be_a_capital(file):
    [board] = read_positions(file("a.fen", SICILIAN.replace(" b ", " B ")))
    assert board.fen() == SICILIAN
