"""Corpora, as people save them."""

import gzip
import json

import pytest

from zoo import ZooError
from zoo.text import formats

SLEEP = ("bed", "rest", "nap")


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
