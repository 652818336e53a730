"""What a session's page loads on demand, in one compressed script: its bulk, its Markdown and its prose.

The bulk and the prose are cut from the Markdown, so in one file they add little to its size.
"""

from collections.abc import Mapping

import msgspec

from cursor_archive.pages.frontmatter import split_page
from cursor_archive.pages.text import clean
from cursor_archive.reading.prose import prose_of, title_in
from cursor_archive.search.packing import packed_script

SUFFIX = ".md.js"


def script_of(page: str, bulk: Mapping[str, str]) -> bytes:
    """`page` is the whole file. The texts of a session's parts are joined with a line break."""
    meta, body = split_page(page)
    title, markdown = ("", body) if meta.get("part") else (title_in(meta), page)
    texts = {"markdown": markdown, "prose": prose_of(title, [clean(body)]), "bulk": bulk}
    return packed_script(msgspec.json.encode(texts))
