"""Cuts text into tokens, and names the index keys under which each is found.

assets/words.js does the same to queries and excerpts, and a test holds the two in step.

A token is a word together with the joiner just before it, so `auth.py` is `auth` and then `.py`,
which "auth py" is not. In scripts written without spaces each character is a token, and an empty
token ends each run. A key is the folded word, a tab, and one character for what came before it.
"""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import groupby

JOINERS = "._/\\-:@#$"
NO_JOINER = " "
INSIDE_A_WORD = "^"
LONGEST_WORD = 64

_MOST_HUMPS = 8
# Thai and Lao, Myanmar, Khmer, then kana and Han in their several blocks.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa"
    "\u30fc-\u30ff\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003ffff"
)
_VOICING = "\u3099\u309a\uff9e\uff9f"
# Variation selectors and the keycap belong to the emoji before them, not to the word after.
_NEVER_IN_WORDS = f"[{_UNSPACED}{_VOICING}\ufe00-\ufe0f\u20d0-\u20ff]"
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_PLAIN_LETTERS = str.maketrans(
    {"ß": "ss", "ς": "σ", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
)


def tokens(text: str) -> list[str]:
    return _token_pattern(text.isascii()).findall(text)


def fold(text: str) -> str:
    """The text without case, accents or full-width forms."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text).lower().translate(_PLAIN_LETTERS))


@lru_cache(maxsize=100_000)
def keys(token: str) -> tuple[str, ...]:
    """`.getUserName` is found as `getusername` after a dot, and as `username` and `name` inside a word."""
    word = token.lstrip(JOINERS)
    joiner = token[0].replace("\\", "/") if word != token else NO_JOINER
    humps = [hump.start() for hump in _HUMP.finditer(word, 0, LONGEST_WORD)]
    # More humps than a name has mean Base64, whose tails nobody looks for.
    tails = [_key(word[hump:], INSIDE_A_WORD) for hump in humps] if len(humps) <= _MOST_HUMPS else []
    return (_key(word, joiner), *tails)


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(f"[{_UNSPACED}]", word))


def file_name_key(path: str) -> str:
    """The extra key of a changed file, which tells `auth.py` from `test_auth.py`."""
    return _key("/" + re.split(r"[/\\]", path)[-1], NO_JOINER)


def _key(word: str, before: str) -> str:
    return f"{fold(word)[:LONGEST_WORD]}\t{before}"


@cache
def _token_pattern(ascii_only: bool) -> re.Pattern[str]:
    letter = "[0-9A-Za-z]" if ascii_only else _letter_class()
    word = rf"[{re.escape(JOINERS)}]?+(?:[CcFf](?:\+\+|#(?!{letter}))|{letter}++)"
    if ascii_only:
        return re.compile(word)
    end_of_run = f"(?:(?<=[{_UNSPACED}])|(?<=[{_UNSPACED}][{_VOICING}]))(?![{_UNSPACED}])"
    return re.compile(f"[{_UNSPACED}][{_VOICING}]?|{end_of_run}|{word}")


def _letter_class() -> str:
    # `\w` leaves out combining marks, and so would cut Hindi and decomposed accents apart.
    letters = "".join(char for char in map(chr, range(0x10000)) if unicodedata.category(char)[0] in "LNM")
    # As ranges, it compiles in a tenth of the time.
    steps = groupby(enumerate(re.sub(_NEVER_IN_WORDS, "", letters)), lambda pair: ord(pair[1]) - pair[0])
    runs = (list(run) for _, run in steps)
    return f"[{''.join(f'{run[0][1]}-{run[-1][1]}' for run in runs)}]"
