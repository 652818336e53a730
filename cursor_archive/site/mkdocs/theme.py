"""What we add to Material, and what we keep from it on our own pages."""

import re
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.utils import get_theme_dir, get_theme_names

from cursor_archive import search
from cursor_archive.config.mkdocs_yml import PLUGIN, theme_keys
from cursor_archive.support.errors import ConfigError

TEMPLATE = "cursor-archive/page.html"

_NAMES = ("material", "materialx")
_DEFAULTS: dict[str, Any] = {
    "font": False,
    "icon": {"logo": "material/forum-outline"},
    "features": ["navigation.tabs", "navigation.top", "toc.follow", "content.code.copy"],
    "palette": [
        {
            "media": "(prefers-color-scheme: light)",
            "scheme": "default",
            "primary": "black",
            "toggle": {"icon": "material/weather-night", "name": "Switch to dark mode"},
        },
        {
            "media": "(prefers-color-scheme: dark)",
            "scheme": "slate",
            "primary": "black",
            "toggle": {"icon": "material/weather-sunny", "name": "Switch to light mode"},
        },
    ],
}
"""The theme's settings in a site that is only an archive."""

_SITE = Path(__file__).parent.parent
# Instant navigation would carry our scripts onto other pages. Our pages have an outline of their own.
_FEATURES_LEFT_OUT = ("navigation.instant", "toc.integrate", "content.code.annotate")
_SOURCE_MAPS, _SEARCH_SCRIPTS = r"assets/.*\.map$", "assets/javascripts/(?:lunr|workers)/"


def installed_theme() -> str:
    if not (name := next((name for name in _NAMES if name in get_theme_names()), None)):
        raise ConfigError("a site needs a theme: install mkdocs-material or mkdocs-materialx")
    return name


def install(config: MkDocsConfig, *, is_whole_site: bool) -> None:
    if not any(Path(folder, "partials", "palette.html").is_file() for folder in config.theme.dirs):
        raise ConfigError(f"it needs the Material theme: set 'theme: {installed_theme()}' in mkdocs.yml")
    if is_whole_site:
        # Only the file tells what its owner set, since MkDocs has filled in the theme's own defaults.
        chosen = theme_keys(Path(config.config_file_path)) if config.config_file_path else set()
        config.theme.update({key: deepcopy(value) for key, value in _DEFAULTS.items() if key not in chosen})
    # Our templates go last, so that a site's own overrides win.
    ours = [str(_SITE / "theme_dir"), str(search.TEMPLATES)]
    config.theme.dirs += [folder for folder in ours if folder not in config.theme.dirs]


@cache
def assets() -> dict[str, bytes]:
    """Our styles and scripts, by path. The small files are joined, so that a page makes two requests."""

    def joined(pattern: str) -> bytes:
        return b"\n".join(file.read_bytes() for file in sorted(_SITE.glob(pattern)))

    apart = [_SITE / "assets" / "long-page.js", *_SITE.glob("assets/vendor/*")]
    return {
        "assets/cursor-archive/archive.css": joined("assets/css/*.css"),
        "assets/cursor-archive/archive.js": joined("assets/js/*.js"),
        **{f"assets/cursor-archive/{file.name}": file.read_bytes() for file in apart},
    }


def styles_of_one_file() -> tuple[str, str]:
    """All the styles, and those to add for a dark scheme. In the site, a script switches that on."""
    folder = Path(get_theme_dir(installed_theme()), "assets", "stylesheets")
    main, palette = (
        "".join(file.read_text(encoding="utf-8") for file in folder.glob(f"{name}.*.css"))
        for name in ("main", "palette")
    )
    ours = assets()["assets/cursor-archive/archive.css"].decode()
    return main + ours, re.sub('scheme="?slate"?', "scheme", palette + ours)


def config_for_our_pages(config: MkDocsConfig) -> dict[str, Any]:
    """The `config` that the theme's templates see on our pages."""
    features = [name for name in _features(config) if not name.startswith(_FEATURES_LEFT_OUT)]
    return {
        **config,
        "theme": {**config.theme, "features": [*features, "content.code.copy"]},
        "plugins": {name: plugin for name, plugin in config.plugins.items() if _own_name(name) != "search"},
        # An i18n plugin points the language links in here at each of the site's own pages in turn.
        "extra": deepcopy(dict(config.extra)),
    }


def remove_unused_files(files: Files, config: MkDocsConfig) -> None:
    """For a site that is only an archive. These are 2 MB of the theme's."""
    has_search = any(_own_name(name) == "search" for name in config.plugins)
    unused = _SOURCE_MAPS if has_search else f"{_SOURCE_MAPS}|{_SEARCH_SCRIPTS}"
    for file in [] if has_own_code(config) else list(files):
        if file.src_dir in config.theme.dirs and re.match(unused, file.src_uri):
            files.remove(file)


def has_feature(config: MkDocsConfig, name: str) -> bool:
    return name in _features(config)


def _features(config: MkDocsConfig) -> list[str]:
    return list(config.theme.get("features") or [])


def is_unaltered(config: MkDocsConfig) -> bool:
    """Whether only the stock theme and our code shape a page, so that it can be cached."""
    return config.theme.name in _NAMES and not has_own_code(config)


def has_own_code(config: MkDocsConfig) -> bool:
    others = {_own_name(name) for name in config.plugins} - {PLUGIN, "search", "tags"}
    return bool(config.theme.custom_dir or config.hooks or others)


def _own_name(plugin: str) -> str:
    """`search` for `material/search`."""
    return plugin.rpartition("/")[2]
