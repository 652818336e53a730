"""The two hashes: one for names that last, and one for noticing that something has changed."""

from collections.abc import Iterable
from hashlib import sha256

import xxhash


def short_hash(text: str | bytes, length: int = 8) -> str:
    """Names and anchors in archives are made with it, so it can never change."""
    return sha256(text.encode(errors="replace") if isinstance(text, str) else text).hexdigest()[:length]


def fingerprint(inputs: Iterable[object]) -> str:
    """A quick hash of bytes, and of other values by their `repr`. It takes them one at a time."""
    digest = xxhash.xxh3_128()
    update = digest.update  # Every row of a store passes through this loop.
    for one in inputs:
        data = one if isinstance(one, bytes) else repr(one).encode()
        update(len(data).to_bytes(8))
        update(data)
    return digest.hexdigest()
