"""The commands that export: build, export and serve."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cursor_archive.cli import flags
from cursor_archive.cli.terminal import fail, progress_bar, say, say_all, write_json
from cursor_archive.errors import ArchiveError, SourceError

if TYPE_CHECKING:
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

    With no config, both go into ./cursor-archive-out, which git ignores.
    """
    from cursor_archive.settings import load_settings
    from cursor_archive.site.standalone import build_site, check_site_dir

    if given["sources"] and (demo or no_export):
        raise click.UsageError(f"{'--demo' if demo else '--no-export'} takes no SOURCE")
    settings = load_settings(config, given, demo=demo)
    archive, site = Path(settings.options.archive), (site or settings.output / "site").resolve()
    check_site_dir(site, settings.options)
    if no_export and not archive.is_dir():
        raise ArchiveError(f"there is no archive at {archive}; name one with --archive, or drop --no-export")
    settings.prepare_output(archive, site)
    if not no_export:
        from cursor_archive.export import export_demo, export_sessions

        with progress_bar("Exporting") as progress:
            report = (export_demo if demo else export_sessions)(settings.options, progress=progress)
        _refuse_if_nothing_anywhere(report)
        say_all(report.lines())
        _exit_if_failed(report, strict)
    if sys.stderr.isatty():
        say("Building the site", err=True)
    index = build_site(settings.options, site, settings.site_config)
    say(f"Archive: {archive}")
    say(f"Open {index.as_uri()}", colour="green")
    if open_it:
        _open_in_browser(index.as_uri())


@click.command(epilog=flags.SOURCE_HELP)
@flags.sources
@flags.archive
@flags.filters
@flags.author
@click.option("--dry-run", is_flag=True, help="List what would be written, and write nothing.")
@flags.strict
@flags.as_json
@flags.config
def export(dry_run: bool, strict: bool, as_json: bool, config: Path | None, **given: object) -> None:
    """Bring the archive of Markdown pages up to date with the stores."""
    from cursor_archive.export import export_sessions
    from cursor_archive.settings import load_settings

    settings = load_settings(config, given)
    if not dry_run:
        settings.prepare_output(Path(settings.options.archive))
    with progress_bar("Exporting") as progress:
        report = export_sessions(settings.options, dry_run=dry_run, progress=progress)
    _refuse_if_nothing_anywhere(report)
    if as_json:
        write_json(report.as_json())
    else:
        say_all([*(report.changes() if dry_run else ()), *report.lines(), f"Archive: {report.archive}"])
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
    from cursor_archive.preview import preview
    from cursor_archive.settings import load_settings

    def announce(url: str) -> None:
        say(f"Serving {url} until Ctrl+C", colour="green")
        if open_it:
            _open_in_browser(url)

    preview(load_settings(config, given), port, on_ready=announce, say=say)


def _refuse_if_nothing_anywhere(report: "ExportReport") -> None:
    """An archive outlives its stores, so finding no chat is an error only while it is empty too."""
    from cursor_archive.archive.catalog import markdown_files

    if report.nothing_found and not report.failed and not any(markdown_files(report.archive)):
        raise SourceError(report.nothing_found)


def _exit_if_failed(report: "ExportReport", strict: bool) -> None:
    if report.failed:
        fail("no session could be read", 1)
    if strict and not report.is_complete:
        fail("--strict was given, and not everything could be read", 1)


def _open_in_browser(url: str) -> None:
    import webbrowser

    webbrowser.open(url)
