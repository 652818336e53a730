"""From a ref to a session that is chosen, placed in its project and redacted."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from cursor_archive.config.options import Options
from cursor_archive.export.credentials import Credentials
from cursor_archive.export.projects import Placement, placement_with_page
from cursor_archive.export.report import NO_MESSAGES
from cursor_archive.export.selection import Selection
from cursor_archive.model.actions import Subtask
from cursor_archive.model.problems import Problems
from cursor_archive.model.session import Session, ToolCall, Workspace, says_something, session_key
from cursor_archive.pages.blocks import Kind
from cursor_archive.pages.frontmatter import Meta
from cursor_archive.redact import Redactor
from cursor_archive.sources.base import SessionRef
from cursor_archive.sources.registry import family_of
from cursor_archive.support import git
from cursor_archive.support.errors import CursorArchiveError
from cursor_archive.support.hashing import fingerprint


class SkipError(Exception):
    """The session is left out on purpose; the message is the reason."""


@dataclass(slots=True)
class Preparation:
    selection: Selection
    redactor: Redactor
    author: str | None
    credentials: Credentials

    @classmethod
    def of(cls, options: Options) -> "Preparation":
        selection, redactor = Selection.of(options), Redactor(options)
        author = options.author or git.user_name(Path(options.archive))
        return cls(selection, redactor, author, Credentials.of(options, redactor))

    def digest(self) -> str:
        """A fingerprint of everything that shapes a page, apart from the session."""
        selection = self.selection
        # The options can hold a client's name, which only the redactor's slow hash may stand for.
        options = replace(selection.options, redact_words=(), redact_patterns=(), redact_allow=())
        # These filters only choose sessions, so exports with and without them share what they remember.
        options = replace(options, ids=(), agents=(), since=None, until=None)
        options = replace(
            options, projects=None if selection.wanted is None else options.projects, share="all"
        )
        return fingerprint(
            [options, selection.repository, selection.places(), self.redactor.digest, self.author]
        )

    def load(self, ref: SessionRef, problems: Problems) -> Session:
        session = ref.load(problems)
        if session is None or not any(map(says_something, session.entries())):
            raise SkipError(NO_MESSAGES)
        return session

    def placement(self, workspace: Workspace | None, archived: Meta) -> Placement:
        placement = placement_with_page(self.selection.projects.place(workspace), archived)
        if reason := self.selection.why_not_project(placement):
            raise SkipError(reason)
        return placement

    def finish(
        self, session: Session, archived: Meta, credentials: dict[str, str] | None = None, key: str = ""
    ) -> tuple[Session, Counter[str]]:
        """`archived` is the front-matter of the session's page, if it has one."""
        session.project = self.placement(session.workspace, archived).project
        if reason := self.selection.why_not_dates([session.created, session.updated]):
            raise SkipError(reason)
        _carry_over(archived, session)
        session.author = str(archived["author"]) if archived.get("author") else self.author
        key = key or session_key(family_of(session.source), session.id)
        names = f"{session.id} {session.parent} {session.project} {' '.join(children_in(session))}"
        return self.redactor.redact(
            session, credentials, partial(self.credentials.to_take_out, key, names=names)
        )


def children_in(session: Session) -> list[str]:
    """The ids of the subtasks that the session started."""
    actions = (entry.action for entry in session.entries() if isinstance(entry, ToolCall))
    return [action.child for action in actions if isinstance(action, Subtask) and action.child]


def _carry_over(archived: Meta, session: Session) -> None:
    """Keep the title and parent that the page knows and the store has since lost."""
    if archived.get("named") and archived.get("title"):
        session.title = session.title or str(archived["title"])
    if archived.get("parent") and not session.parent:
        session.parent = str(archived["parent"])
        if (first := session.turns[0].prompt) and str(archived.get("entries")).startswith(Kind.BRIEF):
            first.typed = False


def describe_failure(error: Exception) -> str:
    # Another library's message can quote the text that it failed on.
    return str(error) if isinstance(error, CursorArchiveError) else f"unexpected {type(error).__name__}"
