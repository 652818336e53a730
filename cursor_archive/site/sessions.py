"""The published sessions, typed and linked to each other. Every string in here is plain, unescaped text."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from cursor_archive.archive.catalog import ArchivedSession, subtask_parents
from cursor_archive.reading.facts import Facts, shorten
from cursor_archive.reading.projects import name_projects
from cursor_archive.site.addresses import session_route
from cursor_archive.site.meta import EditedMeta
from cursor_archive.site.wording import model_name

NO_PROJECT = "No project"
_SHORT_TITLE = 48
_SIGNS = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class SitePart:
    path: Path
    relative: str
    route: str
    facts_of: Callable[[Path], Facts]

    @property
    def facts(self) -> Facts:
        return self.facts_of(self.path)


class SiteCommit(NamedTuple):
    hash: str
    url: str | None
    time: datetime
    subject: str
    lines: int
    made: bool
    paths: tuple[str, ...]
    """The files whose edits it kept, as the session's page names them."""


@dataclass(slots=True, eq=False, repr=False, kw_only=True)
class SiteSession:
    key: str
    id: str
    revision: str | None
    parts: list[SitePart]
    title: str
    first_prompt: str
    project: str
    project_identity: str
    author: str
    source: str
    mode: str
    branch: str
    branches: tuple[str, ...]
    models: tuple[str, ...]
    tags: tuple[str, ...]
    started: datetime | None
    created: datetime | None
    """Its place in the calendar: the start or, where that is unknown, the last activity."""
    updated: datetime | None
    prompts: int | None
    tool_calls: int | None
    failed_calls: int | None
    lines_added: int | None
    lines_removed: int | None
    tokens_in: int | None
    tokens_out: int | None
    cost: float | None
    files_changed: tuple[str, ...]
    files_read: tuple[str, ...]
    turns_by: dict[int, str]
    """Who took over at which turn, if not all are the author's."""
    unshared: str = ""
    """In a preview, what the archive lacks of it."""
    commits: list[SiteCommit] = field(default_factory=list)
    """Those that kept its work or its subagents', oldest first."""
    continuations: list["SiteSession"] = field(default_factory=list)
    """The pages on which other people went on from the same start."""
    repeated_prompts: int = 0
    """On a continuation, how many of its prompts are on the first page too."""
    parent: "SiteSession | None" = None
    children: list["SiteSession"] = field(default_factory=list)
    revisions: list["SiteSession"] = field(default_factory=list)
    current: "SiteSession | None" = None
    """On a revision, the session as it is now."""

    @property
    def route(self) -> str:
        return self.parts[0].route

    @property
    def is_titled_by_prompt(self) -> bool:
        """Whether the title is only the first prompt, or as much of it as fitted."""
        title, prompt = (_SIGNS.sub("", text) for text in (self.title, self.first_prompt))
        is_cut = self.title.endswith("…") and (prompt.startswith(title) or title.startswith(prompt))
        return bool(prompt) and (is_cut or title == prompt)

    @property
    def short_title(self) -> str:
        return shorten(self.title, _SHORT_TITLE)

    def call_of(self, child: "SiteSession") -> tuple[str, str]:
        """The route and anchor of the call that started a child, or of the top if no call names it."""
        calls = ((part.route, part.facts.subtasks.get(child.id)) for part in self.parts)
        return next(((route, anchor) for route, anchor in calls if anchor), (self.route, ""))

    @property
    def own_prompts(self) -> int | None:
        return self.prompts and max(0, self.prompts - self.repeated_prompts)

    def prompt_anchors(self) -> set[str]:
        return {prompt.anchor for part in self.parts for prompt in part.facts.prompts}

    def changes(self) -> dict[str, tuple[str, str]]:
        """For each file changed, the route and anchor of its first diff."""
        return self._places(self.files_changed, [part.facts.changed for part in self.parts])

    def commits_of(self, path: str) -> list[SiteCommit]:
        return [commit for commit in self.commits if path in commit.paths]

    def readings(self) -> dict[str, tuple[str, str]]:
        return self._places(self.files_read, [part.facts.read for part in self.parts])

    def _places(self, paths: tuple[str, ...], anchors: list[dict[str, str]]) -> dict[str, tuple[str, str]]:
        first: dict[str, tuple[str, str]] = {}
        for part, in_part in zip(self.parts, anchors, strict=True):
            for path, anchor in in_part.items():
                first.setdefault(path, (part.route, anchor))
        return {path: first.get(path, (self.route, "")) for path in paths}


class Lines(NamedTuple):
    added: int
    removed: int
    unknown: int
    """How many sessions changed files without saying by how much."""

    @classmethod
    def of(cls, sessions: Sequence[SiteSession]) -> "Lines":
        return cls(
            sum(session.lines_added or 0 for session in sessions),
            sum(session.lines_removed or 0 for session in sessions),
            sum(session.lines_added is None for session in sessions),
        )


def link_sessions(
    archived: Sequence[ArchivedSession], facts: Callable[[Path], Facts], zone: str
) -> list[SiteSession]:
    """The sessions, newest first, each linked to its parent, children and revisions."""
    sessions = [site_session(one, facts, zone) for one in archived]
    current = {session.key: session for session in sessions if not session.revision}
    firsts = [one.parts[0] for one in archived if not one.revision]
    _link_parents(current, dict.fromkeys(current) | subtask_parents(firsts))
    _link_continuations(current, {page.key: page.continues for page in firsts if page.continues})
    name_projects(sessions)
    sessions.sort(key=lambda session: (-_seconds(session.updated), session.route))
    for session in sessions:
        session.children.sort(key=lambda child: (_seconds(child.created), child.route))
        if session.revision:
            session.current = current[session.key]
            session.current.revisions.append(session)
    return sessions


def _seconds(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0


def site_session(session: ArchivedSession, facts: Callable[[Path], Facts], zone: str) -> SiteSession:
    meta = EditedMeta(session.meta, ZoneInfo(zone))
    parts = [
        SitePart(page.path, page.relative, session_route(page.relative, session.key), facts)
        for page in session.parts
    ]
    first_prompt = next((prompt.text for part in parts for prompt in part.facts.prompts if prompt.text), "")
    project, project_id = meta.text("project"), meta.text("project_id")
    return SiteSession(
        key=session.key,
        id=meta.text("id"),
        revision=session.revision,
        parts=parts,
        title=_without_bold(meta.text("title")) or shorten(first_prompt, 80) or "Untitled session",
        first_prompt=first_prompt,
        project=project or NO_PROJECT,
        project_identity=f"id:{project_id}" if project_id else f"name:{project}",
        author=meta.text("author"),
        source=meta.text("source"),
        mode=meta.text("mode"),
        branch=meta.text("branch"),
        models=tuple(dict.fromkeys(map(model_name, meta.names("models")))),
        branches=tuple(dict.fromkeys(filter(None, [meta.text("branch"), *meta.names("branches")]))),
        tags=meta.names("tags"),
        started=meta.moment("created"),
        created=meta.moment("created") or meta.moment("updated"),
        updated=meta.moment("updated") or meta.moment("created"),
        prompts=meta.count("prompts"),
        tool_calls=meta.count("tool_calls"),
        failed_calls=meta.count("failed_calls"),
        lines_added=meta.count("lines_added"),
        lines_removed=meta.count("lines_removed"),
        tokens_in=meta.count("tokens_in"),
        tokens_out=meta.count("tokens_out"),
        cost=meta.amount("cost_usd"),
        files_changed=meta.paths("files_changed"),
        files_read=meta.paths("files_read"),
        turns_by=meta.handovers(),
    )


def _link_parents(sessions: dict[str, SiteSession], parent_keys: dict[str, str | None]) -> None:
    """Link parents and children. A link that would close a loop is left out."""
    linked: set[str] = set()
    for start in sorted(sessions):
        chain: set[str] = set()
        key: str | None = start
        while key in sessions and key not in linked:
            chain.add(key)
            linked.add(key)
            child, key = sessions[key], parent_keys[key]
            if key in sessions and key not in chain:
                child.parent = sessions[key]
                child.parent.children.append(child)


def _link_continuations(sessions: dict[str, SiteSession], first_keys: dict[str, str]) -> None:
    groups = defaultdict(list)
    for key, session in sessions.items():
        groups[first_keys.get(key, key)].append(session)
        if first := sessions.get(first_keys.get(key, "")):
            session.repeated_prompts = len(session.prompt_anchors() & first.prompt_anchors())
    for group in groups.values():
        for session in group:
            session.continuations = [other for other in group if other is not session]


def _without_bold(title: str | None) -> str | None:
    """A title that is the start of a prompt can open with Markdown."""
    return title.replace("**", "", 2) if title and re.match(r"\*\*\w", title) else title
