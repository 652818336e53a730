"""Markdown to HTML. Fences and greps' rows are set aside: they are most of a page, and are only text."""

import re
from typing import NamedTuple

import pyromark

from cursor_archive.pages.message import with_lone_tildes_escaped
from cursor_archive.support.hashing import fingerprint

_EXTENSIONS = (
    pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TASKLISTS
)

# CommonMark sees no bold in `**注意：**文本`, as no space follows the punctuation. A noncharacter on the
# inner side of the stars counts as a letter while the text is parsed.
_AS_A_LETTER = "\ufdd0"
_CJK = re.compile("[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef]")
_BOLD = re.compile(r"\*\*([^\s*](?:[^*\n]{0,1000}[^\s*\\])?)\*\*")
_ENDS_A_WORD = re.compile(r"</t[dh]>|<br\b")
# These hold two thirds of a real page's elements. Any other tag, or an address to link, keeps a row out.
_GREP_ROW = (
    r"<tr><td><code>[^<]*+</code></td><td>(?:<code>[^<]*+</code>|<em>(?:[^<:]++|:(?!//))*+</em>)?</td>"
    r"<td>L\d++</td></tr>\n"
)
_GREP_ROWS = re.compile(f"{_GREP_ROW}(?:{_GREP_ROW})*+")


class Fence(NamedTuple):
    language: str
    code: str


def to_html(markdown: str) -> tuple[str, dict[str, Fence], dict[str, str]]:
    """Unsanitised HTML, and what each `<pre data-fence="N">` and `<tr data-rows="N">` in it stands for."""
    fences: dict[str, Fence] = {}
    rows: dict[str, str] = {}
    page = fingerprint([markdown.encode(errors="replace")])[:8]  # So that no page can spell an N of its own.

    def set_aside(language: str | None, code: str) -> str:
        fences[number := f"{page}-{len(fences)}"] = Fence(language or "", code.replace(_AS_A_LETTER, ""))
        return f'<pre data-fence="{number}"></pre>\n'

    def set_rows_aside(found: re.Match[str]) -> str:
        rows[number := f"{page}-{len(rows)}"] = found[0]
        return f'<tr data-rows="{number}"></tr>'

    html = pyromark.html(_BOLD.sub(_bold_beside_cjk, markdown), options=_EXTENSIONS, highlight=set_aside)
    if "<del>" in html and (escaped := with_lone_tildes_escaped(markdown)) != markdown:
        return to_html(escaped)  # An earlier release did not escape them.
    return with_words_apart(_GREP_ROWS.sub(set_rows_aside, html.replace(_AS_A_LETTER, ""))), fences, rows


def with_words_apart(html: str) -> str:
    """Without a space, the text of two cells would read as one word."""
    return _ENDS_A_WORD.sub(r" \g<0>", html)


def _bold_beside_cjk(match: re.Match[str]) -> str:
    with_neighbours = match.string[max(0, match.start() - 1) : match.end() + 1]
    return f"**{_AS_A_LETTER}{match[1]}{_AS_A_LETTER}**" if _CJK.search(with_neighbours) else match[0]
