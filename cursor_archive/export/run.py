"""One export: it mends the archive, chooses sessions, and brings their pages up to date."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from cursor_archive.archive import catalog
from cursor_archive.archive.ignoring import ignore_revisions, share_revisions
from cursor_archive.archive.names import folder_and_day, is_revision
from cursor_archive.config import choices
from cursor_archive.config.options import Options
from cursor_archive.export.choice import Choice, choose
from cursor_archive.export.credentials import Credentials
from cursor_archive.export.memory import Memo, recall, remember, without_text
from cursor_archive.export.mending import Mender
from cursor_archive.export.preparation import Preparation
from cursor_archive.export.relatives import Relatives
from cursor_archive.export.report import ExportReport, Outcome, State
from cursor_archive.export.waves import Waves
from cursor_archive.export.worker import Job, SessionExporter
from cursor_archive.guard.privacy import withdraw
from cursor_archive.guard.removal import clear_away
from cursor_archive.model.problems import Problems

_CHECKS_PER_RULE_LOAD = 800
"""With this many sessions to check, the secret rules can load meanwhile and delay nothing."""

Progress = Callable[[int, int], None]
"""Called with the number of sessions done, and the total."""


@dataclass(slots=True)
class Export:
    root: Path
    dry_run: bool
    preparation: Preparation
    choice: Choice
    problems: Problems
    _memos: dict[str, Memo] = field(repr=False)
    _mended: list[Outcome]

    @classmethod
    def begin(
        cls, preparation: Preparation, typed: Collection[str], *, dry_run: bool, copy: Path | None = None
    ) -> Self:
        """Unless it is a dry run, the archive or its `copy` must be locked until the export has run."""
        options, problems = preparation.selection.options, Problems()
        root = copy or Path(options.archive)
        preparation.credentials = Credentials.of(options, preparation.redactor, records=not (dry_run or copy))
        memos = recall(root, preparation.digest())
        if not memos or len(memos) >= _CHECKS_PER_RULE_LOAD:
            preparation.redactor.expect_work()
        archived = catalog.paths_by_key(root)
        mended = list(Mender(root, options, preparation.redactor, dry_run).mend(archived))
        choice = choose(
            preparation, root, catalog.paths_by_key(root) if mended else archived, problems, typed
        )
        return cls(root, dry_run, preparation, choice, problems, memos, mended)

    @property
    def options(self) -> Options:
        return self.preparation.selection.options

    def run(
        self, keys: Collection[str], resume: Collection[str] = (), progress: Progress | None = None
    ) -> ExportReport:
        """Export the chosen sessions among `keys`."""
        choice, problems = self.choice, self.problems
        resumed = {key for name in resume for key in choice.filters.one_session(name)}
        outcomes = {key: Outcome(key, State.SKIPPED, reason) for key, reason in choice.reasons().items()}
        outcomes |= {one.key: one for one in self._mended if self.dry_run or one.state is State.HELD}
        if not self.dry_run:
            self._tidy()
        children = catalog.children_of(choice.parents)
        relatives = Relatives(choice.archived, children, choice.removed, choice.hidden())
        exporter = SessionExporter(
            self.root, self.options, self.preparation, relatives, self.dry_run, choice.is_for_others
        )
        jobs = {key: Job(choice.refs[key], key, key in resumed) for key in keys if key not in outcomes}
        waves = Waves(exporter, jobs, choice, self._memos)
        waves.export(lambda done: progress(len(keys) - len(jobs) + done, len(keys)) if progress else None)
        swept = waves.spread(problems)
        outcomes |= waves.outcomes
        self._mend_around([one.page for one in waves.outcomes.values() if one.has_written and one.page])
        for outcome in waves.outcomes.values():
            problems.merge(outcome.problems)
        report = ExportReport(self.root, [outcomes[key] for key in keys], problems, dry_run=self.dry_run)
        report.nothing_found = None if choice.refs else choice.found.why_empty()
        report.filter_warnings, report.swept, report.mended = choice.filters.warnings, swept, self._mended
        report.agents = {key: ref.family for key, ref in choice.refs.items()}
        if not self.dry_run:
            remember(self.root, self.preparation.digest(), dict(self._memos_to_keep()))
        self._see_to_privacy(report)
        return report

    def _memos_to_keep(self) -> Iterator[tuple[str, Memo]]:
        for key, memo in self._memos.items():
            if key in self.choice.refs:
                yield key, memo
            elif self.options.agents and key in self.choice.archived and not memo.outcome.reason:
                # It may be another agent's, whose page can lose its title before that agent's next export.
                yield key, replace(memo, outcome=without_text(memo.outcome))

    def _tidy(self) -> None:
        """Finish any `remove` that git brought only in part, and keep the archive's .gitignore right."""
        root, choice = self.root, self.choice
        if choice.removed & choice.archived.keys():
            pages = catalog.readable_pages(root)
            clear_away(root, pages, choice.removed, catalog.removed_parents(root) | catalog.parents_of(pages))
            choice.archived = catalog.paths_by_key(root)
        if self.options.show_revisions:
            share_revisions(root)
        elif any(is_revision(path) for paths in choice.archived.values() for path in paths):
            ignore_revisions(root)

    def _mend_around(self, written: Sequence[str]) -> None:
        """What has just been taken out of a page goes from its continuations too, which stand beside it."""
        if days := set() if self.dry_run else {folder_and_day(self.root / page) for page in written}:
            archived = catalog.paths_by_key(self.root).items()
            near = {key: paths for key, paths in archived if folder_and_day(paths[0]) in days}
            known = {outcome.key for outcome in self._mended}
            mender = Mender(self.root, self.options, self.preparation.redactor, dry_run=False)
            self._mended += [outcome for outcome in mender.mend(near) if outcome.key not in known]

    def _see_to_privacy(self, report: ExportReport) -> None:
        choice, archive = self.choice, Path(self.options.archive)
        if self.root != archive:
            return
        if not self.dry_run:
            # A title or a link to a parent can go from the store, and the session must stay private.
            new = choice.private - choices.private_sessions().keys()
            choices.mark_private({key: choice.above.get(key) for key in new})
        if choice.is_for_others and not self.dry_run:
            choices.note_archive(archive)
        if choice.is_for_others and not choice.private.isdisjoint(choice.archived):
            withdrawal = withdraw(archive, choice.private, self.preparation.author, dry_run=self.dry_run)
            report.withdrawn = [] if self.dry_run else withdrawal.lines()
            report.filter_warnings += withdrawal.warnings()
