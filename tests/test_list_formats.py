"""Word lists as people and spreadsheets save them: read in the one right way, or refused."""

import pandas as pd
import pytest

from zoo import ZooError
from zoo.text import WordList, read_lists

ARMY, SLEEP = ("navy", "united_states", "rifle"), ("bed", "rest", "nap")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "navy\nunited states\nrifle\n"),
        ("a.txt", "\ufeff# mine\r\n\r\n1. Navy\r\n\r\n2. United States\r\n\r\n3.Rifle"),
        ("a.txt", "navy united_states rifle # from a paper"),
        ("a.txt", "1\tnavy\n2\tunited states\n3\trifle"),
        ("a.txt", "navy,\nunited states,\nrifle"),
        ("a.txt", "navy/united states/rifle"),
        ("a.txt", "navy\tunited states\trifle"),
        ("a.txt", "List 1:\nnavy\nunited states\nrifle"),
        ("a.txt", "List A: navy, united states, rifle"),
        ("a.csv", "word1,word2,word3,word4\nnavy,united states,rifle,NA"),
        ("a.csv", "navy, united states, rifle"),
        ("a.csv", "navy\nunited states\nrifle"),
        ("a.csv", '"navy";\n"united states";\n"rifle";'),
        ("a.csv", "List 1\n1,navy\n2,united states\n3,rifle"),
        ("a.csv", "List 1,navy united_states rifle"),
        ("a.csv", "1,navy\n2,united states\n3,rifle"),
        ("a.csv", "Word\nnavy\n\nunited states\nrifle"),
        ("a.csv", "Session 3\n\nposition;WORD\n1;navy\n;\n2;united states\n3;rifle"),
        ("a.csv", "Session 3\n\nword\nnavy\nunited states\nrifle"),
        ("a.csv", "Words\n\nword,letters\nnavy,4\nunited states,12\nrifle,5"),
        ("a.csv", "sep=;\nposition;word\n1;navy\n2;united states\n3;rifle"),
        ("a.csv", "sep=,\nword\nnavy\nunited states\nrifle"),
        ("a.csv", "words\nnavy\nunited states\nrifle"),
        ("a.csv", "words\nnavy, united states, rifle"),
        ("a.csv", "item,word\n1,navy\n2,united states\n3,rifle"),
        ("a.csv", '"","word"\n"1","navy"\n"2","united states"\n"3","rifle"'),
        ("a.csv", "list,word\n1,navy\n1,united states\nlist,word\n1,rifle\n1,"),
        ("a.xlsx", [["navy"], ["united states"], ["rifle"]]),
        ("a.xlsx", [["navy, united states, rifle"]]),
        (
            "a.xlsx",
            [
                ["My list"],
                [],
                [None, "Word", None, "a note"],
                [None, "navy"],
                [None, "united states"],
                [None, "rifle"],
            ],
        ),
    ],
)
def test_one_list(file, name, content):
    assert read_lists(file(name, content)) == [WordList(ARMY)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "army: navy, united states, rifle\n\nsleep: bed rest nap"),
        ("a.txt", "army: navy, united states, rifle,\nsleep: bed, rest, nap,"),
        ("a.txt", "army: navy,united states,rifle\nsleep: bed,rest,nap"),
        ("a.txt", "army:\tnavy\tunited states\trifle\nsleep:\tbed\trest\tnap"),
        ("a.csv", 'Lure,Words\narmy,"navy, united states, rifle"\nsleep,bed rest nap'),
        ("a.csv", '#,lure,words\n1,army,"navy\nunited states\nrifle" \n2,sleep,bed rest nap'),
        ("a.csv", "rating,lure,words\n#N/A,army,navy united_states rifle\n#3,sleep,bed rest nap"),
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
        (
            "a.xlsx",
            [
                ["Lure", "Words"],
                ["army", "navy\nunited states\nrifle"],
                [],
                ["sleep", "bed rest nap"],
            ],
        ),
    ],
)
def test_lists_with_lures(file, name, content):
    assert read_lists(file(name, content)) == [WordList(ARMY, "army"), WordList(SLEEP, "sleep")]


@pytest.mark.parametrize(
    ("name", "content", "reading"),
    [
        ("a.txt", "navy, united states, rifle\nbed, rest, nap", {}),
        ("a.txt", "List 1\nnavy\nunited states\nrifle\n\nList 2\nbed\nrest\nnap", {}),
        ("a.txt", "list_1\nnavy, united states, rifle\nLIST #2\nbed rest nap", {}),
        ("a.txt", "List 1\tList 2\nnavy\tbed\nunited states\trest\nrifle\tnap", {}),
        ("a.csv", "List 1,navy,united states,rifle\nList 2,bed,rest,nap", {}),
        ("a.csv", "List 1,navy united_states rifle\nList 2,bed rest nap", {}),
        ("a.txt", "List 1, navy, united states, rifle\nList 2, bed, rest, nap", {}),
        ("a.txt", "navy\tbed\nunited states\trest\nrifle\tnap", {"layout": "columns"}),
        (
            "a.txt",
            "navy           bed\nunited states  rest\nrifle          nap",
            {"layout": "columns"},
        ),
        ("a.csv", "navy;bed\nunited states;rest\nrifle;nap\nNA;", {"layout": "columns"}),
        ("a.csv", "navy,united states,rifle\nbed,rest,nap", {"layout": "rows"}),
        (
            "a.csv",
            "War,Night\nnavy,bed\nunited states,rest\nrifle,nap",
            {"layout": "named-columns"},
        ),
        (
            "a.txt",
            "1. navy\n2. united states\n3. rifle\n1. bed\n2. rest\n3. nap",
            {"layout": "blocks"},
        ),
        ("a.csv", "word\nnavy\nunited states\nrifle\n\nbed\nrest\nnap", {"layout": "blocks"}),
        ("a.txt", "navy united_states  rifle\nbed rest nap", {}),
        ("a.txt", "1.\tnavy united_states rifle\n2.\tbed rest nap", {}),
        (
            "a.txt",
            "List One (war)\n1 navy\n2 united states\n3 rifle\nList Two\n1 bed\n2 rest\n3 nap",
            {},
        ),
        (
            "a.csv",
            '"","list1","list2"\n"1","navy","bed"\n"2","united states","rest"\n"3","rifle","nap"',
            {},
        ),
        (
            "a.csv",
            "Position,War,Night\n1,navy,bed\n2,united states,rest\n3,rifle,nap",
            {"layout": "named-columns"},
        ),
        ("a.csv", "list,words\n1,navy united_states rifle\n1,bed rest nap", {}),
        ("a.txt", "navy\nunited states\nrifle\n\nbed\nrest\nnap", {"layout": "blocks"}),
        (
            "a.csv",
            "a,b,c\nnavy,united states,rifle\nbed,rest,nap",
            {"columns": {"words": ["a", "b", "c"]}},
        ),
        ("a.csv", "cue,word\nx,navy united_states rifle\ny,bed rest nap", {}),
        (
            "a.csv",
            "cue,stim\nx,navy\nx,united states\nx,rifle\ny,bed\ny,rest\ny,nap",
            {"columns": {"words": "STIM", "list": "cue"}},
        ),
        (
            "a.xlsx",
            {
                "notes": [["see b"]],
                "b": [["navy", "bed"], ["united states", "rest"], ["rifle", "nap"]],
            },
            {"sheet": "B", "layout": "columns"},
        ),
    ],
)
def test_two_lists(file, name, content, reading):
    assert read_lists(file(name, content), **reading) == [WordList(ARMY), WordList(SLEEP)]
    if reading:
        with pytest.raises(ZooError, match="layout=|columns=|sheet="):
            read_lists(file(name, content))


def test_lures_at_the_heads_of_columns(file):
    path = file("a.csv", "army,sleep\nnavy,bed\nunited states,rest\nrifle,nap")
    assert read_lists(path, layout="lure-columns") == [
        WordList(ARMY, "army"),
        WordList(SLEEP, "sleep"),
    ]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    "studied",
    [
        ["letter", "mail", "item", "stamp", "envelope"],
        ["letter", "note", "word", "list", "lure", "page"],
        ["ice cream", "hot dog", "bed"],
        ["sodium", "NA", "null", "None", "TRUE", "nan", "NA"],
    ],
)
def test_words_that_look_like_something_else(file, name, studied):
    forms = ["\n".join(studied), "\n\n".join(studied), ", ".join(studied)]
    for content in [[[word] for word in studied]] if name == "a.xlsx" else forms:
        assert read_lists(file(name, content)) == [WordList(studied)]
    rows = "".join(f"\n1,{word}" for word in studied)
    assert read_lists(file("b.csv", f"list,word{rows}")) == [WordList(studied)]


PSIFR = "subject,list,position,trial_type,item\n" + "".join(
    f"{who},1,1,study,bed\n{who},1,2,study,nap\n{who},1,1,recall,sleep\n" for who in (1, 2)
)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "army,sleep\nnavy,bed\nrifle,nap", "not clear which cells"),
        ("a.txt", "army,sleep\nnavy,bed\nrifle,nap", "not clear which cells"),
        ("a.txt", "sleep\tbed rest awake\ncold\thot snow warm", "not clear which cells"),
        ("a.csv", "letter,mail,item\nbed,rest,nap", "'item' a heading, or a word"),
        ("a.csv", "bed,rest,nap\nletter,word,page\nhot,cold,snow", "not clear which cells"),
        ("a.csv", "item\nletter\nmail", "'item' a heading, or a word"),
        ("a.txt", "Words\nbed\nrest", "'words' a heading, or a word"),
        ("a.csv", "Sleep\nword\nbed\nrest", "'word' a heading, or a word"),
        ("a.csv", "lure\nsleep\ncold", "'lure' a heading, or a word"),
        ("a.csv", "list,lure,word,strength", "no words"),
        ("a.csv", "1,bed\n1,rest\n2,note\n2,piano", "repeats the number 1"),
        ("a.csv", "x\nbed\nrest", "'x' a heading"),
        ("a.csv", ",x\n0,bed\n1,rest", "not clear which cells"),
        ("a.txt", '"x"\n"1" "bed"\n"2" "rest"', "line 2"),
        ("a.txt", "sleep = bed rest awake\nmusic = note piano sound", "more than words"),
        ("a.txt", "sleep - bed rest awake\nmusic - note piano sound", "more than words"),
        ("a.txt", "sleep: bed rest nap\ndream wake snooze\ncold: hot snow ice", "line 2.*new list"),
        ("a.txt", "bed, rest, nap,\ndream, wake, snooze", "line 2.*new list"),
        ("a.txt", "# Sleep list\nbed\nrest\nMusic list\nnote\npiano", "line 4.*title"),
        ("a.csv", "word,condition\nbed,studied\nrest,studied\nsleep,related", "condition=VALUE"),
        ("a.csv", "word,set\nbed,a\nnote,b\nrest,a\npiano,b\nnap,a", "column 'set' divide"),
        ("a.csv", 'list,word\n1,bed\n1,"nap, rest"', "line 3"),
        ("a.csv", "lure,words\nsleep,bed,rest,nap", "line 2 has more cells"),
        ("a.csv", "lure,words,,\nsleep,bed,rest,nap", "line 2 has more cells"),
        ("a.csv", "item,word\ncat,bed", "item or word.*--column words=item"),
        ("a.txt", "navy\nrifle\n\nbed\nnap", "gap after line 2"),
        ("a.txt", "ice cream\nhot dog", "each line a list, or"),
        ("a.txt", "The words for the first day\nbed\nrest\nnap", "line 1"),
        ("a.txt", "Sleep list\nbed\nrest\nnap", "line 1.*title"),
        ("a.txt", "Sleep\n1. bed\n2. rest\n3. nap", "line 1.*title"),
        ("a.csv", "Sleep\n1,bed\n2,rest\n3,nap", "line 1.*title"),
        ("a.txt", "My lists\nhot\nmail\nice cream", "line 1.*title"),
        ("a.txt", "My lists\nList 1|bed rest nap", "line 1.*title"),
        ("a.csv", "List 1,bed\nList 1,rest\nList 2,hot\nList 2,snow", "not clear which cells"),
        ("a.txt", "DRM lists\nbed rest nap wake\nhot cold snow ice", "line 1.*title"),
        ("a.txt", "bed\nrest\nBlock B\nhot\ncold", "line 3.*title"),
        ("a.txt", "bed\nrest\nTotal 2", "line 3"),
        ("a.txt", "bed\n#N/A\nrest", "line 2"),
        ("a.txt", "café".encode("latin-1"), "not UTF-8"),
        ("a.txt", "\n", "no words"),
        ("a.md", "bed", "extension"),
        ("a.xls", "bed", "Save it as .xlsx"),
        ("a.csv", "theme,word\na,bed\na,rest\nb,hot\nb,snow", "column 'theme' divide"),
        ("a.csv", "theme,word\na,bed\nb,hot\na,rest\nb,snow", "column 'theme' divide"),
        ("a.csv", "position,word\n1,bed\n2,rest\n3,nap\n1,hot\n2,snow", "column 'position' divide"),
        ("a.csv", "list,word,type\n1,bed,old\n1,sleep,lure", "--where type=VALUE"),
        ("a.csv", "list,word,x\n1,bed,a\n1,rest,a\n1,sleep,critical", "--where x=VALUE"),
        ("a.csv", "list,word,shown\n1,bed,1\n1,rest,1\n1,sleep,0", "--where shown=VALUE"),
        ("a.csv", "word,lure\nbed,0\nrest,0\nsleep,1", "--where lure=VALUE"),
        ("a.csv", PSIFR, "column 'subject' divide|trial_type=VALUE"),
        ("a.csv", "list,word\n,bed\n1,rest\n1,nap", "line 2: which list"),
        ("a.csv", "list,word\n1,bed\n1,rest\n,hot\n2,snow", "line 4: which list"),
        ("a.csv", "lure,word\nsleep,bed\nsleep,rest\n,table\n,chair", "line 4: which list"),
        ("a.csv", "My lists\nList 1,List 2\nbed,hot\nnap,snow", "title with #"),
        ("a.csv", "list,lure,word\n1,sleep,bed\n1,cold,hot", "two lures"),
        ("a.txt", "bed 0.63\nrest 0.47", "more than words|each line a list"),
        ("a.txt", "sleep - bed, rest, awake", "more than words"),
        ("a.txt", "sleep: bed\nrest\nawake", "line 1"),
        ("a.csv", 'lure,words\nsleep,"bed rest\ncold,hot snow', "line 2 has a quote"),
        ("a.csv", 'lure,words\nsleep,"bed\ncold,hot\nsweet,"sugar', "line 2 has a quote"),
        ("a.csv", 'lure,words\nsleep,"bed\ncold,hot\nsweet,sugar"', "line 2 has a quote"),
        ("a.csv", 'lure,words\nsleep,"bed\nnap"\ncold,"hot" snow', "line 4 has a quote"),
    ],
)
def test_an_unclear_file_is_refused(file, name, content, message):
    with pytest.raises(ZooError, match=message):
        read_lists(file(name, content))


def test_the_studied_rows_of_an_export(file, shipped):
    reading = {"where": {"trial_type": "study"}, "columns": {"list": ["subject", "list"]}}
    assert read_lists(file("a.csv", PSIFR), **reading) == [WordList(("bed", "nap"))] * 2
    table = shipped("text").simulate(pd.read_csv(file("a.csv", PSIFR)), **reading)
    assert table[["input_subject", "stimulus"]].to_numpy().tolist() == [
        [1, "bed nap"],
        [2, "bed nap"],
    ]
    path = file("b.csv", "word,type\nbed,noun\nnap,verb\nrest,noun")
    assert read_lists(path, columns={"type": None}) == [WordList(("bed", "nap", "rest"))]


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("list,word\n1,bed\n1,nap\n2,hot\n3,cat", {"list": [1, 2]}),
        ("list,word\n1,bed\n,nap\n3,cat\n,dog\n2,hot", {"list": [1, 2]}),
        (
            "list,word,type\n1,sleep,lure\n,bed,old\n,nap,old\n2,cold,lure\n,hot,old",
            {"type": "Old"},
        ),
        ("list,word,type\n1,sleep,lure\n,bed,\n,nap,\n2,cold,lure\n,hot,", {"type": ""}),
        ("list,word,phase\n,ready,intro\n1,bed,a\n1,nap,a\n2,hot,a", {"phase": "a"}),
        ("list,day,word\n1,a,bed\n,,nap\n2,a,hot\n3,b,cat\n,,dog", {"day": "a"}),
    ],
)
def test_a_filter_keeps_each_list_apart(file, text, where):
    expected = [WordList(("bed", "nap")), WordList(("hot",))]
    assert read_lists(file("a.csv", text), where=where) == expected


def test_merged_cells_within_merged_cells(file):
    text = "who,list,word\na,1,bed\n,,nap\n,2,hot\n,,ice\nb,1,bed\n,,nap\n,2,cat\n,,dog"
    found = read_lists(file("a.csv", text), columns={"list": ["who", "list"]})
    assert [" ".join(each) for each in found] == ["bed nap", "hot ice", "bed nap", "cat dog"]


def test_a_dataframe_with_a_list_to_a_column(shipped):
    frame = pd.DataFrame({"List 1": ["bed", "nap"], "List 2": ["hot", None]})
    assert shipped("text").simulate(frame)["stimulus"].tolist() == ["bed nap", "hot"]
    table = shipped("text").simulate(
        frame.set_axis(["sleep", "cold"], axis=1), layout="lure-columns"
    )
    assert table["lure"].tolist() == ["sleep", "cold"]


def test_a_dataframe_says_which_rows_it_left_out(shipped, caplog):
    frame = pd.DataFrame({"List 1": ["bed", "nap", "rest"], "List 2": ["hot", "snow", "ice"]})
    table = shipped("text").simulate(frame, where={"List 1": ["bed", "nap"]})
    assert table["stimulus"].tolist() == ["bed nap", "hot snow"]
    assert "Left out: 1 row that where= excludes." in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("a.txt", "SLEEP\nbed\nrest\nMUSIC\nnote\npiano\n", "is 'SLEEP' a title"),
        ("a.txt", "Sleep:\nbed\nrest\nMusic:\nnote\npiano\n", "is 'Sleep:' a title"),
        ("a.csv", "target,word\nsleep,bed\nsleep,rest\nmusic,note\nmusic,band\n", "lure=target"),
    ],
)
def test_lures_in_other_places_are_asked_about(file, name, text, advice):
    with pytest.raises(ZooError, match=advice):
        read_lists(file(name, text))
