"""Reads a source's plain files: as bytes, text, JSON or JSON Lines."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import msgspec

from cursor_archive.model.limits import MAX_VALUE_BYTES, OverLimitError
from cursor_archive.sources.common.values import JsonDict, decode_json, required_dict
from cursor_archive.support.compression import zstd
from cursor_archive.support.errors import SourceError

MAX_FILE_BYTES = 256 * 2**20
_BUFFER = 2**16
_KEPT_OF_LONG_LINE = 2**20


class LongLineError(OverLimitError):
    """A line past the limit. Its `start` may tell what it was."""

    def __init__(self, start: bytes, limit: int) -> None:
        super().__init__(f"larger than {limit // 2**20} MB")
        self.start = start


def read_bytes(path: Path) -> bytes:
    refuse_if_huge(path)
    with _reported(path):
        return path.read_bytes()


def read_text(path: Path) -> str:
    data = read_bytes(path)
    return data.decode(json.detect_encoding(data), "replace")


def read_optional_json(path: Path) -> object:
    """None if the file is missing or unreadable."""
    try:
        return decode_json(read_text(path))
    except (SourceError, ValueError):
        return None


def read_json_lines(
    path: Path,
    *,
    may_be_cut: bool = False,
    limit: int = MAX_VALUE_BYTES,
    decode: Callable[[bytes], object] = decode_json,
) -> Iterator[JsonDict | ValueError]:
    """For each line that is not blank, its object or why it has none. One line is in memory at a time.

    With `may_be_cut`, for a file that is still being written, an unfinished last line is passed over.
    """
    for line in read_lines(path, limit):
        if isinstance(line, LongLineError):
            yield line
        elif not line.isspace():
            try:
                yield required_dict(decode(line))
            except ValueError as error:
                if joined := _joined_objects(line):
                    yield from joined
                elif line.endswith(b"\n") or not may_be_cut:
                    yield error


def _joined_objects(line: bytes) -> list[JsonDict]:
    """Appending to a file that lacks its last line break puts two objects on one line."""
    try:
        return msgspec.json.Decoder(JsonDict).decode_lines(line)
    except (ValueError, RecursionError):
        return []


def read_lines(path: Path, limit: int = MAX_VALUE_BYTES) -> Iterator[bytes | LongLineError]:
    """Each line in UTF-8, with its ending. A `.zst` file is unpacked on the way."""
    with _reported(path), zstd.open(path) if path.suffix == ".zst" else path.open("rb", _BUFFER) as file:
        read_line = _line_reader(file)
        while line := read_line(limit + 1):
            if len(line) <= limit or line.endswith(b"\n"):
                yield line
                continue
            error = LongLineError(line[:_KEPT_OF_LONG_LINE], limit)
            while line and not line.endswith(b"\n"):
                line = read_line(_BUFFER)
            yield error


def _line_reader(file: Any) -> Callable[[int], bytes]:
    """UTF-8 stays bytes: as text, a line with one emoji takes four times the memory."""
    if (encoding := json.detect_encoding(file.peek(4)[:4])) == "utf-8":
        return partial(file.readline)
    decoded = TextIOWrapper(file, encoding, "replace", newline="\n")
    return lambda limit: decoded.readline(limit).encode()


def state_of(path: Path) -> tuple[int, ...]:
    """Changes when the file does, and does not open it."""
    with _reported(path):
        state = path.stat()
    return state.st_size, state.st_mtime_ns, state.st_ctime_ns, state.st_ino


def chunks_of(path: Path) -> Iterator[bytes]:
    """The file as it lies on disk, in pieces, for a fingerprint of any size."""
    with _reported(path), path.open("rb") as file:
        yield from iter(partial(file.read, 2**20), b"")


def first_bytes(path: Path, count: int) -> bytes:
    with _reported(path), path.open("rb") as file:
        return file.read(count)


def refuse_if_huge(path: Path) -> None:
    with _reported(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise SourceError(f"{path.name} is larger than {MAX_FILE_BYTES // 2**20} MB")


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SourceError(f"{path.name}: {error.strerror}") from None
    except (zstd.ZstdError, EOFError):
        raise SourceError(f"{path.name} is damaged or cut short, and cannot be unpacked") from None
