"""Takes secrets and identity out of sessions, and finds them in pages."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cursor_archive.redact.redactor import Finding, Redactor, without_known

__all__ = ["Finding", "Redactor", "without_known"]


def __getattr__(name: str) -> object:
    # A search needs only the digest of the rules, and loading the finders would double its time.
    if name in __all__:
        return getattr(import_module(f"{__name__}.redactor"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
