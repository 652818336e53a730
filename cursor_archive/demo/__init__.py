"""Invented sessions, written as Cursor and Roo Code store them, for the real pipeline to run on."""

from pathlib import Path

from cursor_archive.demo.cursor_store import write_user_folder
from cursor_archive.demo.roo_store import write_tasks_folder
from cursor_archive.demo.story import load_stories

__all__ = ["write_demo_stores"]


def write_demo_stores(folder: Path) -> list[Path]:
    """Write the same stores every time, and return them as sources to export."""
    stories = load_stories()
    user, tasks = folder / "Cursor" / "User", folder / "Roo" / "tasks"
    write_user_folder(user, [story for story in stories if story.store.startswith("cursor")])
    write_tasks_folder(tasks, [story for story in stories if story.store == "roo"])
    return [user, tasks]
