"""Makes plain text fit for a page: no control codes, and cuts that spare redaction markers."""

import re

MARKER = r"\[redacted: [\w-]{1,60}\]"

_MARKER = re.compile(MARKER)
_LONGEST_MARKER = 72
_ANSI = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]"  # colours and cursor moves
    r"|\x1b[\]PX^_][^\x07\x1b\n]*+(?:\x07|\x1b\\)"  # window titles, links, shell integration
    r"|\x1b[ -/]*+[0-~]"
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_UNCLEAN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_UNCLEAN_STARTS = bytes([*range(9), *range(11, 32), 0x7F, 0xC2, 0xED])
_AS_NUL = bytes.maketrans(_UNCLEAN_STARTS, bytes(len(_UNCLEAN_STARTS)))


def clean(text: str) -> str:
    """The text with LF line ends, and without ANSI codes, control codes or lone surrogates."""
    # Looking at the bytes first halves the time.
    if 0 not in text.encode(errors="surrogatepass").translate(_AS_NUL) or not _UNCLEAN.search(text):
        return text
    text = _ANSI.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return _SURROGATE.sub("\ufffd", _CONTROL.sub("", text))


def as_terminal_shows(output: str) -> str:
    """Keep only the last state of each line that carriage returns redrew, such as a progress bar."""
    if "\r" in output:
        output = "\n".join(map(_last_state, _ANSI.sub("", output).split("\n")))
    return clean(output)


def _last_state(line: str) -> str:
    return next((state for state in reversed(line.split("\r")) if state.strip()), "")


def one_line(text: str) -> str:
    """The text with a space in place of each line break. Other spacing may matter, as in a pattern."""
    if text.isprintable():
        return text
    return " ".join(filter(None, map(str.strip, clean(text).splitlines())))


def head(text: str, length: int) -> str:
    """The first `length` characters, or fewer if the cut would split a marker."""
    marker = _marker_across(text, length)
    return text[: marker.start() if marker else length]


def tail(text: str, length: int) -> str:
    """The last `length` characters, or fewer if the cut would split a marker."""
    start = max(0, len(text) - length)
    marker = _marker_across(text, start)
    return text[marker.end() if marker else start :]


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else head(text, length) + "..."


def _marker_across(text: str, position: int) -> re.Match[str] | None:
    nearby = _MARKER.finditer(text, max(0, position - _LONGEST_MARKER), position + _LONGEST_MARKER)
    return next((marker for marker in nearby if marker.start() < position < marker.end()), None)
