"""Works out what an export does to one session's files. Nothing is written here."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from cursor_archive.archive.leftovers import without_leftovers
from cursor_archive.archive.names import images_folder, new_page_path, under_key
from cursor_archive.archive.page_file import read_body
from cursor_archive.archive.rewriting import Text, redacted_pages, rewritten
from cursor_archive.archive.session_files import Change, NewPart, SessionFiles
from cursor_archive.archive.stored import StoredPart
from cursor_archive.config.options import Options
from cursor_archive.export.crediting import credited
from cursor_archive.export.images import ignore_the_rest, link_images, pictures_in
from cursor_archive.export.merging import Merged, merged
from cursor_archive.export.preparation import Preparation, children_in
from cursor_archive.export.relatives import Relatives, Subtasks, without
from cursor_archive.export.report import Outcome, State
from cursor_archive.guard.gate import Gate
from cursor_archive.model.problems import Problems
from cursor_archive.model.session import Session, session_key
from cursor_archive.pages import session_facts
from cursor_archive.pages.blocks import PROMPTS, Block
from cursor_archive.pages.frontmatter import Meta, join_page
from cursor_archive.pages.page import parts_of, render_blocks
from cursor_archive.redact import without_known
from cursor_archive.sources.registry import family_of
from cursor_archive.support.hashing import short_hash

_PARTS_UNPACKED = 4
"""Parts after this many are held compressed until written, to save memory."""


@dataclass(slots=True)
class Plan:
    outcome: Outcome
    change: Change
    next_state: State
    """What an export right after this one would say."""
    children: list[str]
    times: list[datetime | None]


@dataclass(slots=True)
class Planner:
    files: SessionFiles
    options: Options
    preparation: Preparation
    relatives: Relatives
    problems: Problems
    dry_run: bool
    begun_on: SessionFiles | None = None
    """The page that a new continuation starts from, so that all that was taken out there stays out."""
    _redactions: Counter[str] = field(default_factory=Counter)
    _subtasks: Subtasks = field(default_factory=Subtasks)
    _pictures: set[str] = field(default_factory=set)
    """The names of the pictures that the page shows."""
    _renderings: int = 0
    _size: int = 0

    def plan(self, session: Session, credentials: dict[str, str], *, resumes: bool) -> Plan:
        """The credentials that the session gives away are added to `credentials`."""
        files, family, start = self.files, family_of(session.source), self.begun_on or self.files
        children = {child: session_key(family, child) for child in children_in(session)}
        session, self._redactions = self.preparation.finish(session, start.meta, credentials, files.key)
        page = start.first_path or new_page_path(files.root, session.project, session.created, files.key)
        page = under_key(page, files.key) if self.begun_on else page
        images = link_images(session, page, self.problems) if self.options.copy_images else {}
        self._subtasks = self.relatives.subtasks_of(files, page, children, family)
        result, facts, change = None, files.meta, Change()
        if not (obstacle := start.fault()):
            if start.pages:
                redactor = self.preparation.redactor
                result = merged(start, session, self._render, self.options, redactor, credentials)
            obstacle = None if resumes or not result else _namesake(session, result) or _edit_in(result)
            facts, change = (
                self._held(result) if result and obstacle else self._updated(page, session, result)
            )
        if in_the_way := files.file_in_the_way(change):
            obstacle, change = in_the_way, Change()
        if not obstacle:
            change.writes |= {path: data for path, data in images.items() if path.name in self._pictures}
            shown = None if self.options.show_revisions else self._pictures
            ignore_the_rest(images_folder(page), shown, change)
        state, next_state = _states(result, change, is_held=obstacle is not None)
        name, title = page.relative_to(files.root).as_posix(), facts.get("title")
        outcome = Outcome(
            files.key, state, obstacle, name, title and str(title), self.problems, dict(self._redactions)
        )
        outcome.project, outcome.created = str(facts.get("project", "")), str(facts.get("created", ""))
        outcome.size = self._size
        return Plan(outcome, change, next_state, list(children.values()), [session.created, session.updated])

    def _render(self, session: Session) -> tuple[Iterator[Block], dict[str, Block]]:
        self._renderings += 1
        problems = self.problems if self._renderings == 1 else None
        entries, frames = render_blocks(session, self.options, self._subtasks.links, problems)
        return without(self._subtasks.left_out, entries), frames

    def _held(self, result: Merged) -> tuple[Meta, Change]:
        """Leave a held page's body alone, but take out of its front-matter what the person deleted."""
        first = result.stored.parts[0].page
        meta = without_leftovers(first.meta, result.stored.version.entries)
        writes = {} if meta == first.meta else {first.path: join_page(meta, read_body(first.path)).encode()}
        return meta, Change(dict(writes))

    def _updated(self, page: Path, session: Session, result: Merged | None) -> tuple[Meta, Change]:
        facts = self._facts(session, result)
        if not result:
            return facts, self.files.change_to(page, facts, self._parts(*self._render(session), {}), None)
        version, merge = result.version, result.merge
        me = self.preparation.redactor.scrub(self.preparation.author or "")[0]
        facts, theirs = credited(facts, result, me, self.files, self.relatives)
        self._redactions += result.redactions
        self.problems.warn("revision that this machine lacks, so an entry stays short or out", merge.withheld)
        self.problems.note("message that was taken off its page by a rewind or another copy", merge.stale)
        outdated = sum(part.outdated_edits for part in result.stored.parts)
        self.problems.warn("later change to a message that was edited by hand, and stays as it is", outdated)
        entries = without(self._subtasks.removed, version.entries)
        if merge.needs_revision:
            # The revision comes first, so entries can move to earlier parts without a moment in none.
            entries = (replace(block, part=1) for block in entries)
        parts = self._parts(entries, version.frames, result.stored.by_number())
        change = self.files.change_to(page, facts, parts, result.stored)
        scrub = partial(self._scrubbed, result)
        if merge.needs_revision and not self.begun_on:
            change.revision = theirs | self.files.as_revision(page, result.stored, scrub)
        if any(part.newly_edited for part in result.stored.parts):
            earlier = (page for pages in self.files.revisions.values() for page in pages)
            change.writes |= {page.path: text for page in earlier if (text := rewritten(page, scrub))}
        return facts, change

    def _scrubbed(self, result: Merged, meta: Meta, body: str) -> Text:
        """Take out of a revision what has been taken out of the page."""

        def redact(texts: list[Text]) -> tuple[list[Text], Counter[str]]:
            return self.preparation.redactor.scrub(without_known(texts, result.known)[0])

        return redacted_pages([(without_leftovers(meta, result.stored.version.entries), body)], redact)[0][0]

    def _facts(self, session: Session, result: Merged | None) -> Meta:
        facts, late = self.preparation.redactor.scrub(result.facts if result else session_facts(session))
        self._redactions.update(late)
        for name in ("files_changed", "files_read"):
            facts[name] = sorted(set(facts[name])) if result else facts[name]
        bookkeeping = {
            "named": bool(session.title),
            "project_id": session.project and session.project.id,
            "origin": result.version.origin if result else session.origin,
            "bookmark": session.bookmark,
            "shelved": result and result.merge.shelf.as_meta(),
        }
        return facts | {name: value for name, value in bookkeeping.items() if value}

    def _parts(
        self, entries: Iterable[Block], frames: Mapping[str, Block], on_disk: Mapping[int, StoredPart]
    ) -> list[NewPart]:
        parts: list[NewPart] = []
        redactor = self.preparation.redactor
        gate = Gate(self.files.root, redactor) if self.options.redact and not self.dry_run else None
        for number, part in enumerate(parts_of(entries, frames), 1):
            text, late = part.body, Counter[str]()
            if not (gate and self.files.pages and gate.is_known_clean(text.encode())):
                # Rendering joins and cuts strings, which can make a shape that none of them had alone.
                text, late = redactor.scrub(text)
            self._redactions.update(late)
            self._pictures.update(pictures_in(text))
            body = text.encode()
            self._size += len(body)
            if gate:
                gate.remember_clean(body)
            blocks = _dealt_out(text, part.blocks) if late else part.blocks
            parts.append(
                NewPart.of(blocks, body, packed=number > _PARTS_UNPACKED, before=on_disk.get(number))
            )
        return parts


def _namesake(session: Session, result: Merged) -> str | None:
    if not (session.named_after_file and result.merge.is_rewound):
        return None
    known = {block.name for block in result.version.entries} | set(map(short_hash, session.misread))
    if any(block.name in known for block in result.stored.version.entries if block.kind in PROMPTS):
        return None
    first = result.stored.parts[0].page
    return (
        f"{first.relative} shows another session from a file of the same name; rename this file, "
        f"or let it take the page with `cursor-archive export --resume {first.key}`"
    )


def _edit_in(result: Merged) -> str | None:
    first = result.stored.parts[0].page
    cure = f"`cursor-archive export --resume {first.key}`"
    if edited := next((part.page for part in result.stored.parts if part.newly_edited), None):
        return f"{edited.relative} was edited by hand; {cure} keeps the edit and adds new turns"
    if result.merge.rewinds_an_edit:
        return (
            f"{first.relative} was edited by hand in a turn that has since been rewound; "
            f"{cure} takes the new turns, which may say again what you took out"
        )
    return None


def _states(result: Merged | None, change: Change, *, is_held: bool) -> tuple[State, State]:
    if is_held:
        return State.HELD, State.HELD
    at_rest = State.KEPT if result and result.merge.holds_more else State.UNCHANGED
    if not (change.writes or change.deletions):
        return at_rest, at_rest
    return State.SUPERSEDED if change.revision is not None else State.WRITTEN, at_rest


def _dealt_out(body: str, blocks: list[Block]) -> list[Block]:
    """Split a redacted body back into its blocks. Redaction never changes the number of lines."""
    lines, position, dealt = body.split("\n"), 0, []
    for block in blocks:
        count = block.text.count("\n") + bool(block.stored)
        dealt.append(block.with_text("\n".join(lines[position : position + count])))
        position += count + bool(count)
    return dealt
