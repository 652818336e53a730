"""What `blame` and `commits` print."""

import json
import math
import os
import shutil
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from itertools import groupby
from pathlib import Path
from zoneinfo import ZoneInfo

import click

from cursor_archive.archive.catalog import PageFile
from cursor_archive.blame import history
from cursor_archive.blame.attribution import Attributed, Share
from cursor_archive.blame.history import Origin
from cursor_archive.blame.sessions import Edit, Turn
from cursor_archive.cli.inquiry import Inquiry
from cursor_archive.cli.terminal import harmless, say, warn, write_json
from cursor_archive.reading.facts import shorten
from cursor_archive.support import git
from cursor_archive.support.wording import counted

_PROMPT_LINES = 3
_SHALLOW = "this clone is shallow, so its oldest {} cannot be traced; `git fetch --unshallow` gets the rest"


def print_blame(inquiry: Inquiry, file: Path, first: int, last: int | None, *, as_json: bool) -> None:
    path = file.relative_to(inquiry.root).as_posix()
    text = history.text_of(file)
    with ThreadPoolExecutor() as threads:  # Git takes as long as reading the archive.
        blaming = threads.submit(history.origins, inquiry.root, path, text)
        attribution, whole = inquiry.attribution(), blaming.result()
    if first > max(len(whole), 1):
        raise click.BadParameter(f"{path} has only {counted(len(whole), 'line')}", param_hint="-L")
    part = slice(first - 1, last)
    origins, edits = whole[part], attribution.of_lines(path, text, whole, part)
    turns = [edit.turn for edit in edits.values()]
    if not inquiry.is_known_clean(turns) and inquiry.redact(turns):
        warn("a page holds what must not be published, and is quoted without it; run `cursor-archive scrub`")
    if as_json:
        write_json([_line_json(one, edits[one.number]) for one in origins if one.number in edits])
    elif origins:
        click.echo("\n".join(_annotated(origins, edits, inquiry)))
    if any(origin.commit in attribution.shallow_ends for origin in origins):
        warn(_SHALLOW.format("lines"))
    if not as_json:
        sessions = counted(len({edit.turn.session for edit in edits.values()}), "session")
        say(
            f"{len(edits):,} of {counted(len(origins), 'line')} traced to {sessions} in {inquiry.archive}",
            err=True,
        )
    if not edits:
        _mention_strangers(attribution.repository.strangers(path))


def _mention_strangers(projects: set[str]) -> None:
    if projects:
        warn(
            f"the sessions of {', '.join(sorted(projects))} were passed over as another project's; "
            "if one is this repository, say so with --project NAME"
        )


def _line_json(origin: Origin, edit: Edit) -> dict[str, object]:
    typed, session = edit.turn.typed(), edit.turn.session
    return {
        "line": origin.number,
        "commit": origin.commit,
        "id": session.id,
        "key": session.key,
        "anchor": edit.file.anchor,
        "prompt": typed.prompt,
    }


def _annotated(origins: Sequence[Origin], edits: Mapping[int, Edit], inquiry: Inquiry) -> Iterator[str]:
    width = len(str(origins[-1].number))
    margin, bar = " " * width, _styled("│", fg="cyan")
    room = max(40, min(shutil.get_terminal_size().columns, 120) - width - 3)
    told: set[Turn | Edit] = set()
    for edit, run in groupby(origins, lambda origin: edits.get(origin.number)):
        lines = list(run)
        if edit:
            head, *rest = _caption(edit, lines, inquiry, room, told)
            told |= {edit, edit.turn}
            yield f"{margin} {_styled(f'╭ {head}', fg='cyan')}"
            yield from (f"{margin} {bar} {line}" for line in rest)
        for line in lines:
            code = harmless(line.text.rstrip("\r").expandtabs(4))
            yield f"{_styled(f'{line.number:{width}}', dim=True)} {bar if edit else ' '} {code}".rstrip()


def _caption(
    edit: Edit, lines: list[Origin], inquiry: Inquiry, room: int, told: set[Turn | Edit]
) -> Iterator[str]:
    """A prompt is given in full once, and so is a link, so that the code stays easy to read."""
    typed = edit.turn.typed()
    commits = dict.fromkeys(line.commit[:7] if line.commit else "not committed" for line in lines)
    facts = " · ".join(filter(None, [_day(edit.turn.start, inquiry), typed.author, ", ".join(commits)]))
    if edit.turn in told:
        yield shorten(f"{facts} · “{typed.prompt}”", room)
    else:
        title = typed.session.title
        is_repeated = typed.prompt.startswith(title.removesuffix("…"))
        yield facts if is_repeated else shorten(f"{facts} · {title}", room)
        yield from _prompts(edit.turn, inquiry, room)
    if edit not in told:
        yield _styled(_place(edit.page, edit.file.anchor, inquiry), dim=True)


def _prompts(turn: Turn, inquiry: Inquiry, room: int) -> Iterator[str]:
    typed = turn.typed()
    prompt = shorten(typed.prompt, _PROMPT_LINES * room)
    for line in textwrap.wrap(f"“{prompt}”", room, max_lines=_PROMPT_LINES, placeholder="…"):
        yield _styled(line, fg="yellow")
    if typed is not turn:
        yield _styled(_place(typed.page, typed.anchor, inquiry), dim=True)
        label = "Subagent's brief" if typed.session is not turn.session else "Then"
        yield _styled(shorten(f"{label}: “{turn.prompt}”", room), fg="yellow")


def _place(page: PageFile, anchor: str, inquiry: Inquiry) -> str:
    nearby = [Path.cwd(), *Path.cwd().parents[:2]]
    file = os.path.relpath(page.path) if any(map(page.path.is_relative_to, nearby)) else page.path
    return inquiry.on_site(page, anchor) or f"{file}#{anchor}"


def _day(seconds: float, inquiry: Inquiry) -> str:
    zone = ZoneInfo(inquiry.options.timezone)
    return "" if seconds == math.inf else datetime.fromtimestamp(seconds, zone).date().isoformat()


def _styled(text: str, *, fg: str | None = None, dim: bool | None = None) -> str:
    return harmless(text) if os.environ.get("NO_COLOR") else click.style(harmless(text), fg=fg, dim=dim)


def print_commits(inquiry: Inquiry, revisions: Sequence[str], form: str) -> None:
    is_empty = not (revisions or git.head(inquiry.root))
    commits = [] if is_empty else history.commits_in(inquiry.root, revisions or ["HEAD"])
    attribution = inquiry.attribution()
    _FORMS[form](attribution.of_commits(commits), inquiry)
    if any(commit.hash in attribution.shallow_ends for commit in commits):
        warn(_SHALLOW.format("commit"))
    if not attribution.repository.sessions:
        warn(f"{inquiry.archive} has no session of this repository")
        _mention_strangers(attribution.repository.other_projects)


def _as_text(commits: Iterator[Attributed], inquiry: Inquiry) -> None:
    inquiry.redactor.expect_work()
    listed = [(one, one.shares()) for one in commits]
    inquiry.redact(turn for _, shares in listed for share in shares for turn in _turns(share))
    subjects = inquiry.redactor.scrub([one.commit.subject for one, _ in listed])[0]
    for (one, shares), subject in zip(listed, subjects, strict=True):
        head = f"{one.commit.hash[:7]} {_day(one.commit.authored, inquiry)}"
        click.echo(f"{_styled(head, fg='yellow')} {harmless(subject)}")
        for share in shares:
            click.echo(f"  {_styled(share.session.key, fg='cyan')} {harmless(_summary(share))}")


def _turns(share: Share) -> list[Turn]:
    return [edit.turn for edit in share.lines] + ([share.call.turn] if share.call else [])


def _summary(share: Share) -> str:
    turns = _turns(share)
    authors = ", ".join(dict.fromkeys(turn.typed().author for turn in turns))
    lines = share.lines.total()
    work = [
        counted(lines, "line") if lines else "removed lines" if share.lines else "",
        "made the commit" if share.call else "",
    ]
    asked_in = turns[0].typed().session
    title = share.session.title + ("" if asked_in is share.session else f" (a subagent of {asked_in.key})")
    return " · ".join(filter(None, [", ".join(filter(None, work)), authors, title]))


def _as_json(commits: Iterator[Attributed], _: Inquiry) -> None:
    def described(share: Share) -> dict[str, object]:
        session = share.session
        return {"id": session.id, "key": session.key, "lines": share.lines.total(), "made": bool(share.call)}

    write_json(
        [{"commit": one.commit.hash, "sessions": list(map(described, one.shares()))} for one in commits]
    )


def _as_markdown(commits: Iterator[Attributed], inquiry: Inquiry) -> None:
    from cursor_archive.blame.pull_request import markdown

    inquiry.redactor.expect_work()
    if block := markdown(list(commits), inquiry.on_the_web, inquiry.redactor):
        click.echo(harmless(block).encode(errors="replace"))
    else:
        say("No session is behind these commits", err=True)


def _as_agent_trace(commits: Iterator[Attributed], inquiry: Inquiry) -> None:
    from cursor_archive.blame.agent_trace import record

    for one in commits:
        if one.files:
            click.echo(json.dumps(record(one, inquiry.on_the_web)))


_FORMS = {"text": _as_text, "as_json": _as_json, "markdown": _as_markdown, "agent_trace": _as_agent_trace}
