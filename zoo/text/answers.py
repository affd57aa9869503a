"""What a person recalled, as they typed it and as an experiment stored it."""

import contextlib
import json
import re
from collections.abc import Container, Iterator, Mapping
from typing import Any

from zoo import checks, sheets
from zoo.errors import ZooError
from zoo.text import words
from zoo.text.lists import LONGEST_PHRASE

# What stands where there is no answer, or a score in place of one.
_NO_ANSWER = re.compile(
    r"null|none|nil|missing|undefined|na|n_a|nan|true|false|yes|no|y|n|x|blank|empty|nothing|absent"
    r"|skip(ped)?|time(d?_)?out|no_(response|answer|data|recall)|(in)?correct|idk|(i_)?dont_[a-z]+"
)
# PsychoPy writes a line break as a backslash and an n.
_BREAK = re.compile(r"\\+[nrt]|<br\s*/?>")


def said(answer: Any, shown: Container[str]) -> Iterator[str]:
    """An answer's entries, in plain form. Neighbours that make a studied phrase are one entry."""
    text = _text(answer)
    whole = words.item(text)
    if text.strip() and not any(map(str.isalpha, text)) and whole not in shown:
        raise ZooError(f"{answer!r} is not words. Head a column of scores share or studied.")
    if (_NO_ANSWER.fullmatch(whole) and whole not in shown) or sheets.ERROR.fullmatch(text):
        raise ZooError(
            f"Is {answer!r} what was recalled? Remove the row if its answer is missing, or leave "
            "the cell empty if nothing was recalled."
        )
    for part in words.BETWEEN_ITEMS.split(_BREAK.sub("\n", text)):
        found, start = words.split(part), 0
        while start < len(found):
            runs = (found[start : start + size] for size in range(2 * LONGEST_PHRASE, 1, -1))
            run = next((x for x in runs if words.JOINER.join(x) in shown), found[start : start + 1])
            yield words.JOINER.join(run)
            start += len(run)


def _text(answer: Any) -> str:
    """The text in a cell, in its list, or in the values of its JSON."""
    if isinstance(answer, str) and answer.startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            answer = json.loads(answer, strict=False)
    if isinstance(answer, Mapping):
        answer = answer.values()
    if checks.is_flat(answer):
        return "\n".join(_text(part) for part in answer if part is not None)
    return str(answer)
