"""Takes the long bodies of folded blocks out of a page. bulk.js brings one back when its block is opened."""

import re

from cursor_archive.support.hashing import fingerprint

_SHORT = 400
"""A body stays in the page if its HTML is no longer than this."""
_SHORT_ERROR = 4000
# The HTML is the parser's own spelling: no text holds a `<`, and no attribute's value a quote.
_ATTRIBUTES = r'(?: [\w-]++="[^"]*+")*+'
_FOLD = re.compile(
    rf'(?P<tag><details class="(?:tool|thinking|injected|notice)"{_ATTRIBUTES})'
    r"(?P<summary>>\s*+<summary>[^<]*+</summary>)"
    rf"(?P<body>(?:[^<]++|<(?!/?details)/?\w++{_ATTRIBUTES}>)*+)</details>"
)
_ALWAYS_READ = re.compile(r' data-(?:said=|kind="(?:edit|delete)")')
_TIED_TO_THE_PAGE = re.compile(r"<(?:div|a) (?:[^<>]* )?(?:id|data-(?:page|child|image))=")
"""Links lead to an anchor, and a reference is resolved as the page is written."""


def without_bulk(html: str) -> tuple[str, dict[str, str]]:
    """The page, and the bodies by their hashes, so that the file of another build never gives a wrong one."""
    bulk = {}

    def emptied(fold: re.Match[str]) -> str:
        tag, summary, body = fold.groups()
        is_short = len(body) <= (_SHORT_ERROR if ' data-status="error"' in tag else _SHORT)
        if is_short or _ALWAYS_READ.search(tag) or _TIED_TO_THE_PAGE.search(body):
            return fold[0]
        bulk[name := fingerprint([body.encode()])[:10]] = body
        return f'{tag} data-bulk="{name}"{summary}</details>'

    return _FOLD.sub(emptied, html), bulk
