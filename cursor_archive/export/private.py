"""What `private` does. The sessions that it names can be in a store, in an archive, or on the list itself."""

from collections.abc import Collection
from contextlib import nullcontext
from pathlib import Path

from msgspec.structs import replace

from cursor_archive.archive import catalog
from cursor_archive.archive.disk import exclusive
from cursor_archive.archive.ids import required_keys
from cursor_archive.archive.lookup import Lookup
from cursor_archive.archive.names import current
from cursor_archive.config import choices
from cursor_archive.config.options import Options
from cursor_archive.config.personal import personal_archive
from cursor_archive.export.choice import choose
from cursor_archive.export.preparation import Preparation
from cursor_archive.export.selection import without_filters
from cursor_archive.guard.privacy import Withdrawal, is_for_others, withdraw
from cursor_archive.model.problems import Problems
from cursor_archive.support import git
from cursor_archive.support.errors import ConfigError


def keep_private(options: Options, names: Collection[str]) -> tuple[set[str], list[Withdrawal]]:
    """Returns the keys that are now private, children and forks included, and what became of their pages."""
    keys, parents = _named(options, names)
    keys = catalog.with_descendants(keys, parents)
    choices.mark_private({key: parents.get(key) for key in keys})
    withdrawals = []
    for archive in filter(is_for_others, _archives(options)):
        # On this branch the archive's folder may not exist, and a lock would make it.
        with exclusive(archive) if archive.is_dir() else nullcontext():
            withdrawal = withdraw(archive, keys, options.author or git.user_name(archive))
        here = {key for key, paths in catalog.paths_by_key(archive).items() if current(paths)}
        elsewhere = keys - here - catalog.removed_keys(archive)
        heads = (key for key in sorted(elsewhere) if parents.get(key) not in keys)
        withdrawal.on_other_branches = [key for key in heads if git.has_committed(archive, key)]
        withdrawals.append(withdrawal)
    return keys, withdrawals


def undo_private(options: Options, names: Collection[str]) -> set[str]:
    """Returns the keys that were private."""
    keys, parents = _named(options, names)
    private = choices.private_sessions()
    for key in keys:
        if (parent := parents.get(key)) in private and parent not in keys:
            raise ConfigError(f"{key} is private because it comes from {parent}; name that one")
    keys = catalog.with_descendants(keys, parents) & private.keys()
    choices.unmark_private(keys)
    return keys


def _named(options: Options, names: Collection[str]) -> tuple[set[str], dict[str, str | None]]:
    """The keys that the IDs name, and what every known session is private with."""
    root, everything = Path(options.archive), replace(without_filters(options), exclude_ids=())
    lookups = {archive: Lookup.of(archive) for archive in _archives(options)}
    choice = choose(Preparation.of(everything), root, lookups[root].paths, Problems(), ())
    pages = [page for lookup in lookups.values() for page in lookup.around(())]
    parents = catalog.parents_of(pages) | {key: its for key, its in choice.above.items() if its}
    keys = set[str]()
    for name in names:
        ids = dict.fromkeys([*choice.private, *choice.removed], "")
        for lookup in lookups.values():
            ids |= lookup.ids_like(name)
        keys |= required_keys(name, ids | {key: ref.id for key, ref in choice.found.refs.items()})
    # One's own continuation is the session in one's store, which any other archive knows by its first key.
    own = (parents.get(key) for key in keys if key in choice.refs and key not in choice.found.refs)
    return keys | set(filter(None, own)), parents


def _archives(options: Options) -> list[Path]:
    return list(dict.fromkeys([Path(options.archive), *choices.noted_archives(), personal_archive()]))
