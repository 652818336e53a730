"""The commands that only look: list and show."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from cursor_archive.cli import flags
from cursor_archive.cli.terminal import fail, say, say_all, warn, write_json
from cursor_archive.model.problems import Problems
from cursor_archive.support.errors import ArchiveError

if TYPE_CHECKING:
    from cursor_archive.config.options import Options
    from cursor_archive.export.showing import Showing, Shown

_OF_STORES = ("key", "state", "created", "source", "project", "prompts", "title")
_OF_ARCHIVE = ("key", "created", "author", "source", "project", "prompts", "title")
_FILTERS = ("agents", "projects", "exclude_projects", "ids", "exclude_ids", "since", "until")


@click.command("list", epilog=flags.SOURCE_HELP)
@flags.sources
@flags.archive
@flags.filters
@flags.as_json
@flags.config
def list_(as_json: bool, config: Path | None, **given: object) -> None:
    """List the sessions in the stores or the archive, newest first.

    With --archive and no SOURCE, or on a machine without a store, it lists the archive.

    STATE is new, shared (it is in the archive), grown (it has more since), held, private or removed.
    """
    from cursor_archive.config.setup import setup_for_reading
    from cursor_archive.export.browsing import ONLY_IN_ARCHIVE, list_sessions
    from cursor_archive.export.listing import list_archive

    problems = Problems()
    setup = setup_for_reading(config, given)
    archive = setup.options.archive
    if of_archive := _is_archive_named(setup.options, given) or _has_only_an_archive(setup.options, given):
        options = _filtered_by_flags(setup.options, given)
        sessions, warnings = list_archive(options, problems, setup.typed, () if as_json else _OF_ARCHIVE)
    else:
        sessions, warnings = list_sessions(setup.options, problems, setup.typed)
    for warning in warnings:
        warn(warning)
    if as_json:
        write_json(sessions)
    elif sessions:
        say_all(_table(sessions, _OF_ARCHIVE if of_archive else _OF_STORES))
    else:
        say("No sessions", err=True)
    if problems.notes[ONLY_IN_ARCHIVE] and not (as_json or given["sources"]):
        say(f"The archive has other sessions too: cursor-archive list --archive {archive}", err=True)
    say_all(problems.warning_lines(), err=True)
    if problems.warnings and not sessions:
        fail("no session could be read", 1)


@click.command(epilog=flags.SOURCE_HELP)
@click.argument("wanted", metavar="ID")
@flags.sources
@flags.archive
@click.option(
    "--format",
    "form",
    type=click.Choice(["markdown", "prose", "html"]),
    default="markdown",
    help="The whole page (the default), text to paste into a new chat, or one file to send.",
)
@flags.config
def show(wanted: str, form: str, config: Path | None, **given: object) -> None:
    """Print one session's page, redacted.

    ID is the session's id or key, or enough of its start to tell it from the others.

    A session that is in a store is shown as an export would leave its page, and any other as the archive
    has it. With --archive and no SOURCE, no store is read.
    """
    from cursor_archive.config.setup import setup_for_reading
    from cursor_archive.export.showing import Showing

    options = setup_for_reading(config, given).options
    with TemporaryDirectory(prefix="cursor-archive-") as scratch:
        showing = Showing(options, Path(scratch).resolve())
        if _is_archive_named(options, given):
            shown = showing.from_archive(wanted)
        else:
            shown = showing.from_anywhere(wanted, only_stores=bool(given["sources"]))
        for piece in _written(form, showing, shown):
            click.echo(piece.encode(errors="replace"), nl=False)
    for note in showing.notes:
        warn(note)
    say_all(showing.problems.warning_lines(), err=True)


def _written(form: str, showing: "Showing", shown: "Shown") -> Iterator[str]:
    if form == "html":
        from cursor_archive.site.one_file import one_file

        return one_file(shown, showing.options)
    if shown.kept_back:
        showing.notes.append(f"this session is {shown.kept_back}")
    return showing.prose(shown) if form == "prose" else showing.markdown(shown)


def _is_archive_named(options: "Options", given: dict[str, object]) -> bool:
    """Whether the command is to read the archive and nothing else."""
    if not given["archive"] or given["sources"]:
        return False
    if not Path(options.archive).is_dir():
        raise ArchiveError(f"there is no archive at {options.archive}")
    return True


def _has_only_an_archive(options: "Options", given: dict[str, object]) -> bool:
    from cursor_archive.archive.catalog import markdown_files
    from cursor_archive.sources.discovery import find_stores

    if given["sources"] or not any(markdown_files(Path(options.archive))):
        return False
    if has_none := not any(find_stores(options.sources).values()):
        say(f"Found no store, so this is the archive at {options.archive}", err=True)
    return has_none


def _filtered_by_flags(options: "Options", given: dict[str, object]) -> "Options":
    """The config's filters say what this machine exports, and not what the archive holds."""
    from msgspec.structs import replace

    from cursor_archive.config.options import parse_options

    typed = parse_options({"projects": "all"} | {name: given[name] for name in _FILTERS if given[name]})
    return replace(options, **{name: getattr(typed, name) for name in _FILTERS})


def _table(sessions: list[dict[str, Any]], columns: tuple[str, ...]) -> list[str]:
    def cell(session: dict[str, Any], column: str) -> str:
        text = " ".join(str(session.get(column, "-")).split())
        return text.partition("T")[0] if column == "created" else text

    rows = [
        [name.upper() for name in columns],
        *([cell(one, name) for name in columns] for one in sessions),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
