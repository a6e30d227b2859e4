"""The words that people ask with, whatever the topic."""

import re
from functools import cache
from importlib.resources import files

import yaml

from tools.text.words import words

_VERB_ENDING = re.compile(r"(?<=...)(?:[ai]d[oa]s?|[ai]mos|aron|ieron|aba(?:n|mos)?|ando|iendo|ed|ing)$")


def is_filler(word: str) -> bool:
    """Of a folded word, in any tense."""
    lists = _lists()
    return word in lists["records"] or not lists["asking"].isdisjoint((word, _VERB_ENDING.sub("-", word)))


@cache
def _lists() -> dict[str, frozenset[str]]:
    listed = yaml.load(files(__package__).joinpath("fillers.yaml").read_text("utf-8"), yaml.CSafeLoader)
    asking = (_VERB_ENDING.sub("-", word) for word in words(listed["asking"]))
    return {"records": frozenset(words(listed["records"])), "asking": frozenset(asking)}
