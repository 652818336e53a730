"""Everything that reaches the terminal."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn

import click

_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """Titles and file names are someone's text, and must not steer the terminal."""
    return _CONTROL_CODES.sub(" ", text)


def say(text: str, *, colour: str | None = None, err: bool = False) -> None:
    text = harmless(text)
    click.echo(click.style(text, fg=colour) if colour and not os.environ.get("NO_COLOR") else text, err=err)


def say_all(lines: Iterable[str], *, err: bool = False) -> None:
    for line in lines:
        say(line, err=err)


def warn(message: str) -> None:
    say(f"Warning: {message}", colour="yellow", err=True)


def fail(message: str, status: int) -> NoReturn:
    say(f"Error: {message}", colour="red", err=True)
    sys.exit(status)


def write_json(value: object) -> None:
    """Always as UTF-8, whatever the terminal's code page."""
    click.echo(json.dumps(value, ensure_ascii=False, indent=2).encode(errors="replace"))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the number done and the total. Off a terminal it shows nothing."""
    with ExitStack() as stack:
        bar = None

        def advance(done: int, total: int) -> None:
            nonlocal bar
            bar = bar or stack.enter_context(
                click.progressbar(
                    length=total, label=label, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()
                )
            )
            bar.update(done - bar.pos)

        yield advance
