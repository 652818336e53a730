"""Works out a command's options: defaults, then the plugin's block in mkdocs.yml, then flags."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from cursor_archive.errors import ConfigError
from cursor_archive.options import Options, parse_options
from cursor_archive.site.config_file import PLUGIN, find_config, plugin_block

OUTPUT_FOLDER = "cursor-archive-out"
_ADDING_UP = ("exclude_projects", "exclude_ids")
"""A flag must not bring back what the config keeps out."""


@dataclass(frozen=True, slots=True)
class Settings:
    options: Options
    output: Path
    """Where everything goes that has no other place."""
    site_config: Path | None = None
    """The config file, if the site that it describes is this archive and nothing else."""

    def prepare_output(self, *used: Path) -> None:
        """Make the output folder, if it is used, so that git passes over it."""
        if not self.output.exists() and any(path.resolve().is_relative_to(self.output) for path in used):
            self.output.mkdir(parents=True, exist_ok=True)
            (self.output / ".gitignore").write_text("*\n", encoding="utf-8")


def load_settings(config: Path | None, flags: Mapping[str, object], *, demo: bool = False) -> Settings:
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    config = None if demo else config.resolve() if config else find_config(Path.cwd())
    block = plugin_block(config) if config else None
    if config and block is None:
        raise ConfigError(f"{config} does not list {PLUGIN} under plugins")
    if not config or block is None or block.get("demo") is True:
        # A config that shows the demo describes no archive of anyone's sessions.
        return _without_config(given, "demo-archive" if demo else "archive")
    try:
        options = parse_options(block, config.parent)
    except ConfigError as error:
        raise ConfigError(f"{config}: {error}") from None
    from_flags = parse_options(given)
    overrides = {name: getattr(from_flags, name) for name in given}
    overrides |= {name: getattr(options, name) + getattr(from_flags, name) for name in _ADDING_UP}
    describes_site = (
        options.site_folder == "." and overrides.get("archive", options.archive) == options.archive
    )
    return Settings(
        replace(options, **overrides), config.parent / OUTPUT_FOLDER, config if describes_site else None
    )


def _without_config(given: Mapping[str, object], archive_name: str) -> Settings:
    output = Path(OUTPUT_FOLDER).resolve()
    options = parse_options({"archive": str(output / archive_name), **given})
    if options.projects is None and not output.exists() and Path(options.archive).is_relative_to(output):
        # Git will ignore the folder once it is made, so a dry run must not apply the limit for tracked ones.
        options = replace(options, projects="all")
    return Settings(options, output)
