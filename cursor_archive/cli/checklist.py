"""The checklist of `export --pick`."""

import sys
from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial

from prompt_toolkit import Application
from prompt_toolkit.data_structures import Point
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import (
    ConditionalContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    ScrollOffsets,
    Window,
)
from prompt_toolkit.widgets import TextArea

from cursor_archive.cli.terminal import harmless
from cursor_archive.export.picking import Candidate
from cursor_archive.export.preparation import describe_failure
from cursor_archive.support.wording import counted

_LINES_EACH = 2
_MOVES = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -10, "pagedown": 10}
_MOVES |= {"home": -sys.maxsize, "end": sys.maxsize}
_INDENT = " " * 6
_LIST_KEYS = "Space share · p private · r read · a all · Enter save · q quit"
_PAGE_KEYS = "↑ ↓ PgUp PgDn Home End scroll · q back to the list"


class Verdict(Enum):
    """The values are its label and its style."""

    LATER = "[ ] later  ", ""
    SHARE = "[x] share  ", "fg:ansigreen"
    PRIVATE = "[-] private", "fg:ansiyellow"


class Checklist:
    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._candidates, self._at, self._is_reading = candidates, 0, False
        self._verdicts = [Verdict.LATER] * len(candidates)
        self._page = TextArea(read_only=True, scrollbar=True)
        cursor = FormattedTextControl(
            self._rows,
            focusable=True,
            show_cursor=False,
            get_cursor_position=lambda: Point(0, _LINES_EACH * self._at),
        )
        self._list = Window(
            cursor,
            scroll_offsets=ScrollOffsets(bottom=_LINES_EACH - 1),
            wrap_lines=True,
            get_line_prefix=lambda line, wraps: _INDENT if wraps or line % _LINES_EACH else "",
        )
        self._texts = [(_title(candidate), _details(candidate)) for candidate in candidates]

    def ask(self) -> list[Verdict] | None:
        """A verdict for each candidate, or None if the person quit."""
        reading = Condition(lambda: self._is_reading)
        screen = HSplit(
            [
                _bar(self._heading, "bold"),
                Window(height=1),
                ConditionalContainer(self._list, ~reading),
                ConditionalContainer(self._page, reading),
                _bar(self._help, "reverse"),
            ]
        )
        application: Application[list[Verdict] | None] = Application(
            Layout(screen, self._list), key_bindings=self._keys(reading), full_screen=True
        )
        return application.run()

    def _keys(self, reading: Condition) -> KeyBindings:
        keys = KeyBindings()
        for key, step in _MOVES.items():
            keys.add(key, filter=~reading)(partial(self._move, step))
        keys.add("space", filter=~reading)(partial(self._toggle, Verdict.SHARE))
        keys.add("p", filter=~reading)(partial(self._toggle, Verdict.PRIVATE))
        keys.add("a", filter=~reading)(self._toggle_all)
        keys.add("r", filter=~reading)(self._read)
        keys.add("enter", filter=~reading)(lambda event: event.app.exit(result=self._verdicts))
        keys.add("home", filter=reading)(partial(self._scroll, to_end=False))
        keys.add("end", filter=reading)(partial(self._scroll, to_end=True))
        keys.add("c-c")(lambda event: event.app.exit(result=None))
        for key in ("q", "escape"):
            keys.add(key)(self._leave)
        return keys

    def _move(self, step: int, _: KeyPressEvent) -> None:
        self._at = min(max(self._at + step, 0), len(self._candidates) - 1)

    def _scroll(self, _: KeyPressEvent, *, to_end: bool) -> None:
        self._page.buffer.cursor_position = len(self._page.text) if to_end else 0

    def _toggle(self, verdict: Verdict, _: KeyPressEvent) -> None:
        self._verdicts[self._at] = Verdict.LATER if self._verdicts[self._at] is verdict else verdict

    def _toggle_all(self, _: KeyPressEvent) -> None:
        new = Verdict.SHARE if Verdict.LATER in self._verdicts else Verdict.LATER
        self._verdicts = [old if old is Verdict.PRIVATE else new for old in self._verdicts]

    def _read(self, event: KeyPressEvent) -> None:
        try:
            self._page.text = harmless(self._candidates[self._at].text().expandtabs(4))
        except Exception as error:
            # A chat can be deleted meanwhile, which must not cost the choices made so far.
            self._page.text = f"This session cannot be read now: {describe_failure(error)}"
        self._is_reading = True
        event.app.layout.focus(self._page)

    def _leave(self, event: KeyPressEvent) -> None:
        if self._is_reading:
            self._is_reading = False
            event.app.layout.focus(self._list)
        else:
            event.app.exit(result=None)

    def _heading(self) -> str:
        if self._is_reading:
            return _title(self._candidates[self._at])
        tally = (f"{self._verdicts.count(verdict):,} {verdict.name.lower()}" for verdict in Verdict)
        return f"{counted(len(self._candidates), 'new session')}: {', '.join(tally)}"

    def _help(self) -> str:
        return _PAGE_KEYS if self._is_reading else _LIST_KEYS

    def _rows(self) -> StyleAndTextTuples:
        rows: StyleAndTextTuples = []
        for at, ((title, details), verdict) in enumerate(zip(self._texts, self._verdicts, strict=True)):
            (label, style), is_current = verdict.value, at == self._at
            rows += [
                (style, f"{'>' if is_current else ' '} {label} "),
                ("bold" if is_current else "", f"{title}\n"),
                ("dim", f"{details}\n"),
            ]
        return rows


def _bar(text: Callable[[], str], style: str) -> Window:
    return Window(FormattedTextControl(text), wrap_lines=True, dont_extend_height=True, style=style)


def _title(candidate: Candidate) -> str:
    return harmless(" ".join((candidate.session.title or "Untitled session").split()))


def _details(candidate: Candidate) -> str:
    session, redactions = candidate.session, candidate.redactions.most_common()
    details = [
        session.key,
        " ".join(session.project.split()) or "no project",
        session.created[:10] or "undated",
        f"{max(1, round(candidate.size / 1000)):,} KB",
        *([counted(len(candidate.family) - 1, "subagent")] if candidate.family[1:] else []),
        "redacted " + (", ".join(f"{count:,} {kind}" for kind, count in redactions) or "nothing"),
    ]
    return harmless(" · ".join(details))
