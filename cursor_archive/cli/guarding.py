"""The commands that keep things out of the archive: check, scrub and remove."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cursor_archive.cli import flags
from cursor_archive.cli.terminal import counted, fail, say, say_all
from cursor_archive.errors import ArchiveError

if TYPE_CHECKING:
    from cursor_archive.options import Options

_HISTORY = (
    "Git history keeps what was committed before, and a published site what it had until it is built again."
)


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
@flags.config
def check(paths: tuple[Path, ...], config: Path | None) -> None:
    """Look for secrets in pages, and exit with 1 if there are any.

    Each PATH is a page or a folder of pages; by default, the archive. A finding gives the file, the
    line and the kind, never the value.
    """
    from cursor_archive.archive.catalog import markdown_files
    from cursor_archive.redact.gate import check_files
    from cursor_archive.settings import load_settings

    options = load_settings(config, {}).options
    files: list[Path] = []
    for path in paths or [Path(options.archive)]:
        if not path.exists():
            raise ArchiveError(f"{path} does not exist")
        files += markdown_files(path) if path.is_dir() else [path]
    if not options.redact:
        say("Nothing was checked: the config says `redact: false`", colour="yellow", err=True)
        return
    findings = check_files(files, options)
    say_all(f"{path}:{finding.line}: {finding.kind}" for path, finding in findings)
    if findings:
        advice = "`cursor-archive scrub` redacts them, and `redact_allow` passes a false alarm"
        pages = counted(len({path for path, _ in findings}), "page")
        fail(f"{counted(len(findings), 'finding')} in {pages}; {advice}", 1)
    say(f"Nothing found in {counted(len(files), 'page')}", colour="green")


@click.command()
@flags.archive
@flags.config
def scrub(config: Path | None, **given: object) -> None:
    """Apply today's redaction rules to the pages already archived."""
    from cursor_archive.scrub import scrub_archive

    report = scrub_archive(_options_with_archive(config, given))
    say_all(f"scrubbed {path}" for path in report.changed)
    say(f"{counted(len(report.changed), 'page')} changed")
    if report.changed:
        say("Redacted: " + ", ".join(f"{n:,} {kind}" for kind, n in sorted(report.redactions.items())))
        say(_HISTORY)


@click.command()
@click.argument("wanted", metavar="ID")
@flags.archive
@flags.config
def remove(wanted: str, config: Path | None, **given: object) -> None:
    """Unpublish a session for good, with its parts, revisions and children.

    ID is the session's id, or the key that ends its file name. No later export brings it back.
    """
    from cursor_archive.archive.removal import remove_session

    archive = Path(_options_with_archive(config, given).archive)
    removed = remove_session(archive, wanted)
    say_all(f"removed {path}" for path in removed)
    say(
        f"{counted(len(removed), 'page')} removed. Commit {archive / '.removed'} too, for everyone's exports."
    )
    say(_HISTORY)


def _options_with_archive(config: Path | None, given: dict[str, object]) -> "Options":
    from cursor_archive.settings import load_settings

    options = load_settings(config, given).options
    if not Path(options.archive).is_dir():
        raise ArchiveError(f"there is no archive at {options.archive}; name one with --archive")
    return options
