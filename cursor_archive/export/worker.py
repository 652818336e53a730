"""Takes one session from its store to its pages. It runs in a worker process."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from cursor_archive.actions import Subtask
from cursor_archive.archive.decision import Decision
from cursor_archive.archive.ledger import ledger_line
from cursor_archive.archive.names import new_page_path
from cursor_archive.archive.session_files import Change, NewPart, SessionFiles
from cursor_archive.errors import ArchiveError, CursorArchiveError
from cursor_archive.export.images import link_images
from cursor_archive.export.memory import Memo, stamp
from cursor_archive.export.preparation import Preparation, SkipError, describe_failure
from cursor_archive.export.report import Outcome, State
from cursor_archive.model import Session, ToolCall, family_of, session_key
from cursor_archive.options import Options
from cursor_archive.pages import render_parts, session_facts
from cursor_archive.problems import Problems
from cursor_archive.redact import CleanTexts
from cursor_archive.redact.gate import remember_clean
from cursor_archive.sources.base import SessionRef

_PARTS_UNPACKED = 16
"""Later ones wait compressed, which costs a little time and saves most of their memory."""

_HASH = re.compile(r"[0-9a-f]{64}")
_STATES = {Decision.HOLD: State.HELD, Decision.KEEP: State.KEPT, Decision.SUPERSEDE: State.SUPERSEDED}


@dataclass(frozen=True, slots=True)
class Job:
    ref: SessionRef
    key: str


@dataclass(slots=True)
class _Plan:
    outcome: Outcome
    change: Change
    inputs: tuple[object, ...]
    children: list[str]
    texts: dict[str, bool]


@dataclass(slots=True)
class SessionExporter:
    root: Path
    options: Options
    preparation: Preparation
    archived: dict[str, list[Path]]
    dry_run: bool

    def __call__(self, job: Job) -> tuple[Outcome, Memo | None]:
        problems = Problems()
        try:
            plan = self._plan(job, problems)
        except SkipError as skip:
            return Outcome(job.key, State.SKIPPED, str(skip), problems=problems), None
        except Exception as error:
            # One session, whatever is wrong with it, must not cost the others.
            return Outcome(job.key, State.FAILED, describe_failure(error), problems=problems), None
        if self.dry_run:
            return plan.outcome, None
        plan.change.apply()
        written = {path for path in plan.change.writes if path.suffix == ".md"}
        files = written.union(self.archived.get(job.key, ())).difference(plan.change.deletions)
        next_time = replace(plan.outcome, state=State.UNCHANGED) if plan.change.writes else plan.outcome
        # A text's name that is no hash could be anything, and the cache holds nothing unredacted.
        if plan.change.deletions or self.options.copy_images or not all(map(_HASH.fullmatch, plan.texts)):
            return plan.outcome, None
        new_stamp = self._stamp(plan.inputs, plan.children, files)
        return plan.outcome, Memo(new_stamp, next_time, plan.children, plan.texts)

    def is_current(self, remembered: tuple[Job, Memo]) -> bool:
        job, memo = remembered
        had_texts = {name for name, was_there in memo.texts.items() if was_there}
        try:
            if memo.texts and job.ref.texts_among(memo.texts) != had_texts:
                return False
            return memo.stamp == self._stamp(self._inputs(job), memo.children, self.archived.get(job.key, ()))
        except (CursorArchiveError, OSError):
            return False

    def _inputs(self, job: Job) -> tuple[object, ...]:
        placement = self.preparation.selection.projects.place(job.ref.workspace)
        return job.ref.fingerprint(), placement.project, placement.is_guess

    def _plan(self, job: Job, problems: Problems) -> _Plan:
        paths = self.archived.get(job.key, [])
        if not paths:
            self.preparation.placement(job.ref.workspace, {})
        # Taken before the load: a message that arrives between the two is then picked up next time.
        inputs = self._inputs(job)
        session = self.preparation.load(job.ref, problems)
        children = {child: session_key(family_of(session.source), child) for child in _children(session)}
        files = SessionFiles.read(self.root, job.key, paths)
        clean = CleanTexts()
        session, redactions = self.preparation.finish(session, files.meta, clean)
        page = files.first_path or new_page_path(self.root, session.project, session.created, job.key)
        images = link_images(session, page, problems) if self.options.copy_images else {}
        facts, late = self.preparation.redactor.scrub(session_facts(session))
        redactions.update(late)
        if session.title:
            facts["named"] = True
        if session.project and session.project.id:
            facts["project_id"] = session.project.id
        parts = self._render(session, self._links(page, children), clean, problems, redactions)
        change = files.change_to(page, facts, session.origin, parts, damaged=session.damaged)
        if change.decision in (Decision.WRITE, Decision.SUPERSEDE):
            change.writes = {**images, **change.writes}
        state = _STATES.get(
            change.decision, State.WRITTEN if change.writes or change.deletions else State.UNCHANGED
        )
        name = page.relative_to(self.root).as_posix()
        title = str(facts["title"]) if "title" in facts else None
        outcome = Outcome(job.key, state, change.obstacle, name, title, problems, dict(redactions))
        return _Plan(outcome, change, inputs, list(children.values()), session.texts)

    def _render(
        self,
        session: Session,
        links: dict[str, str],
        clean: CleanTexts,
        problems: Problems,
        redactions: Counter[str],
    ) -> list[NewPart]:
        parts: list[NewPart] = []
        for part in render_parts(session, self.options, links, problems=problems):
            # Rendering joins and cuts strings, which can make a shape that none of them had alone.
            text, late = self.preparation.redactor.scrub_page(part.body, clean)
            redactions.update(late)
            body = text.encode()
            if not self.dry_run:
                remember_clean(body, self.preparation.redactor)
            parts.append(NewPart.of(body, ledger_line(part.entries), packed=len(parts) >= _PARTS_UNPACKED))
        return parts

    def _links(self, page: Path, children: dict[str, str]) -> dict[str, str]:
        links = {}
        for child, key in children.items():
            try:
                target = SessionFiles.read(self.root, key, self.archived.get(key, [])).first_path
            except ArchiveError:
                continue
            if target:
                links[child] = quote(Path(os.path.relpath(target, page.parent)).as_posix())
        return links

    def _stamp(self, inputs: tuple[object, ...], children: list[str], files: Iterable[Path]) -> str:
        return stamp((inputs, [self.archived.get(key) for key in children]), files)


def _children(session: Session) -> list[str]:
    actions = (entry.action for entry in session.entries() if isinstance(entry, ToolCall))
    return [action.child for action in actions if isinstance(action, Subtask) and action.child]
