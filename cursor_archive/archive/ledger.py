"""A page's record of which entries it holds, since its text cannot tell a rewind from a changed option."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from cursor_archive.archive.names import short_hash
from cursor_archive.model import Entry, Prompt, Reply, Thinking, ToolCall, is_omitted


class Mark(StrEnum):
    PROMPT = "p"
    BRIEF = "b"
    GIST = "g"
    """No entry: a few bits of a prompt's text, by which another origin's copy of it is known."""
    MESSAGE = "m"
    THOUGHT = "t"
    CALL_WITH_RESULT = "r"
    CALL = "c"
    OTHER = "e"


_HOLLOW = (Mark.CALL, Mark.OTHER)


@dataclass(frozen=True, slots=True)
class Ledger:
    origin: str
    marks: dict[str, str]
    """By the hash of the entry's id."""
    gists: Counter[str]

    @classmethod
    def parse(cls, origin: str, lines: Iterable[str]) -> "Ledger":
        words = [word for line in lines for word in line.split()]
        marks = {word[1:]: word[0] for word in words if word[0] != Mark.GIST}
        return cls(origin, marks, Counter(word for word in words if word[0] == Mark.GIST))

    def has_more_than(self, other: "Ledger") -> bool:
        """It holds an entry, or an entry's content, that the other lacks."""
        return any(
            name not in other.marks or (mark not in _HOLLOW and other.marks[name] in _HOLLOW)
            for name, mark in self.marks.items()
        )

    def outnumbers(self, other: "Ledger") -> bool:
        """The comparison for two origins, whose ids are unrelated and who divide prose differently."""
        counts = zip(self._counts(), other._counts(), strict=True)
        return bool(self.gists - other.gists) or any(mine > theirs for mine, theirs in counts)

    def _counts(self) -> tuple[int, ...]:
        marks = "".join(self.marks.values()).replace(Mark.BRIEF, Mark.PROMPT)
        results = marks.count(Mark.CALL_WITH_RESULT)
        answered_prompts = sum(Mark.MESSAGE in turn for turn in marks.split(Mark.PROMPT))
        return Mark.THOUGHT in marks, answered_prompts, results + marks.count(Mark.CALL), results


def ledger_line(entries: Iterable[Entry]) -> str:
    return " ".join(word for entry in entries if not is_omitted(entry) for word in _words(entry))


def _words(entry: Entry) -> Iterator[str]:
    yield _mark(entry) + short_hash(entry.id)
    if isinstance(entry, Prompt):
        yield Mark.GIST + short_hash("".join(filter(str.isalnum, entry.text[:2000])), 3)
        if entry.injections:
            yield Mark.OTHER + short_hash(f"{entry.id} injections")


def _mark(entry: Entry) -> Mark:
    match entry:
        case Prompt():
            return Mark.PROMPT if entry.typed else Mark.BRIEF
        case Reply():
            return Mark.MESSAGE
        case Thinking() if entry.text:
            return Mark.THOUGHT
        case ToolCall():
            return Mark.CALL_WITH_RESULT if entry.has_result else Mark.CALL
    return Mark.OTHER
