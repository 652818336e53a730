"""The block for a pull request: the sessions behind some commits, their prompts in brief, and links."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from cursor_archive.archive.catalog import PageFile
from cursor_archive.blame.attribution import Attributed
from cursor_archive.blame.sessions import Session, Turn
from cursor_archive.pages.markup import destination, inline
from cursor_archive.reading.facts import shorten
from cursor_archive.redact import Redactor
from cursor_archive.support.wording import counted

Link = Callable[[PageFile, str], str | None]
"""The web address of an anchor on a page, if the archive has one."""

_MOST_PROMPTS = 5
_MOST_COMMITS = 10
_PROMPT_LENGTH = 160
_ACTS_ON_A_FORGE = re.compile(r"(?:@|(?<!&)[#!](?=\d)|\bGH-(?=\d)|/(?:issues|pull)/(?=\d))")


def markdown(commits: Sequence[Attributed], link: Link, redactor: Redactor) -> str:
    """A subagent's work counts for the session in which a person asked for it."""
    prompts: dict[Session, Counter[Turn]] = defaultdict(Counter)
    hashes: dict[Session, dict[str, None]] = defaultdict(dict)
    for commit in reversed(commits):
        for share in commit.shares():
            lines = [(edit.turn.typed(), count) for edit, count in share.lines.items()]
            for turn, count in lines or [(call.turn.typed(), 0) for call in filter(None, [share.call])]:
                prompts[turn.session][turn] += count
                hashes[turn.session][commit.commit.hash[:7]] = None
    if not prompts:
        return ""
    block = ["### AI sessions behind this change", ""]
    for session in sorted(prompts, key=lambda session: -prompts[session].total()):
        block += _item(session, prompts[session], list(hashes[session]), link, redactor)
    return "\n".join(block)


def _item(
    session: Session, turns: Counter[Turn], hashes: list[str], link: Link, redactor: Redactor
) -> Iterator[str]:
    shown = sorted((turn for turn, _ in turns.most_common(_MOST_PROMPTS)), key=session.turns.index)
    authors = ", ".join(dict.fromkeys(filter(None, (turn.author for turn in turns))))
    # This is for publishing, and the pages have not been through the gate.
    title, authors, *texts = redactor.scrub([session.title, authors, *(turn.prompt for turn in shown)])[0]
    commits = ", ".join(hashes[:_MOST_COMMITS]) + _more(len(hashes) - _MOST_COMMITS, " and {} more")
    work = f"{counted(turns.total(), 'line')} in {commits}" if turns.total() else commits
    facts = filter(None, [_inert(authors), f"`{session.key}`", work])
    yield f"- **{_linked(title, link(session.archived.parts[0], ''))}** · {' · '.join(facts)}"
    for turn, text in zip(shown, texts, strict=True):
        prompt = _linked(shorten(text, _PROMPT_LENGTH) or "(no text)", link(turn.page, turn.anchor))
        yield f"  - {prompt}" + (f" ({counted(turns[turn], 'line')})" if turns[turn] else "")
    if len(turns) > len(shown):
        yield f"  - and {len(turns) - len(shown)} more"


def _more(count: int, wording: str) -> str:
    return wording.format(count) if count > 0 else ""


def _linked(text: str, url: str | None) -> str:
    return f"[{_inert(text)}]({destination(url)})" if url else _inert(text)


def _inert(text: str) -> str:
    """With a word joiner, `@ann` notifies nobody and `fixes #12` closes nothing."""
    return inline(_ACTS_ON_A_FORGE.sub("\\g<0>\u2060", text))
