"""The few questions that we ask git. Each only reads, and has no answer where git is not installed."""

import os
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

_SCP_LIKE = re.compile(r"(?:[^/]*@)?([^/:]{2,}):(?!//)(.*)")
_AZURE_SSH = re.compile(r"ssh\.dev\.azure\.com/v3/([^/]+/[^/]+)/")


def repository_root(path: Path) -> Path | None:
    """The working tree that `path` is or would be in."""
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def would_track(folder: Path) -> bool:
    root = repository_root(folder)
    return root is not None and _ask(root, "check-ignore", "--", str(folder / "project" / "page.md")) is None


def user_name(near: Path) -> str | None:
    return _ask(repository_root(near) or Path.cwd(), "config", "user.name") or None


def worktrees(root: Path) -> list[Path]:
    """The main working tree first. Those whose folder was deleted are listed until git prunes them."""
    lines = (_ask(root, "worktree", "list", "--porcelain") or "").splitlines()
    return [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")] or [root]


def remote(root: Path) -> str | None:
    """Where the repository was cloned from, normalised."""
    names = (_ask(root, "remote") or "").split()
    if not names:
        return None
    url = _ask(root, "remote", "get-url", "--", "origin" if "origin" in names else names[0])
    if url and url.startswith("."):
        url = (root / url).resolve().as_posix()
    return normalise_remote(url) if url else None


def normalise_remote(url: str) -> str:
    """`host/path`, the same for SSH and HTTPS and with no credentials; or a folder, for a local remote."""
    if scp := _SCP_LIKE.fullmatch(url):
        place = f"{scp[1].lower()}/{scp[2].lstrip('/')}"
    elif "://" in url:
        parts = urlsplit(re.sub(r"://.*@", "://", url))
        place = (parts.hostname or "") + unquote(parts.path)
    else:
        place = url.replace("\\", "/")
    place = place.rstrip("/").removesuffix(".git").rstrip("/")
    return _AZURE_SSH.sub(r"dev.azure.com/\1/_git/", place)


def _ask(folder: Path, *arguments: str) -> str | None:
    # Inside a git hook these would point every question at the hook's own repository.
    pinned = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), "-c", "core.fsmonitor=false", *arguments],
            env={name: value for name, value in os.environ.items() if name not in pinned},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except (OSError, ValueError):
        return None
    return done.stdout.strip() if done.returncode == 0 else None
