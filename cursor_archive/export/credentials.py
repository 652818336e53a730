"""What other sessions have shown to be credentials."""

import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import msgspec

from cursor_archive.archive.catalog import children_of
from cursor_archive.config.options import Options
from cursor_archive.config.personal import credentials_note, make_private
from cursor_archive.redact import Redactor
from cursor_archive.redact.hashed import Hashes, Trace, is_machine_drawn


@dataclass(slots=True, repr=False)
class Credentials:
    """Machine-drawn ones hold for the whole archive. Any other is a password, and holds for one family."""

    redactor: Redactor
    hashes: Hashes
    note: Path | None = None
    """The file that new hashes are added to. Its first line is the salt, and each other is a `Trace`."""
    news: dict[str, str] = field(default_factory=dict)
    """The machine-drawn values that this run was the first to find, with their kinds."""
    passwords: dict[str, dict[str, str]] = field(default_factory=dict)
    """By the session that gave them away. They could be guessed from a hash, so they stay in memory."""
    _families: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, options: Options, redactor: Redactor, *, records: bool = False) -> Self:
        """With `records`, what it learns is kept for later runs. The archive must then be locked."""
        note, lines = credentials_note(Path(options.archive).resolve()), []
        with suppress(OSError):
            lines = note.read_bytes().splitlines() if options.redact else []
        hashes = Hashes(lines[0] if lines else secrets.token_hex(16).encode())
        for line in lines[1:]:
            with suppress(ValueError, msgspec.DecodeError):  # A crash can leave half a line.
                hashes.add(msgspec.json.decode(line, type=Trace))
        return cls(redactor, hashes, note if records else None)

    def relate(self, parents: Mapping[str, str | None]) -> None:
        """Sort sessions into families: one that has no parent, and all that descend from it."""
        children = children_of(parents)
        for head in (key for key in children if key and not parents.get(key)):
            members = [head]
            for member in members:
                members += children.get(member, ())
            self._families.update(dict.fromkeys(members, members))

    def relatives_of(self, key: str) -> list[str]:
        return [member for member in self._families.get(key, ()) if member != key]

    def learn(self, key: str, found: Mapping[str, str]) -> None:
        """Take note of what a session gave away."""
        new = []
        for value, kind in found.items():
            if not is_machine_drawn(value):
                self.passwords.setdefault(key, {})[value] = kind
            elif trace := self.hashes.learn(value, kind):
                self.news[value] = kind
                new.append(trace)
        if new and self.note:
            with suppress(OSError):
                make_private(self.note.parent)
                with self.note.open("ab") as file:
                    first = b"" if file.tell() else self.hashes.salt
                    file.write(b"\n".join([first, *map(msgspec.json.encode, new)]))

    def passwords_for(self, key: str) -> dict[str, str]:
        """The passwords that the session's relatives gave away."""
        return dict(pair for one in self.relatives_of(key) for pair in self.passwords.get(one, {}).items())

    def to_take_out(self, key: str, texts: Iterable[bytes], names: str = "") -> dict[str, str]:
        """The values that must go from a session's texts. A part of `names`, its ids and links, stays."""
        kinds = self.passwords_for(key)
        for text in texts if self.hashes.kinds else ():
            kinds |= self.hashes.found_in(text)
        return {
            value: kind
            for value, kind in kinds.items()
            if not (value in names or self.redactor.allows(value))
        }
