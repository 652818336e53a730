"""Takes one session from its store to its pages. It runs in a worker process."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cursor_archive.archive.authorship import continuation_key
from cursor_archive.archive.ignoring import ignore_revisions
from cursor_archive.archive.session_files import SessionFiles
from cursor_archive.config.options import Options
from cursor_archive.export.crediting import PartsFromPageError
from cursor_archive.export.memory import Memo, stamp, without_text
from cursor_archive.export.planning import Plan, Planner
from cursor_archive.export.preparation import Preparation, SkipError, describe_failure
from cursor_archive.export.relatives import Relatives
from cursor_archive.export.report import PRIVATE, Outcome, State
from cursor_archive.guard.privacy import is_marked_private
from cursor_archive.model.problems import Problems
from cursor_archive.model.session import session_key
from cursor_archive.pages.frontmatter import Meta
from cursor_archive.redact.hashed import is_machine_drawn
from cursor_archive.sources.base import SessionRef
from cursor_archive.support.errors import CursorArchiveError


@dataclass(frozen=True, slots=True)
class Job:
    ref: SessionRef
    key: str
    resumes: bool
    """The person has asked for new turns to be added to a page that they edited."""


@dataclass(slots=True)
class SessionExporter:
    root: Path
    options: Options
    preparation: Preparation
    relatives: Relatives
    dry_run: bool
    is_for_others: bool

    def __call__(self, job: Job) -> tuple[Outcome, Memo | None, dict[str, str]]:
        """The third result is the credentials that the session gave away, with their kinds."""
        problems, found = Problems(), dict[str, str]()
        try:
            return *self._export(job, problems, found), found
        except SkipError as skip:
            outcome = Outcome(job.key, State.SKIPPED, str(skip), problems=problems)
            return replace(outcome, is_private=outcome.reason == PRIVATE), None, found
        except Exception as error:
            # One session, whatever is wrong with it, must not cost the others.
            return Outcome(job.key, State.FAILED, describe_failure(error), problems=problems), None, found

    def recalled(self, remembered: tuple[Job, Memo]) -> Outcome | None:
        """The outcome of the last export, if nothing that it depended on has changed."""
        job, memo = remembered
        try:
            if job.resumes or not job.ref.still_matches(memo.receipt):
                return None
            if memo.stamp != self._stamp(job, self._inputs(job), memo.children, self._paths(job)):
                return None
            if memo.outcome.is_private and self.is_for_others:
                return None
            if reason := self.preparation.selection.why_not_dates(memo.times):
                return Outcome(job.key, State.SKIPPED, reason, problems=memo.outcome.problems)
            if memo.outcome.page:
                return memo.outcome
            page = SessionFiles.read(self.root, job.key, self._paths(job)).pages[0]
            return replace(memo.outcome, page=page.relative, title=page.meta.get("title"))
        except (CursorArchiveError, OSError):
            return None

    def _export(self, job: Job, problems: Problems, found: dict[str, str]) -> tuple[Outcome, Memo | None]:
        if not self._paths(job):
            self.preparation.placement(job.ref.workspace, {})
        # Taken before the load: a message that arrives between the two is then picked up next time.
        inputs = self._inputs(job)
        plan, files = self.planned(job, problems, found)
        if self.dry_run:
            return plan.outcome, None
        try:
            if plan.outcome.state is State.SUPERSEDED and not self.options.show_revisions:
                ignore_revisions(self.root)
            files.apply(plan.change)
        except (CursorArchiveError, OSError) as error:
            return replace(
                plan.outcome, state=State.FAILED, reason=describe_failure(error), unwritable=True
            ), None
        is_one_off = job.resumes or plan.change.deletions or files.key != job.key
        if is_one_off or self.options.copy_images or (receipt := job.ref.receipt()) is None:
            return plan.outcome, None
        next_time = replace(plan.outcome, state=plan.next_state)
        if not self.options.redact:
            if next_time.reason:
                return plan.outcome, None
            next_time = without_text(next_time)
        written = {path for path in plan.change.paths if path.suffix == ".md"}
        new_stamp = self._stamp(job, inputs, plan.children, written.union(self._paths(job)))
        has_passwords = not all(map(is_machine_drawn, found))
        return plan.outcome, Memo(new_stamp, next_time, plan.children, receipt, has_passwords, plan.times)

    def planned(self, job: Job, problems: Problems, found: dict[str, str]) -> tuple[Plan, SessionFiles]:
        """What is to be written, and to which files. They can be those of a new continuation."""
        files = SessionFiles.read(self.root, job.key, self._paths(job))
        job.ref.consult(partial(self._page_of, job.ref.family))
        try:
            plan = self._plan(job, files, None, problems, found)
        except PartsFromPageError:
            key = continuation_key(job.key, self.preparation.author or "")
            begun_on, files = files, SessionFiles.read(self.root, key, [])
            plan = self._plan(job, files, begun_on, Problems(), found)
            plan.outcome.key, plan.outcome.problems = job.key, problems
        return plan, files

    def _plan(
        self,
        job: Job,
        files: SessionFiles,
        begun_on: SessionFiles | None,
        problems: Problems,
        found: dict[str, str],
    ) -> Plan:
        session = self.preparation.load(job.ref, problems)
        if (is_private := is_marked_private(session)) and self.is_for_others:
            raise SkipError(PRIVATE)
        planner = Planner(
            files, self.options, self.preparation, self.relatives, problems, self.dry_run, begun_on
        )
        plan = planner.plan(session, found, resumes=job.resumes)
        plan.outcome.is_private = is_private
        return plan

    def is_marked_private(self, ref: SessionRef) -> bool:
        """A session that cannot be read is reported when its own turn comes."""
        with suppress(Exception):
            return is_marked_private(self.preparation.load(ref, Problems()))
        return False

    def credentials_in(self, ref: SessionRef) -> dict[str, str]:
        """A session that cannot be read is reported when an export chooses it."""
        found: dict[str, str] = {}
        with suppress(Exception):
            self.preparation.redactor.redact(self.preparation.load(ref, Problems()), found)
        return found

    def _page_of(self, family: str, session_id: str) -> Meta | None:
        key = session_key(family, session_id)
        if paths := self.relatives.archived.get(key):
            return SessionFiles.read(self.root, key, paths).meta or None
        return {} if key in self.relatives.removed or key in self.relatives.excluded else None

    def _paths(self, job: Job) -> list[Path]:
        return self.relatives.archived.get(job.key, [])

    def _inputs(self, job: Job) -> tuple[object, ...]:
        placement = self.preparation.selection.projects.place(job.ref.workspace)
        return job.ref.fingerprint(), placement.project, placement.is_guess

    def _stamp(self, job: Job, inputs: tuple[object, ...], children: list[str], files: Iterable[Path]) -> str:
        return stamp(
            (inputs, self.relatives.state_of([*children, *self.relatives.children.get(job.key, ())])), files
        )
