"""The commands that export: build, export and serve."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cursor_archive.cli import flags
from cursor_archive.cli.preparing import mention_old_archive, prepare, require_archive
from cursor_archive.cli.terminal import fail, progress_bar, say, say_all, warn, write_json
from cursor_archive.support.errors import SourceError
from cursor_archive.support.wording import counted

if TYPE_CHECKING:
    from cursor_archive.config.options import Options
    from cursor_archive.config.setup import Setup
    from cursor_archive.export import ExportReport

_open = click.option("--open", "open_it", is_flag=True, help="Open the site in a browser.")


@click.command(epilog=flags.SOURCE_HELP)
@flags.sources
@flags.archive
@click.option(
    "--site", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="The site's folder."
)
@click.option("--no-export", is_flag=True, help="Build from the archive as it is, and read no store.")
@click.option("--demo", is_flag=True, help="Use invented sessions, in an archive of their own.")
@click.option(
    "--repository",
    "repositories",
    multiple=True,
    metavar="DIR",
    help="A clone whose commits the site lists, or a folder of clones. Repeatable.",
)
@_open
@flags.filters
@flags.author
@flags.strict
@flags.config
def build(
    site: Path | None,
    no_export: bool,
    demo: bool,
    open_it: bool,
    strict: bool,
    config: Path | None,
    **given: object,
) -> None:
    """Export every session, then build the site.

    With no config, the archive is in your own data folder, and the site goes into ./cursor-archive-out,
    which git ignores.
    """
    from cursor_archive.config.personal import personal_archive
    from cursor_archive.config.setup import load_setup
    from cursor_archive.export import export_demo, export_sessions
    from cursor_archive.site.audience import Audience
    from cursor_archive.site.mkdocs.standalone import build_site
    from cursor_archive.site.site_dir import check_site_dir, why_too_large

    if given["sources"] and (demo or no_export):
        raise click.UsageError(f"{'--demo' if demo else '--no-export'} takes no SOURCE")
    setup = load_setup(config, given, demo=demo)
    is_named = bool(site and given["sources"]) and Path(setup.options.archive) == personal_archive()
    archive, site = Path(setup.options.archive), (site or setup.output / "site").resolve()
    check_site_dir(site, setup.options)
    if no_export:
        require_archive(setup, "name one with --archive, or drop --no-export")
    prepare(setup, site)
    taken = None
    if not no_export:
        export_all = export_demo if demo else partial(export_sessions, typed=setup.typed)
        with progress_bar("Exporting") as progress:
            report = export_all(setup.options, progress=progress)
        _refuse_if_nothing_anywhere(report)
        say_all(report.summary())
        _exit_if_failed(report, strict)
        taken = report.taken()
    else:
        _check_filters(setup)
    if sys.stderr.isatty():
        say("Building the site", err=True)
    audience = Audience() if demo else Audience.of_folder(site, setup.options, taken)
    audience.only_the_export = is_named
    with _with_demo_history(setup) if demo else nullcontext(setup.options) as options:
        index = build_site(options, site, setup.site_config, audience)
    say_all(filter(None, [audience.note]))
    for warning in filter(None, [*audience.warnings, why_too_large(site)]):
        warn(warning)
    say(f"Archive: {archive}")
    say(f"Open {index.as_uri()}", colour="green")
    if open_it:
        _open_in_browser(index.as_uri())


@click.command(epilog=flags.SOURCE_HELP)
@flags.sources
@flags.archive
@flags.filters
@flags.author
@click.option(
    "--resume",
    multiple=True,
    metavar="ID",
    help="Add new turns to a page that was edited by hand, keeping the edit. Repeatable.",
)
@click.option("--pick", is_flag=True, help="Choose from a list which new sessions are written.")
@click.option("--dry-run", is_flag=True, help="List what would be written, and write nothing.")
@flags.strict
@flags.as_json
@flags.config
def export(
    resume: tuple[str, ...],
    pick: bool,
    dry_run: bool,
    strict: bool,
    as_json: bool,
    config: Path | None,
    **given: object,
) -> None:
    """Bring the archive of Markdown pages up to date with the stores."""
    from cursor_archive.config.setup import load_setup
    from cursor_archive.redact import Redactor

    if pick and dry_run:
        raise click.UsageError("--pick records what you choose, so it cannot be a --dry-run")
    if pick:
        from cursor_archive.cli.picking import pick_sessions

        pick_sessions(load_setup(config, given))
    setup = load_setup(config, given | ({"share": "picked"} if pick else {}))
    if not Path(setup.options.archive).exists():
        Redactor(setup.options).expect_work()  # The rules then load beside the rest of the code.
    from cursor_archive.export import export_sessions

    (mention_old_archive if dry_run else prepare)(setup)
    with progress_bar("Exporting") as progress:
        report = export_sessions(
            setup.options, dry_run=dry_run, resume=resume, typed=setup.typed, progress=progress
        )
    _refuse_if_nothing_anywhere(report)
    if as_json:
        write_json(report.as_json())
    else:
        say_all([*(report.changes() if dry_run else ()), *report.summary(), f"Archive: {report.archive}"])
    _exit_if_failed(report, strict)


@click.command(epilog=flags.SOURCE_HELP)
@flags.sources
@flags.archive
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one."
)
@_open
@flags.filters
@flags.author
@flags.config
def serve(port: int, open_it: bool, config: Path | None, **given: object) -> None:
    """Preview the site on this machine, following the stores.

    It works on a temporary copy, so the archive is not written.
    """
    from cursor_archive.cli.preview import preview
    from cursor_archive.config.setup import load_setup

    def announce(url: str) -> None:
        say(f"Serving {url} until Ctrl+C", colour="green")
        if open_it:
            _open_in_browser(url)

    setup = load_setup(config, given)
    mention_old_archive(setup)
    preview(setup, port, on_ready=announce, say=say)


@contextmanager
def _with_demo_history(setup: "Setup") -> Iterator["Options"]:
    """Its repositories stay in our output folder, if the demo is there, so that `blame` can be tried."""
    from tempfile import TemporaryDirectory

    from msgspec.structs import replace

    from cursor_archive.demo import write_demo_repositories

    archive = Path(setup.options.archive)
    with TemporaryDirectory() as scratch:
        folder = setup.output / "demo-code" if archive.is_relative_to(setup.output) else Path(scratch)
        write_demo_repositories(folder, archive)
        yield replace(setup.options, repositories=(str(folder),))


def _check_filters(setup: "Setup") -> None:
    """With no export, flags can only name what the archive holds."""
    from cursor_archive.export.filters import Filters
    from cursor_archive.export.selection import Selection

    if setup.typed:
        filters = Filters(Selection.of(setup.options), {}, setup.typed)
        filters.check({})
        for warning in filters.warnings:
            warn(warning)


def _refuse_if_nothing_anywhere(report: "ExportReport") -> None:
    """An archive outlives its stores, so finding no chat is an error only while it is empty too."""
    from cursor_archive.archive.catalog import markdown_files

    if report.nothing_found and not report.failed and not any(markdown_files(report.archive)):
        raise SourceError(report.nothing_found)


def _exit_if_failed(report: "ExportReport", strict: bool) -> None:
    say_all(report.alerts(), err=True)
    if unwritten := sum(outcome.unwritable for outcome in report.outcomes):
        fail(f"{counted(unwritten, 'session')} could not be written", 2)
    if report.failed:
        fail("no session could be read", 1)
    if strict and not report.is_complete:
        fail("--strict was given, and not everything has reached the archive", 1)


def _open_in_browser(url: str) -> None:
    import webbrowser

    webbrowser.open(url)
