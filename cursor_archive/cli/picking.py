"""What `export --pick` does before it exports."""

import sys
from pathlib import Path

from cursor_archive.cli.checklist import Checklist, Verdict
from cursor_archive.cli.terminal import fail, progress_bar, say
from cursor_archive.config import choices
from cursor_archive.config.setup import Setup
from cursor_archive.export.picking import candidates
from cursor_archive.support.wording import counted


def pick_sessions(setup: Setup) -> None:
    """Ask about the new sessions, and record the answers."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        fail("--pick asks questions, and needs a terminal; `export --dry-run` lists the sessions", 2)
    with progress_bar("Reading") as progress:
        new = candidates(setup.options, setup.typed, progress)
    if not new:
        say("There is no new session to pick")
        return
    if (verdicts := Checklist(new).ask()) is None:
        fail("stopped, and nothing was written", 1)
    chosen = {
        verdict: [one.session.key for one, its in zip(new, verdicts, strict=True) if its is verdict]
        for verdict in Verdict
    }
    choices.mark_private(dict.fromkeys(chosen[Verdict.PRIVATE]))
    choices.note_archive(Path(setup.options.archive), chosen[Verdict.SHARE])
    if (later := chosen[Verdict.LATER]) and setup.options.share != "picked":
        say(
            f"{counted(len(later), 'session')} left for later. An export without --pick would write that, "
            "unless the config says `share: picked`.",
            colour="yellow",
        )
