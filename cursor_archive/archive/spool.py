"""Holds a session's new pages until they are written: in memory, or on disk once they are many."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import TypeAlias

_IN_MEMORY = 16 * 2**20

Held: TypeAlias = Callable[[], bytes]
Hold: TypeAlias = Callable[[bytes], Held]


@contextmanager
def spool() -> Iterator[Hold]:
    with SpooledTemporaryFile(_IN_MEMORY) as file:

        def hold(content: bytes) -> Held:
            start, length = file.seek(0, 2), file.write(content)

            def read() -> bytes:
                file.seek(start)
                return file.read(length)

            return read

        yield hold
