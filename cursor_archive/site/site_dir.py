"""The folder of the built site: when it may be replaced, and replacing it only after a good build."""

import posixpath
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath

from cursor_archive.errors import ConfigError, SiteError
from cursor_archive.options import THIS_MACHINE, Options

_MARKER = ".cursor-archive-site"
_STAGING = ".cursor-archive-building-"
_LEFT_BY_FILE_MANAGERS = frozenset({".DS_Store", "Thumbs.db", "desktop.ini"})


def our_folder(options: Options) -> str:
    """The archive's folder inside the site, or "" if it is the whole site."""
    folder = posixpath.normpath(options.site_folder.replace("\\", "/").strip("/") or ".")
    if folder == ".":
        return ""
    if PureWindowsPath(folder).drive or any(name.startswith(".") for name in folder.split("/")):
        raise ConfigError(f"option 'site_folder': '{options.site_folder}' is no folder inside the site")
    return folder


def check_apart(site_dir: Path, options: Options) -> None:
    site, archive = site_dir.resolve(), Path(options.archive).resolve()
    if site.is_relative_to(archive) and site != archive:
        raise SiteError(f"the site folder {site} is inside the archive; choose one outside it")
    sources = [Path(source).resolve() for source in options.sources if source != THIS_MACHINE]
    for what, path in [("the archive", archive), *(("a source", source) for source in sources)]:
        if path.is_relative_to(site):
            raise SiteError(
                f"the site folder {site} holds {what}, and every build empties it; choose another"
            )


def check_site_dir(site_dir: Path, options: Options) -> None:
    """Raises SiteError unless the folder is absent, empty, or a site that we built."""
    check_apart(site_dir, options)
    try:
        names = {path.name for path in site_dir.iterdir() if not path.name.startswith(_STAGING)}
    except FileNotFoundError:
        return
    except OSError as error:
        raise SiteError(f"cannot use {site_dir} as the site folder: {error.strerror}") from None
    if _MARKER not in names and names - _LEFT_BY_FILE_MANAGERS:
        raise SiteError(
            f"{site_dir} holds files that cursor-archive did not build, so it is left alone; "
            "choose a new or empty folder for the site"
        )


def mark_as_ours(site_dir: Path) -> None:
    (site_dir / _MARKER).write_bytes(b"Built by cursor-archive. The next build replaces what is in here.\n")


@contextmanager
def staged(site_dir: Path) -> Iterator[Path]:
    """A folder to build in, whose contents replace the site's if the block ends well.

    The site's folder itself stays, since it may be a mount point or a running server's root.
    """
    existed = site_dir.exists()
    site_dir.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=_STAGING, dir=site_dir))
    try:
        yield staging / "new"
        _swap(site_dir, staging)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if not existed:
            with suppress(OSError):
                site_dir.rmdir()


def _swap(site_dir: Path, staging: Path) -> None:
    mark_as_ours(site_dir)
    (staging / "old").mkdir()
    # As with MkDocs, hidden files stay: the folder may be a git checkout of the published site.
    for path in set(site_dir.iterdir()) - {staging}:
        if not path.name.startswith(".") or path.name.startswith(_STAGING):
            path.rename(staging / "old" / path.name)
    for path in list((staging / "new").iterdir()):
        if not (site_dir / path.name).is_dir():
            path.replace(site_dir / path.name)
