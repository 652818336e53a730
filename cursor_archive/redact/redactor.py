"""Scans all the strings of a session together, and puts markers in place of what is found."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from cursor_archive.config.options import Options
from cursor_archive.redact.custom import CustomRules
from cursor_archive.redact.finders.assignments import spans_of_value
from cursor_archive.redact.finders.secret_files import Region, find_in_region
from cursor_archive.redact.finders.vendors import start_loading
from cursor_archive.redact.judging.names import classify
from cursor_archive.redact.judging.values import Form
from cursor_archive.redact.known import find_known
from cursor_archive.redact.rule import ALL_RULES
from cursor_archive.redact.scan import Scan
from cursor_archive.redact.text.escapes import Layer, layers_of
from cursor_archive.redact.text.spans import SEPARATOR, Span, apply, hide_markers, settle, without_signals
from cursor_archive.redact.walk import ANYWHERE, Place, map_strings
from cursor_archive.support.errors import RedactionError

Value = TypeVar("Value")
KnownIn = Callable[[Iterable[bytes]], Mapping[str, str]]
"""Gives the values in these texts that are known from elsewhere to be credentials, with their kinds."""
_Text = tuple[str, Place]
_Texts = list[_Text]

_MOST_ROUNDS = 5
_BATCH_LENGTH = 2_000_000


class Finding(NamedTuple):
    line: int
    kind: str
    rule: str = ""

    @property
    def why(self) -> str:
        """The rule and its sentence, to append to the finding."""
        # An id with a dot is that of a token's shape.
        rule = ALL_RULES.get("known-token" if "." in self.rule else self.rule)
        return f" [{self.rule}] {rule.sentence}" if rule else ""


class Redactor:
    def __init__(self, options: Options) -> None:
        self._custom = CustomRules.of(options) if options.redact else None

    @property
    def digest(self) -> str:
        """A fingerprint of the rules, ours and the config's."""
        return self._custom.digest if self._custom else "off"

    def expect_work(self) -> None:
        """Load the rules on another core. It takes half a second, which the first scan would wait."""
        if self._custom:
            start_loading()

    def allows(self, value: str) -> bool:
        return self._custom is not None and self._custom.allows(value)

    def redact(
        self, value: Value, credentials: dict[str, str] | None = None, known_in: KnownIn | None = None
    ) -> tuple[Value, Counter[str]]:
        """Redact a session, a text or any structure of texts, and count what was taken out by kind.

        The credentials that were found are added to `credentials` with their kinds, for `without_known`.
        """
        if self._custom is None:
            return value, Counter()
        texts = _texts_of(value)
        changed, counts = _applied(
            texts, self._spans_by_text(texts, {} if credentials is None else credentials)
        )
        left = (
            b"\n".join(changed.get(one, one[0]).encode(errors="replace") for one in batch.texts)
            for batch in _batches(texts)
        )
        value, others = without_known(_replaced(value, changed), known_in(left) if known_in else {})
        return value, counts + others

    def scrub(self, value: Value) -> tuple[Value, Counter[str]]:
        """Redact until a scan finds nothing, since a marker can change how its neighbours read."""
        counts = Counter[str]()
        for _ in range(_MOST_ROUNDS):
            value, found = self.redact(value)
            if not found:
                return value, counts
            counts += found
        raise RedactionError("the secret scanner keeps finding more, so the text is not written")

    def findings(self, text: str) -> list[Finding]:
        found, line, position = [], 1, 0
        for span in self._spans_by_text([(text, ANYWHERE)], {}).get(0, ()):
            line += text.count("\n", position, span.start)
            position = span.start
            found.append(Finding(line, span.kind, span.rule))
        return list({one[:2]: one for one in found}.values())

    def without_words(self, name: str) -> str:
        """A file's or folder's name, less what the config lists. No other rule is meant for names."""
        return apply(name, settle(self._custom.find(name), name)) if self._custom else name

    def _spans_by_text(self, texts: _Texts, credentials: dict[str, str]) -> dict[int, list[Span]]:
        if self._custom is None:
            return {}
        scan, batches = Scan(self._custom, credentials), list(_batches(texts))
        by_text: dict[int, list[Span]] = {}
        try:
            firsts = [
                scan.first_look(layers := batch.layers(), batch.known(layers[0].text)) for batch in batches
            ]
            # The last batch is still at hand, and most sessions have no other.
            for batch, first in reversed(list(zip(batches, firsts, strict=True))):
                layers = layers if batch is batches[-1] else batch.layers()
                for index, span in batch.located(settle([*first, *scan.second_look(layers)], layers[0].text)):
                    by_text.setdefault(index, []).append(span)
        except Exception as error:
            # Its message could quote what it failed on.
            raise RedactionError(f"the secret scanner failed ({type(error).__name__})") from None
        return by_text


def without_known(value: Value, kinds: Mapping[str, str]) -> tuple[Value, Counter[str]]:
    """Redact only the values that `kinds` lists. This also works with `redact: false`."""
    if not kinds:
        return value, Counter()
    texts, by_text = _texts_of(value), dict[int, list[Span]]()
    for batch in _batches(texts):
        layers = batch.layers()
        found = (one.in_original(span) for one in layers for span in find_known(one.text, kinds))
        for index, span in batch.located(settle(found, layers[0].text)):
            by_text.setdefault(index, []).append(span)
    changed, counts = _applied(texts, by_text)
    return _replaced(value, changed), counts


def _texts_of(value: object) -> _Texts:
    seen: dict[_Text, None] = {}
    map_strings(value, lambda text, place: seen.setdefault((text, place)) or text)
    return list(seen)


def _applied(texts: _Texts, by_text: dict[int, list[Span]]) -> tuple[dict[_Text, str], Counter[str]]:
    changed = {texts[index]: apply(texts[index][0], spans) for index, spans in by_text.items()}
    return changed, Counter(span.kind for spans in by_text.values() for span in spans)


def _replaced(value: Value, changed: dict[_Text, str]) -> Value:
    return map_strings(value, lambda text, place: changed.get((text, place), text)) if changed else value


@dataclass(slots=True)
class _Batch:
    """Texts that are scanned as one, since a scan costs as much to start as to run on a short text."""

    first_index: int
    texts: _Texts = field(default_factory=list)
    starts: list[int] = field(default_factory=lambda: [0])

    def layers(self) -> list[Layer]:
        return list(layers_of(hide_markers(SEPARATOR.join(without_signals(text) for text, _ in self.texts))))

    def known(self, whole: str) -> Iterator[Span]:
        for (text, place), start in zip(self.texts, self.starts, strict=False):
            if place != ANYWHERE:
                yield from _known_by_place(whole, start, start + len(text), place)

    def located(self, spans: Iterable[Span]) -> Iterator[tuple[int, Span]]:
        for span in spans:
            index = bisect_right(self.starts, span.start) - 1
            start = self.starts[index]
            yield self.first_index + index, span._replace(start=span.start - start, end=span.end - start)


def _batches(texts: _Texts) -> Iterator[_Batch]:
    batch = _Batch(0)
    for index, (text, place) in enumerate(texts):
        if batch.starts[-1] > _BATCH_LENGTH:
            yield batch
            batch = _Batch(index)
        batch.texts.append((text, place))
        batch.starts.append(batch.starts[-1] + len(text) + len(SEPARATOR))
    yield batch


def _known_by_place(text: str, start: int, end: int, place: Place) -> Iterator[Span]:
    if place.name and (name := classify(place.name)):
        yield from spans_of_value(text, start, end, Form.QUOTED, name)
    if place.secrecy:
        yield from find_in_region(text, Region(start, end, place.secrecy))
