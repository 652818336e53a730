"""Redacted sessions straight from the stores, for listing, picking and the library. Nothing is written."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from cursor_archive.archive.lookup import Lookup
from cursor_archive.archive.names import current
from cursor_archive.config.options import Options
from cursor_archive.export.choice import UNPICKED, Choice
from cursor_archive.export.filters import Filters
from cursor_archive.export.listing import facts_of, newest_first
from cursor_archive.export.preparation import Preparation, SkipError, describe_failure
from cursor_archive.export.report import Outcome, State
from cursor_archive.export.run import Export
from cursor_archive.guard.privacy import is_marked_private
from cursor_archive.model.problems import Problems
from cursor_archive.model.session import Session, session_key
from cursor_archive.pages import render_parts, session_facts
from cursor_archive.pages.frontmatter import Meta, join_page
from cursor_archive.sources.base import SessionRef
from cursor_archive.support.errors import SourceError
from cursor_archive.support.parallel import map_in_processes

ONLY_IN_ARCHIVE = "session that is only in the archive"


def read_sessions(options: Options, problems: Problems | None = None) -> Iterator[Session]:
    """The chosen sessions of `options.sources`, redacted, one at a time."""
    problems = problems or Problems()
    preparation = _for_every_project(options)
    found = preparation.selection.find_sessions(problems)
    if not found.stores:
        raise SourceError(found.why_empty())
    ruled_out = Filters(preparation.selection, found.refs, ()).check(found.parents()) if found.refs else {}
    for key, ref in found.refs.items():
        if key not in ruled_out and (session := _session(preparation, ref, problems)):
            yield session


def list_sessions(
    options: Options, problems: Problems, typed: Collection[str]
) -> tuple[list[Meta], list[str]]:
    """The key, state and front-matter of each chosen session, newest first; and the filters' warnings."""
    export = Export.begin(_for_every_project(options), typed, dry_run=True)
    choice, preparation = export.choice, export.preparation
    problems.merge(export.problems)
    if not choice.found.stores:
        raise SourceError(choice.found.why_empty())
    warnings, keys, left_out = list(choice.filters.warnings), _chosen(export), choice.reasons()
    paged = {key: None for key in keys if key not in left_out and current(choice.archived.get(key, []))}
    # These come first, since a private one changes its parent's page.
    listed = _from_stores(preparation, choice, [key for key in keys if key not in paged], problems)
    outcomes = {outcome.key: outcome for outcome in export.run(paged).outcomes}
    listed |= _from_pages(preparation, Lookup(export.root, choice.archived), outcomes.values(), problems)
    rest = [key for key in paged if _is_to_load(outcomes[key], choice)]
    listed |= _from_stores(preparation, choice, rest, problems)
    states = {key: _state(key, choice, outcomes.get(key)) for key in keys if key in listed}
    problems.note(ONLY_IN_ARCHIVE, len(choice.archived.keys() - choice.refs.keys() - choice.removed))
    return newest_first([{"key": key, "state": states[key], **listed[key]} for key in states]), warnings


def _chosen(export: Export) -> list[str]:
    choice, selection = export.choice, export.preparation.selection
    places = {key: selection.projects.place(ref.workspace) for key, ref in choice.refs.items()}
    return [key for key in places if not (key in choice.ruled_out or selection.why_not_project(places[key]))]


def _is_to_load(outcome: Outcome, choice: Choice) -> bool:
    if outcome.state is State.SKIPPED:
        return outcome.key in choice.private  # Any other is empty, or a filter leaves it out.
    return outcome.state is not State.UNCHANGED


def _from_stores(
    preparation: Preparation, choice: Choice, keys: list[str], problems: Problems
) -> dict[str, Meta]:
    listed, jobs = dict[str, Meta](), [(key, choice.refs[key]) for key in keys]
    for key, facts, is_private, its_problems in map_in_processes(partial(_facts, preparation), jobs):
        problems.merge(its_problems)
        listed |= {key: facts} if facts else {}
        choice.add_private([key] if is_private else ())
    return listed


def _from_pages(
    preparation: Preparation, lookup: Lookup, outcomes: Iterable[Outcome], problems: Problems
) -> dict[str, Meta]:
    """A page that an export would leave alone has its session's facts, which spares loading that."""
    listed = {}
    for outcome in (one for one in outcomes if one.state is State.UNCHANGED):
        problems.merge(outcome.problems)
        listed[outcome.key] = facts_of(lookup.files(outcome.key).meta)
    # Anybody may have edited them.
    return dict(zip(listed, preparation.redactor.scrub(list(listed.values()))[0], strict=True))


def _state(key: str, choice: Choice, outcome: Outcome | None) -> str:
    """`outcome` is what an export would do to the session's page, if it has one."""
    if key in choice.removed:
        return "removed"
    if key in choice.private:
        return "private"
    if not outcome or outcome.reason == UNPICKED:
        return "new"
    if outcome.state in (State.HELD, State.FAILED):
        return "held"
    return "grown" if outcome.has_written else "shared"


def page_of(preparation: Preparation, ref: SessionRef, key: str, problems: Problems) -> Iterator[bytes]:
    redactor = preparation.redactor
    session, _ = preparation.finish(preparation.load(ref, problems), {})
    yield join_page(redactor.scrub(session_facts(session))[0] | {"key": key}, "").encode()
    for index, part in enumerate(render_parts(session, preparation.selection.options, problems)):
        yield (b"\n" if index else b"") + redactor.scrub(part.body)[0].encode()


def _for_every_project(options: Options) -> Preparation:
    # The default limit guards a repository, and nothing goes into one here.
    return Preparation.of(replace(options, projects=options.projects or "all"))


def _session(preparation: Preparation, ref: SessionRef, problems: Problems) -> Session | None:
    try:
        preparation.placement(ref.workspace, {})
        return preparation.finish(preparation.load(ref, problems), {})[0]
    except SkipError:
        return None
    except Exception as error:
        problems.warn(f"session {session_key(ref.family, ref.id)}: {describe_failure(error)}")
        return None


def _facts(preparation: Preparation, job: tuple[str, SessionRef]) -> tuple[str, Meta | None, bool, Problems]:
    """The key, the front-matter, whether the title marks it as private, and what could not be read."""
    key, ref = job
    if session := _session(preparation, ref, problems := Problems()):
        return key, session_facts(session), is_marked_private(session), problems
    return key, None, False, problems
