"""Exports the chosen sessions in waves, and then spreads what they gave away over the archive."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from cursor_archive.archive.catalog import parents_of, paths_by_key
from cursor_archive.archive.page_file import read_text
from cursor_archive.archive.session_files import SessionFiles
from cursor_archive.export.choice import Choice
from cursor_archive.export.memory import Memo
from cursor_archive.export.report import PRIVATE, Outcome, State
from cursor_archive.export.stumps import Stumps
from cursor_archive.export.sweeping import Sweep
from cursor_archive.export.worker import Job, SessionExporter
from cursor_archive.model.problems import Problems
from cursor_archive.redact import without_known
from cursor_archive.support.errors import ArchiveError
from cursor_archive.support.parallel import map_in_processes

_CHECKS_PER_EXPORT = 80
_MANY = 3000
"""With so many sessions, a worker's start is little of the run, and this process is large already."""
_HEAD = 64_000


@dataclass(slots=True)
class Waves:
    exporter: SessionExporter
    jobs: dict[str, Job]
    choice: Choice
    memos: dict[str, Memo]
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    _read: set[str] = field(default_factory=set)
    """The sessions whose messages this run has read."""
    _asked: set[str] = field(default_factory=set)
    """The parents and originals whose titles it has read."""

    def export(self, progress: Callable[[int], None]) -> None:
        self.exporter.preparation.credentials.relate(self.choice.parents)
        for outcome in self._in_waves(self.jobs):
            self.outcomes[outcome.key] = outcome
            progress(len(self.outcomes))

    def spread(self, problems: Problems) -> list[Outcome]:
        """Take each credential out of the other pages, and return the sessions that lost one there."""
        exporter, credentials = self.exporter, self.exporter.preparation.credentials
        self._gather_passwords()
        if not (credentials.hashes.kinds or credentials.passwords):
            return []
        # This option can cut through a value, which then only the store shows whole.
        cuts = exporter.options.max_content_length
        stumps = Stumps(credentials.news) if cuts and credentials.news else None
        archived = paths_by_key(exporter.root) if self._read else exporter.relatives.archived
        swept = list(Sweep(exporter.root, credentials, problems, exporter.dry_run, stumps).of(archived))
        # Another export makes each page what a later one would, with its title and its cuts.
        keys, every = {outcome.key for outcome in swept}, {**self.jobs, **self.memos}
        self._again([k for k in every if k in keys or stumps or (cuts and credentials.passwords_for(k))])
        for key in self._read:
            title = self.outcomes[key].title
            known = credentials.to_take_out(key, [(title or "").encode(errors="replace")])
            self.outcomes[key].title = without_known(title, known)[0]
        return swept

    def _gather_passwords(self) -> None:
        """No password is kept, so an unchanged session is read again if one of its relatives has changed."""
        credentials, memos = self.exporter.preparation.credentials, self.memos
        relatives = {one for key in self._read for one in credentials.relatives_of(key)} - self._read
        unread = sorted(key for key in relatives if key not in memos or memos[key].has_passwords)
        self._again([key for key in unread if key in self.jobs and key in memos])
        # One that a filter leaves out is not written, but its passwords go from the others all the same.
        left_out = [key for key in unread if key not in self._read and key in self.choice.refs]
        found = map_in_processes(self.exporter.credentials_in, [self.choice.refs[key] for key in left_out])
        for key, its in zip(left_out, found, strict=True):
            credentials.learn(key, its)
        if credentials.passwords:
            credentials.relate({**self.choice.parents, **self._parents_on_pages()})

    def _parents_on_pages(self) -> dict[str, str | None]:
        """The parents of the sessions that no store has any more."""
        parents: dict[str, str | None] = {}
        for key, paths in self.exporter.relatives.archived.items():
            with suppress(ArchiveError, OSError):
                # Few pages have a parent, and parsing the front-matter of all would be slow.
                if key not in self.choice.parents and any(
                    "\nparent: " in read_text(one, _HEAD) for one in paths
                ):
                    parents |= parents_of(SessionFiles.read(self.exporter.root, key, paths).pages)
        return parents

    def _again(self, keys: Collection[str]) -> None:
        """A session that is not chosen only loses its memo, so the next export that chooses it reads it."""
        for key in keys:
            self.memos.pop(key, None)
        for second in self._in_waves(key for key in keys if key in self.jobs):
            first = self.outcomes[second.key]
            stands = first.has_written and second.state in (State.UNCHANGED, State.KEPT, State.WRITTEN)
            state = first.state if stands else second.state
            self.outcomes[second.key] = replace(second, state=state, problems=first.problems)

    def _in_waves(self, keys: Iterable[str]) -> Iterator[Outcome]:
        for wave in _children_first(list(keys), self.choice.parents):
            if self._read:
                archived = paths_by_key(self.exporter.root)
                self.exporter.relatives = replace(self.exporter.relatives, archived=archived)
            for outcome in self._wave([self.jobs[key] for key in wave]):
                if outcome.is_private:
                    self._keep_private([outcome.key])
                yield outcome
            self.exporter.preparation.credentials.hashes.expect_searches()

    def _keep_private(self, keys: Iterable[str]) -> None:
        self.choice.add_private(keys)
        self.exporter.relatives.excluded.update(self.choice.hidden())

    def _read_titles_above(self, jobs: list[Job]) -> None:
        """Children and forks can be written first, so it must be known by then what is private."""
        choice, above = self.choice, list[str]()
        for key in (job.key for job in jobs):
            parent = choice.above.get(key)
            while parent and parent not in self._asked:
                self._asked.add(parent)
                above += [parent] if parent in choice.refs else []
                parent = choice.above.get(parent)
        marks = map_in_processes(self.exporter.is_marked_private, [choice.refs[key] for key in above])
        if marked := [key for key, is_marked in zip(above, marks, strict=True) if is_marked]:
            self._keep_private(marked)

    def _wave(self, jobs: list[Job]) -> Iterator[Outcome]:
        """Export the sessions that have changed since their memos, and renew those memos."""
        exporter, memos = self.exporter, self.memos
        # Newest first: those have most likely changed, and the rules then load while the rest are checked.
        remembered = [(job, memos[job.key]) for job in reversed(jobs) if job.key in memos]
        recalled = map_in_processes(exporter.recalled, remembered, items_per_session=_CHECKS_PER_EXPORT)
        for (job, _), last_outcome in zip(remembered, recalled, strict=True):
            if last_outcome:
                yield last_outcome
            else:
                del memos[job.key]
                exporter.preparation.redactor.expect_work()
        due = [job for job in jobs if job.key not in memos]
        if self.choice.is_for_others:
            self._read_titles_above(due)
            yield from (
                Outcome(job.key, State.SKIPPED, PRIVATE) for job in due if job.key in self.choice.private
            )
            due = [job for job in due if job.key not in self.choice.private]
        for outcome, memo, found in map_in_processes(exporter, due, joins_in=len(self.jobs) < _MANY):
            exporter.preparation.credentials.learn(outcome.key, found)
            if outcome.state is not State.SKIPPED:
                self._read.add(outcome.key)
            if memo:
                memos[outcome.key] = memo
            yield outcome


def _children_first(keys: list[str], parents: Mapping[str, str | None]) -> list[list[str]]:
    """A page links to its children's pages, so those are written in an earlier wave."""
    heights: dict[str, int] = defaultdict(int)
    for key in keys:
        line = [key]
        while (parent := parents.get(line[-1])) and parent not in line and heights[parent] < len(line):
            heights[parent] = len(line)
            line.append(parent)
    waves = defaultdict(list)
    for key in keys:
        waves[heights[key]].append(key)
    return [waves[height] for height in sorted(waves)]
