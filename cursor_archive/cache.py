"""Where caches live: outside every repository and site, and always safe to delete."""

import os
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs
import xxhash

_PACKAGE = Path(__file__).parent
_LIBRARIES_THAT_SHAPE_OUTPUT = (
    "kingfisher-secret-scanner",
    "nh3",
    "pagefind",
    "pygments",
    "pyromark",
    "rapidfuzz",
)


def cache_folder(name: str) -> Path:
    root = Path(os.environ.get("CURSOR_ARCHIVE_CACHE") or platformdirs.user_cache_dir("cursor-archive"))
    folder = root / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (root / ".gitignore").exists():
        (root / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder


@cache
def code_digest() -> str:
    """Part of every cache key, so that an upgrade takes effect without a flag."""
    digest = xxhash.xxh3_128(" ".join(map(version, _LIBRARIES_THAT_SHAPE_OUTPUT)).encode())
    for file in sorted(_PACKAGE.rglob("*.*")):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(file.read_bytes())
    return digest.hexdigest()
