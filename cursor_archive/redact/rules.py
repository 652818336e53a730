"""Loads `rules.yml`."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

_VALUE = r"""(?:"(?P<double>[^"\n]{1,500})"|'(?P<single>[^'\n]{1,500})'|(?P<bare>[^\s"'`-][^\s"'`]{0,500}))"""


class Vocabulary(NamedTuple):
    variants: frozenset[str]
    descriptions: frozenset[str]
    absent: frozenset[str]
    code: frozenset[str]
    prose: frozenset[str]
    common: frozenset[str]


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(*(frozenset(_rules()[name].split()) for name in Vocabulary._fields))


@cache
def phrases() -> list[tuple[bytes, re.Pattern[str]]]:
    return [
        (rule["cue"].encode(), re.compile(rule["pattern"].replace("VALUE", _VALUE), re.MULTILINE))
        for rule in _rules()["phrases"]
    ]


@cache
def _rules() -> Any:
    text = Path(__file__).with_name("rules.yml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
