"""Writes the part of docs/commands.md that repeats `--help`: `python -m tests.command_reference`."""

from pathlib import Path

import click

from cursor_archive.cli import main

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
MARKER = "<!-- From here on, written by: python -m tests.command_reference -->\n"


def up_to_date_page():
    root = click.Context(main, info_name="cursor-archive", terminal_width=100, **main.context_settings)
    sections = [
        f"\n## {name}\n\n```text\n{click.Context(command, root, name).get_help()}\n```\n"
        for name, command in main.commands.items()
    ]
    return PAGE.read_text(encoding="utf-8").partition(MARKER)[0] + MARKER + "".join(sections)


if __name__ == "__main__":
    PAGE.write_text(up_to_date_page(), encoding="utf-8", newline="\n")
