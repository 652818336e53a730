"""Session in, Markdown out. Nothing here reads a file, the clock or the locale."""

from cursor_archive.pages.facts import session_facts
from cursor_archive.pages.markup import escape_markdown
from cursor_archive.pages.page import render_entry, render_parts, render_session

__all__ = ["escape_markdown", "render_entry", "render_parts", "render_session", "session_facts"]
