"""Word lists and corpora, as people save them."""

import gzip
import json

import pytest

from zoo import ZooError
from zoo.text import WordList, formats, read_lists

ARMY, SLEEP = ("navy", "united_states", "rifle"), ("bed", "rest", "nap")


@pytest.fixture
def read(tmp_path):
    def run(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_lists(tmp_path / name)

    return run


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "navy\nunited states\nrifle\n"),
        ("a.txt", "\ufeff# mine\r\n\r\n1. Navy\r\n\r\n2. United States\r\n\r\n3. Rifle"),
        ("a.txt", "navy united_states rifle # from a paper"),
        ("a.txt", "1\tnavy\n2\tunited states\n3\trifle"),
        ("a.csv", "word1,word2,word3,word4\nnavy,united states,rifle,NA"),
        ("a.csv", "navy, united states, rifle"),
        ("a.csv", "navy\nunited states\nrifle"),
        ("a.csv", "Word\nnavy\n\nunited states\nrifle"),
        ("a.csv", "Session 3\n\nposition;WORD\n1;navy\n;\n2;united states\n3;rifle"),
        ("a.csv", "words\nnavy\nunited states\nrifle"),
    ],
)
def test_one_list(read, name, text):
    assert read(name, text) == [WordList(ARMY)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "army: navy, united states, rifle\n\nsleep: bed rest nap"),
        ("a.csv", 'Lure,Words\narmy,"navy, united states, rifle"\nsleep,bed rest nap'),
        (
            "a.tsv",
            "critical lure\tword 1\tword 2\tword 3\tword 4\narmy\tnavy\tunited states\trifle\nsleep\tbed\trest\tnap\t",
        ),
        (
            "a.csv",
            "lure;word\narmy;navy\nsleep;bed\narmy;united states\narmy;rifle\nsleep;rest\nsleep;nap",
        ),
        (
            "a.txt",
            "list,lure,word\n1,army,navy\n,,united states\n,,rifle\n2,sleep,bed\n,,rest\n,,nap",
        ),
    ],
)
def test_lists_with_lures(read, name, text):
    assert read(name, text) == [WordList(ARMY, "army"), WordList(SLEEP, "sleep")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "army,sleep\nnavy,bed\nrifle,nap", "not clear which cells"),
        ("a.csv", "lure,words\nsleep,bed,rest,nap", "line 2 has more cells"),
        ("a.csv", "item,word\n1,bed", "item or word"),
        ("a.txt", "navy\nrifle\n\nbed\nnap", "gap after line 2"),
        ("a.txt", "The words for the first day\nbed\nrest\nnap", "line 1"),
        ("a.txt", "café".encode("latin-1"), "not UTF-8"),
        ("a.txt", "\n", "no words"),
        ("a.csv", "theme,word\na,bed\na,rest\nb,hot\nb,snow", "column 'theme' divide"),
        ("a.csv", "list,word,type\n1,bed,old\n1,sleep,lure", "marks a row as a lure"),
        ("a.csv", "list,lure,word\n1,sleep,bed\n1,cold,hot", "two lures"),
        ("a.txt", "bed 0.63\nrest 0.47", "more than words"),
        ("a.txt", "sleep\tbed rest awake\ncold\thot snow warm", "more than words"),
        ("a.txt", "sleep - bed, rest, awake", "more than words"),
        ("a.txt", "sleep: bed\nrest\nawake", "line 1"),
    ],
)
def test_an_unclear_file_is_refused(read, name, text, message):
    with pytest.raises(ZooError, match=message):
        read(name, text)


def test_a_word_column_of_phrases_is_one_list(read):
    assert read("a.csv", "list,word\n1,ice cream\n1,new york") == [
        WordList(("ice_cream", "new_york"))
    ]


def test_a_folder_of_documents(tmp_path):
    (tmp_path / "a.txt").write_text("one\n\ntwo")
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(b'{"Text": "three"}\n\n"four"\n'))
    (tmp_path / "c.png").write_bytes(b"\0")
    mixed = [tmp_path, "five six", ["seven", "eight"], str(tmp_path / "a.txt")]
    assert list(formats.documents(mixed)) == [
        "one two",
        "three",
        "four",
        "five six",
        "seven eight",
        "one two",
    ]


@pytest.mark.parametrize(
    ("line", "message"), [("{", "line 2: not JSON"), (json.dumps({"body": "x"}), "line 2: no text")]
)
def test_bad_json_lines(tmp_path, line, message):
    (tmp_path / "a.jsonl").write_text(f'"fine"\n{line}')
    with pytest.raises(ZooError, match=message):
        list(formats.documents(tmp_path / "a.jsonl"))


def test_feat(tmp_path):
    (tmp_path / "a.feat").write_text("7 1:2 3:1\n\n2:5\n")
    with pytest.raises(ZooError, match="named vocab"):
        formats.feat(tmp_path / "a.feat")
    (tmp_path / "vocab.new").write_text("bed 2\nrest 5\nnap 1\n")
    assert formats.feat(tmp_path / "a.feat") == (list(SLEEP), [{0: 2, 2: 1}, {1: 5}])
    (tmp_path / "a.feat").write_text("7 0:2")
    with pytest.raises(ZooError, match="line 1.*from 1 to 3"):
        formats.feat(tmp_path / "a.feat")
