"""Where a value that is written in a text ends."""

import re

QUOTED = re.compile(
    r"""(?:[rbuf@LN]|\*\*)?(?P<quote>\"\"\"|'''|["'`])(?P<value>(?:\\.|''(?=\w)|(?!(?P=quote))[^\\\n\x01])++)(?:(?P=quote)|$)""",
    re.MULTILINE,
)

_NOT_IN_A_VALUE = r"\s\x01\u2018-\u201d\u2026\u3000-\u9fff\uff00-\uffef"
_WORD = re.compile(rf"(?:(?!\\[nrt\"])[^{_NOT_IN_A_VALUE}])*+")
_DELIMITER = re.compile(r"""["'`](?![A-Za-z0-9])|</|<br|&(?:amp;)?[\w.-]+=|;[\w ]+=|,[\w-]+[=:]|\*\*$|\|$""")
_PUNCTUATION = ".,;:"
_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}


def bare_end(text: str, start: int, *, is_whole_line: bool = False) -> int:
    """The end of an unquoted value, less what belongs to the sentence or the code around it."""
    found = _WORD.match(text, start)
    value = found[0] if found else ""
    if not is_whole_line or value.endswith(('"', "'", "`", ",")):
        value = _DELIMITER.split(value, maxsplit=1)[0]
    for _ in range(8):
        last = value[-1:]
        if last and (last in _PUNCTUATION or (last in _BRACKETS and _BRACKETS[last] not in value)):
            value = value[:-1]
    return start + len(value)
