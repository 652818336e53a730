"""Full-text search of the session pages: the index, and the scripts and templates that read it."""

from pathlib import Path

from cursor_archive.site.search.documents import FOLDER, Document, Part
from cursor_archive.site.search.index import write_index

TEMPLATES = Path(__file__).parent / "templates"

__all__ = ["FOLDER", "TEMPLATES", "Document", "Part", "write_index"]
