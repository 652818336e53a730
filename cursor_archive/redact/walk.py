"""Visits every string of a session, whatever fields the model has, and says what surrounds it."""

import dataclasses
import operator
from collections.abc import Callable
from datetime import date, timedelta
from enum import Enum
from functools import cache
from typing import Any, NamedTuple, TypeVar

from cursor_archive.actions import Command, Edit, McpRequest, Other
from cursor_archive.model import UNPUBLISHED, ToolCall
from cursor_archive.redact.file_names import (
    Secrecy,
    secrecy_of_arguments,
    secrecy_of_output,
    secrecy_of_path,
    writes_secret_file,
)
from cursor_archive.redact.names import classify

Value = TypeVar("Value")

_FILE_CONTENT = {"text", "content", "code", "chunks", "lines"}
"""The fields that hold a file's own text, in anything that has a `path`."""
_NAME_KEYS = {"name", "key", "parameterkey", "header", "field", "label", "element", "selector", "variable"}
_VALUE_KEYS = {"value", "values", "parametervalue", "val", "text", "default", "defaultvalue"}
_PLACE_KEYS = ("path", "paths", "file", "filename", "uri", "command", "cmd", "type", "explanation")
_TEXTLESS = (Enum, bool, float, date, timedelta, type(None))


class Place(NamedTuple):
    name: str | None = None
    """The secret-sounding key that the string is the value of."""
    secrecy: Secrecy | None = None
    """Set when the string is, or may be, the content of a secret file."""


ANYWHERE = Place()

Visit = Callable[[str, Place], str]


def map_strings(value: Value, visit: Visit) -> Value:
    """A copy with every string passed through `visit`, always in the same order."""
    mapped: Value = _map(value, ANYWHERE, visit)
    return mapped


def _map(value: Any, place: Place, visit: Visit) -> Any:
    if type(value) is str:
        return visit(value, place)
    if hasattr(value, "__dataclass_fields__"):
        return _map_fields(value, place, visit)
    if isinstance(value, _TEXTLESS):
        return value
    if isinstance(value, str):
        return visit(value, place)
    if isinstance(value, int):
        return _map_number(value, place, visit)
    if isinstance(value, list | tuple | set | frozenset):
        return _map_items(value, place, visit)
    if isinstance(value, dict):
        return _map_dict(value, place, visit)
    raise TypeError(f"{type(value).__name__} cannot be looked into, so it is not let through")


def _map_number(number: int, place: Place, visit: Visit) -> int | str:
    if not place.name:
        return number
    text = visit(str(number), place)
    return number if text == str(number) else text


def _map_items(items: Any, place: Place, visit: Visit) -> Any:
    mapped, previous = [], None
    for item in items:
        # `["--password", "…"]` and `["Authorization", "…"]`
        follows_name = isinstance(previous, str) and (previous.startswith("-") or len(items) == 2)
        named = _named(place, str(previous)) if follows_name else place
        mapped.append(_map(item, named, visit))
        previous = item
    return items if all(map(operator.is_, mapped, items)) else type(items)(mapped)


def _map_dict(record: dict[Any, Any], place: Place, visit: Visit) -> dict[Any, Any]:
    labels = [value for key, value in record.items() if str(key).lower() in _NAME_KEYS]
    label = next((label for label in labels if isinstance(label, str) and classify(label)), None)
    mapped: dict[Any, Any] = {}
    repeats = 1
    for key, value in record.items():
        name = label if label and str(key).lower() in _VALUE_KEYS else str(key)
        inner = _named(place._replace(name=place.name and "key"), name)
        if str(key).lower().endswith(_PLACE_KEYS):
            inner = inner._replace(secrecy=None)
        new_key = _map(key, ANYWHERE, visit)
        while new_key in mapped:  # Two keys can become the same marker.
            repeats += 1
            new_key = f"{new_key} ({repeats})"
        mapped[new_key] = _map(value, inner, visit)
    return mapped


def _named(place: Place, name: str) -> Place:
    return place._replace(name=name) if classify(name) else place


def _map_fields(value: Any, place: Place, visit: Visit) -> Any:
    secret_fields = _secret_fields(value, place)
    changes = {}
    for name in _published_fields(value.__class__):
        old = getattr(value, name)
        if old and (new := _map(old, secret_fields.get(name, ANYWHERE), visit)) is not old:
            changes[name] = new
    return dataclasses.replace(value, **changes) if changes else value


def _secret_fields(value: object, place: Place) -> dict[str, Place]:
    if isinstance(value, Command):
        return {
            "command": Place(secrecy=Secrecy.MIXED if writes_secret_file(value.command) else None),
            "output": Place(secrecy=secrecy_of_output(value.command)),
        }
    if isinstance(value, ToolCall):
        # The reason why an edit failed can quote the file.
        files = value.action.files if value.reason and isinstance(value.action, Edit) else []
        return {"reason": Place(secrecy=Secrecy.MIXED)} if any(secrecy_of_path(f.path) for f in files) else {}
    if isinstance(value, McpRequest):
        return dict.fromkeys(("arguments", "result"), Place(secrecy=secrecy_of_arguments(value.arguments)))
    if isinstance(value, Other):
        return {"sections": Place(secrecy=secrecy_of_arguments(value.sections))}
    path = getattr(value, "path", None)
    secrecy = secrecy_of_path(path) if isinstance(path, str) else place.secrecy
    if secrecy is None:
        return {}
    return dict.fromkeys(_FILE_CONTENT, Place(secrecy=secrecy))


@cache
def _published_fields(kind: type) -> list[str]:
    return [
        field.name for field in dataclasses.fields(kind) if not UNPUBLISHED.items() <= field.metadata.items()
    ]
