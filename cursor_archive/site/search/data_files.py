"""The index's files. Each is a script, since a page opened from file:// can load nothing else."""

import zlib
from base64 import b64decode, b64encode
from pathlib import Path

import xxhash

from cursor_archive.site.search.documents import FOLDER

DATA = "data"

_BEFORE, _AFTER = b'sessionSearch.receive("', b'");\n'


def as_script(json: bytes, level: int = 6) -> bytes:
    return _BEFORE + b64encode(zlib.compress(json, level)) + _AFTER


def name_of(script: bytes) -> str:
    """From the content, so that a browser's cache can never mix two builds."""
    return xxhash.xxh3_64_hexdigest(script)


def index_text(folder: Path) -> str:
    """Everything that the index under `folder` holds, as JSON text, for checking what it gives away."""
    scripts = sorted((folder / FOLDER / DATA).iterdir())
    packed = (script.read_bytes().removeprefix(_BEFORE).removesuffix(_AFTER) for script in scripts)
    return "\n".join(zlib.decompress(b64decode(data)).decode() for data in packed)
