"""Leaves only inline links to the web in a message. An image becomes a link, so a page loads nothing."""

import re
from dataclasses import dataclass

from cursor_archive.pages.markup import code, destination, inline, is_web_address
from cursor_archive.pages.message.source import Edit, Source, unmasked
from cursor_archive.pages.text import one_line, shortened

_LONGEST_SHOWN_TARGET = 200
_UNFIT_FOR_TITLE = re.compile(r"""[&<>"'`\\|()\[\]]""")


@dataclass(slots=True, kw_only=True)
class Link:
    start: int
    end: int
    form: str
    url: str
    title: str
    is_image: bool
    is_nested: bool


def link_edits(source: Source, link: Link, text_end: int) -> list[Edit]:
    """Edits for what stands before and after the link's text, which ends at or after `text_end`."""
    url = unmasked(link.url)
    if link.form in ("Autolink", "Email"):
        written = source.between(link.start, link.end)
        return [Edit(link.start, link.end, written if is_web_address(url) else inline(written))]
    text_start = link.start + (2 if link.is_image else 1)
    text_end = source.data.find(b"]", max(text_start, text_end), link.end)
    if text_end < 0:
        return []
    # The range of `[label][]` leaves out the empty brackets.
    end = link.end + (2 if link.form.startswith("Collapsed") else 0)
    opening, closing = _marks(link, url, source.between(text_start, text_end).strip())
    return [Edit(link.start, text_start, opening), Edit(text_end, end, closing)]


def _marks(link: Link, url: str, text: str) -> tuple[str, str]:
    if link.is_nested:
        return "", "" if text else "image"
    if is_web_address(url):
        return "[", f"{'' if text else inline(url)}]({destination(url)}{_title(link.title)})"
    # A path in the project leads nowhere from the archive, and other schemes can run script.
    if not url or text.strip("`") == url:
        return "", ""
    target = shortened(url, _LONGEST_SHOWN_TARGET).replace("|", "%7C")
    return "", f" ({code(target)})" if text else code(target)


def _title(title: str) -> str:
    title = _UNFIT_FOR_TITLE.sub(lambda found: f"&#{ord(found[0])};", one_line(unmasked(title)))
    return f' "{title}"' if title else ""
