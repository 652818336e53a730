"""The sessions as the search takes them, for the site's index and for the terminal's."""

import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from itertools import chain
from pathlib import Path

from cursor_archive.archive import catalog
from cursor_archive.archive.conflicts import is_in_conflict
from cursor_archive.archive.names import key_in_name
from cursor_archive.archive.page_file import CONFLICT, PageFile, read_body
from cursor_archive.archive.withholding import fit_to_publish
from cursor_archive.config.options import Options
from cursor_archive.guard.gate import check_files
from cursor_archive.reading.facts import Facts, collect_facts
from cursor_archive.reading.page import ParsedPage
from cursor_archive.reading.passages import Passage, passages_in
from cursor_archive.redact import Redactor
from cursor_archive.search import Document, IndexedPart
from cursor_archive.search.terminal import indexing
from cursor_archive.search.terminal.database import Listing
from cursor_archive.search.terminal.keeping import Files, Indexed
from cursor_archive.site.addresses import Addresses
from cursor_archive.site.sessions import SiteSession, site_session
from cursor_archive.support.hashing import fingerprint

_MOMENT = "%Y-%m-%dT%H:%M:%S"


def document_of(session: SiteSession, addresses: Addresses, fingerprints: Mapping[Path, str]) -> Document:
    return Document(
        key=session.key + (session.revision or ""),
        title=f"{session.title} (earlier revision)" if session.revision else session.title,
        parts=tuple(
            IndexedPart(addresses.url(part.route), part.path, fingerprints[part.path])
            for part in session.parts
        ),
        project=session.project,
        author=session.author,
        source=session.source,
        models=session.models,
        date=session.created.strftime(_MOMENT) if session.created else "",
        updated=session.updated.strftime(_MOMENT) if session.updated else "",
        branches=session.branches,
        files_changed=session.files_changed,
        files_read=session.files_read,
        commits=tuple(commit.hash for commit in session.commits),
    )


def refresh_terminal_index(
    options: Options, connection: sqlite3.Connection, due: Files, is_whole: bool
) -> Indexed:
    """Index what a site would show. What would stop a build is left out here, with a warning."""
    with tempfile.TemporaryDirectory() as scratch:
        sessions, indexed = _searchable(options, due, Path(scratch))
        paths = [part.path for session in sessions for part in session.parts]
        fingerprints = {path: fingerprint([options.search_everything, path.read_bytes()]) for path in paths}
        documents = [document_of(session, Addresses(False), fingerprints) for session in sessions]
        listed = [(one, _listing(one, session)) for one, session in zip(documents, sessions, strict=True)]
        indexing.update(
            connection, listed, None if is_whole else due, partial(_passages, options.search_everything)
        )
    return indexed


def _searchable(options: Options, due: Files, scratch: Path) -> tuple[list[SiteSession], Indexed]:
    root = Path(options.archive)
    files, unfit = catalog.pages_and_faults(root, sorted(chain.from_iterable(due.values())))
    removed = catalog.removed_parents(root)
    # A page that cannot be read may be a draft, which would hide its subtasks too.
    shown = catalog.published_sessions(files, {*removed, *unfit}, revisions=False)
    for session in shown:
        if conflicted := next(filter(is_in_conflict, (page.path for page in session.parts)), None):
            unfit[session.key] = f"{conflicted}: {CONFLICT}"
    unfit |= _failing_the_gate([page for one in shown if one.key not in unfit for page in one.parts], options)
    shown = [session for session in shown if session.key not in unfit]
    hidden = {*removed, *unfit, *(page.key for page in files)} - {session.key for session in shown}
    shown = fit_to_publish(shown, hidden, catalog.children_of(removed | catalog.parents_of(files)), scratch)
    # Only a session without a title needs its page parsed here, for the first prompt.
    untitled = (page.path for session in shown if not session.meta.get("title") for page in session.parts)
    facts = defaultdict(Facts, {path: collect_facts(ParsedPage(read_body(path))) for path in untitled})
    redactor = Redactor(options)
    warnings = [f"not searched: {redactor.without_words(reason)}" for reason in unfit.values()]
    sessions = [site_session(one, facts.__getitem__, options.timezone) for one in shown]
    return sessions, Indexed(warnings, _telling_on_others(due, files, hidden))


def _telling_on_others(due: Files, pages: list[PageFile], hidden: set[str]) -> set[str | None]:
    """Hidden sessions, continuations, and those that have a file of another name."""
    odd = [page for page in pages if page.continues or page.key != key_in_name(page.path.name)]
    keys = {key for key in due if due[key] and (key in hidden or key is None)}
    return keys | {page.key for page in odd} | {key_in_name(page.path.name) for page in odd}


def _failing_the_gate(pages: list[PageFile], options: Options) -> dict[str, str]:
    root, redactor = Path(options.archive), Redactor(options)
    # The gate names a page without the words that its path must not hold.
    keys = {root / redactor.without_words(page.relative): page.key for page in pages}
    return {
        keys[path]: f"{path}:{finding.line}: {finding.kind}; `cursor-archive scrub` redacts it"
        for path, finding in check_files([page.path for page in pages], options, root)
    }


def _passages(everything: bool, page: Path) -> list[Passage]:
    return passages_in(ParsedPage(read_body(page)), everything)


def _listing(document: Document, session: SiteSession) -> Listing:
    return Listing(
        key=session.key,
        id=session.id,
        title=session.title,
        project=session.project,
        project_identity=session.project_identity,
        author=session.author,
        source=session.source,
        models=session.models,
        date=document.date,
        updated=document.updated,
        pages=[part.relative for part in session.parts],
        routes=[part.route for part in session.parts],
    )
