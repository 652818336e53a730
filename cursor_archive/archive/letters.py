"""Reduces a text to its letters and digits, "letters" for short, which no Markdown formatter changes."""

import re
import zlib
from functools import lru_cache
from typing import NamedTuple

# Formatters also number lists anew, respell `&lt;`, and put colours such as `#E2F0FF` in lower case.
LIST_NUMBER = r"\n[ >]*+\d{1,9}+[.)](?= )"
ENTITY = r"&(?:lt|gt|amp|quot|#\d{1,7}+);"

_LIST_NUMBER, _ENTITY = re.compile(LIST_NUMBER.encode()), re.compile(ENTITY.encode())
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][\x80-\xff]*")  # With `+`, the search is less than half as fast.
_LOWER = bytes(range(256)).lower()
_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_SIGNS_WITHIN_LINES = _SIGNS.replace(b"\n", b"")


class Checksum(NamedTuple):
    """Recognises a block by its letters. The CRC has only 20 bits, so it cannot give away a deleted word."""

    size: int
    crc: int

    @classmethod
    def of(cls, its_letters: bytes) -> "Checksum":
        return cls(len(its_letters), zlib.crc32(its_letters) & 0xFFFFF)


def letters(text: str) -> bytes:
    """The text's letters and digits as UTF-8, with A to Z in lower case."""
    return _without(_SIGNS, text)


def letters_by_line(text: str) -> list[bytes]:
    return _without(_SIGNS_WITHIN_LINES, text).split(b"\n")[1:]


def _without(signs: bytes, text: str) -> bytes:
    # Every block passes here. A pattern on the text in place of bytes makes an export a tenth slower.
    data = _LIST_NUMBER.sub(b"\n", b"\n" + text.encode(errors="replace"))
    data = (_ENTITY.sub(b"", data) if b"&" in data else data).translate(_LOWER, signs)
    return data if data.isascii() else _BEYOND_ASCII.sub(lambda run: _only_letters(run[0]), data)


@lru_cache(maxsize=256)  # Most are the signs of summaries.
def _only_letters(run: bytes) -> bytes:
    return "".join(filter(str.isalnum, run.decode())).encode()
