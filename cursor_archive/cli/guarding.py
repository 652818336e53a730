"""The commands that keep things out of the archive: check, scrub, private and remove."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cursor_archive.cli import flags
from cursor_archive.cli.preparing import mention_old_archive, prepare, require_archive
from cursor_archive.cli.terminal import fail, say, say_all, warn
from cursor_archive.support.errors import ArchiveError
from cursor_archive.support.wording import counted

if TYPE_CHECKING:
    from cursor_archive.config.options import Options

_HISTORY = "Git keeps what was staged or committed before, and a site what it had until it is built again."


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
@click.option("--explain", is_flag=True, help="Also say which rule made each finding.")
@flags.config
def check(paths: tuple[Path, ...], explain: bool, config: Path | None) -> None:
    """Look for secrets in pages, and exit with 1 if there are any.

    Each PATH is a page or a folder of pages; by default, the config's archive, else the pages in this
    repository, else your personal archive. What git has staged of them is
    checked too. A finding gives the file, the line and the kind, never the value.
    """
    from cursor_archive.config.setup import load_setup
    from cursor_archive.guard.checking import check_pages, cure_for

    # Each path is judged by its own archive's config.
    places: dict[str, tuple[Options, list[Path]]] = {}
    options_near = cache(lambda place: load_setup(config, {}, near=place).options)
    for path in _existing(paths) or _unnamed_places(config):
        options = options_near(path.parent if path.is_file() and not path.is_symlink() else path)
        places.setdefault(options.archive, (options, []))[1].append(path)
    count, lines, pages, is_staged, cures = 0, [], set(), False, set[str]()
    for options, its_paths in places.values():
        checked, on_disk, staged = check_pages(its_paths, options)
        count += checked
        for findings, where in ((on_disk, ""), (staged, " (staged)")):
            lines += [f"{path}:{one.line}: {one.kind}{where}{one.why * explain}" for path, one in findings]
        is_staged = is_staged or bool(staged)
        cures |= {cure_for(one) for _, one in (*on_disk, *staged)}
        pages |= {path for path, _ in (*on_disk, *staged)}
    say_all(lines)
    if lines:
        advice = "; ".join(sorted(cures))
        if is_staged:
            advice += "; then `git add` the archive again, since a commit takes what is staged"
        fail(f"{counted(len(lines), 'finding')} in {counted(len(pages), 'page')}; {advice}", 1)
    if all(options.redact for options, _ in places.values()):
        say(f"Nothing found in {counted(count, 'page')}", colour="green")
    else:
        say("Nothing was checked for secrets: the config says `redact: false`", colour="yellow", err=True)


@click.command()
@flags.archive
@flags.config
def scrub(config: Path | None, **given: object) -> None:
    """Apply today's redaction rules to the pages already archived."""
    from cursor_archive.guard.scrubbing import scrub_archive

    report = scrub_archive(_options_with_archive(config, given))
    say_all(f"scrubbed {path}" for path in report.changed)
    say(f"{counted(len(report.changed), 'page')} changed")
    if report.changed:
        say("Redacted: " + ", ".join(f"{n:,} {kind}" for kind, n in sorted(report.redactions.items())))
        say(_HISTORY)


@click.command()
@click.argument("wanted", metavar="ID...", nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="Let them be shared again.")
@click.option(
    "--source",
    "sources",
    multiple=True,
    type=click.Path(),
    metavar="SOURCE",
    help="A store to look in, if it is not found by itself. Repeatable.",
)
@flags.archive
@flags.config
def private(wanted: tuple[str, ...], undo: bool, config: Path | None, **given: object) -> None:
    """Never share these sessions, or their children and forks, from this machine.

    They stay out of every archive and site that git would track. The list is in your own data folder.
    A chat with [private] in its title goes onto it by itself.
    """
    from cursor_archive.config.setup import load_setup
    from cursor_archive.export.private import keep_private, undo_private

    options = load_setup(config, given).options
    if undo:
        keys = undo_private(options, wanted)
        say_all(f"{key} can be shared again" for key in sorted(keys))
        say(
            "A title with [private] in it still keeps a chat private." if keys else "None of them was private"
        )
        return
    keys, withdrawals = keep_private(options, wanted)
    say_all(f"{key} is private" for key in sorted(keys))
    for withdrawal in withdrawals:
        say_all(withdrawal.lines())
        for warning in withdrawal.warnings():
            warn(warning)


@click.command()
@click.argument("wanted", metavar="ID")
@flags.archive
@flags.config
def remove(wanted: str, config: Path | None, **given: object) -> None:
    """Unpublish a session for good, with its parts, revisions and children.

    ID is the session's id, the key that ends its file name, or enough of the start of either. No later
    export brings it back, and its parent's page loses its brief and its answer. It also becomes private.
    """
    from cursor_archive.guard.removal import remove_session
    from cursor_archive.support import git

    options = _options_with_archive(config, given)
    archive = Path(options.archive)
    removed = remove_session(archive, wanted, options.author or git.user_name(archive))
    say_all(f"removed {path}" for path in removed)
    say(
        f"{counted(len(removed), 'page')} removed. Commit {archive / '.removed'} too, for everyone's exports."
    )
    say(_HISTORY)


def _existing(paths: Sequence[Path]) -> Sequence[Path]:
    if missing := next((path for path in paths if not path.exists()), None):
        raise ArchiveError(f"{missing} does not exist")
    return paths


def _unnamed_places(config: Path | None) -> Sequence[Path]:
    """What plain `check` looks at. It must not pass just because the personal archive is clean."""
    from cursor_archive.config.setup import load_setup
    from cursor_archive.guard.checking import page_folders_of
    from cursor_archive.support import git

    setup = load_setup(config, {})
    mention_old_archive(setup)
    in_repository = not setup.config and page_folders_of(git.repository_root(Path.cwd()))
    return in_repository or _existing([Path(setup.options.archive)])


def _options_with_archive(config: Path | None, given: dict[str, object]) -> "Options":
    from cursor_archive.config.setup import load_setup

    setup = load_setup(config, given)
    require_archive(setup, "name one with --archive")
    prepare(setup)
    return setup.options
