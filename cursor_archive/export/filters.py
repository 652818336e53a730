"""Sets the ids and projects that filters name beside those that exist. A typo must not pass in silence."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse
from pathlib import Path

from cursor_archive.archive.catalog import PageFile, ids_of, readable_pages, removed_keys, with_descendants
from cursor_archive.archive.ids import is_whole, keys_named, possible_keys, required_keys
from cursor_archive.archive.lookup import Lookup
from cursor_archive.archive.names import project_folder
from cursor_archive.config.options import Options
from cursor_archive.export.projects import Placement, Target, placement_of_page, placement_with_page
from cursor_archive.export.selection import THIS_REPOSITORY, Selection, each_project, listed
from cursor_archive.sources.base import SessionRef
from cursor_archive.support.errors import ConfigError

EXCLUDED = "excluded by id"
NONE_CHOSEN = "none of these sessions is of"


def why_not_ids(
    options: Options, parents: Mapping[str, str | None], keys_of: Callable[[str], set[str]]
) -> dict[str, str]:
    """The keys that `ids` and `exclude_ids` rule out, with the reason. An ID covers descendants too."""
    chosen, excluded = (
        with_descendants((key for name in names for key in keys_of(name)), parents)
        for names in (options.ids, options.exclude_ids)
    )
    unchosen = parents.keys() - chosen if options.ids else ()
    return dict.fromkeys(unchosen, "not among the chosen ids") | dict.fromkeys(excluded, EXCLUDED)


@dataclass
class Filters:
    selection: Selection
    refs: Mapping[str, SessionRef]
    typed: Collection[str]
    """The names that came from flags. Those of a shared config can be a teammate's."""
    warnings: list[str] = field(default_factory=list)
    pages: list[PageFile] | None = None
    """The archive's, if they have been read already."""

    def check(self, parents: Mapping[str, str | None]) -> dict[str, str]:
        """Refuse or warn of names that fit nothing, then answer as `why_not_ids` does."""
        self._check_namesakes()
        self._check_projects()
        return why_not_ids(self.selection.options, parents, self._keys)

    def _check_namesakes(self) -> None:
        selection, archive = self.selection, Path(self.selection.options.archive)
        for target in selection.bare_names():
            fitting = selection.taken_by(target, self._by_folder.values())
            if len(fitting) > 1:
                selection.refuse_namesakes(self._by_page)
            elif (
                fitting
                and fitting[0].has_remote
                and not (archive / project_folder(fitting[0].project)).exists()
            ):
                # The only repository of that name on this machine may not be the one that the team means.
                selection.refuse_namesakes([*self._of_pages(target), *fitting])
        # To leave out too much gives nothing away, so that is no reason to stop.
        for target in selection.excluded:
            is_doubtful = target.is_bare and target.name in self.typed
            if is_doubtful and len(fitting := each_project(target, self._by_folder.values())) > 1:
                self.warnings.append(f"'{target.name}' leaves out {listed(fitting)}")

    def _check_projects(self) -> None:
        wanted = [target for target in self.selection.wanted or () if target.name != THIS_REPOSITORY]
        excluded = [target for target in self.selection.excluded if target.name in self.typed]
        for target in filterfalse(self._exists, (*wanted, *excluded)):
            problem = f"no session is of the project '{target.place}'"
            if target.name in self.typed:
                raise ConfigError(f"{problem}; `cursor-archive list` shows the projects")
            self.warnings.append(problem)
        if self._takes_nothing():
            places = " or ".join(target.place for target in self.selection.wanted or ())
            self.warnings.append(
                f"{NONE_CHOSEN} {places}. To gather another repository, or a fork, add its remote to "
                "`projects` in mkdocs.yml; `cursor-archive init ../FOLDER` gives the lines"
            )

    def _exists(self, target: Target) -> bool:
        # Few people work on every repository that is gathered, and a folder's name spares reading the pages.
        archive = Path(self.selection.options.archive)
        return bool(
            each_project(target, set(self._by_folder.values()))
            or any(any(archive.glob(f"*-{hashed}")) for hashed in target.hashes)
            or self._of_pages(target)
        )

    def _takes_nothing(self) -> bool:
        why_not = self.selection.why_not_project
        is_limited = bool(self.selection.wanted and self.refs)
        return is_limited and all(map(why_not, self._by_folder.values())) and all(map(why_not, self._by_page))

    def one_session(self, name: str) -> set[str]:
        return required_keys(name, self._in_stores, "only one that is still in a store can be resumed")

    def _keys(self, name: str) -> set[str]:
        if exact := possible_keys(name) & self.refs.keys():
            return exact
        if not is_whole(name):
            return required_keys(name, self._everywhere(name))
        if name in self.typed and not keys_named(name, self._everywhere(name)):
            self.warnings.append(f"no session has the id or key '{name}'; its chat may have been deleted")
        return possible_keys(name) | keys_named(name, self._in_stores)

    def _everywhere(self, name: str) -> dict[str, str]:
        root = Path(self.selection.options.archive)
        archived = ids_of(self.pages) if self.pages else Lookup.of(root).ids_like(name)
        return dict.fromkeys(removed_keys(root), "") | archived | self._in_stores

    def _of_pages(self, target: Target) -> list[Placement]:
        return each_project(target, (placement_of_page(page.meta) for page in self._pages))

    @cached_property
    def _by_folder(self) -> dict[str, Placement]:
        return {key: self.selection.projects.place(ref.workspace) for key, ref in self.refs.items()}

    @cached_property
    def _by_page(self) -> list[Placement]:
        """Exact where a folder is gone, at the cost of reading the archive."""
        metas = {page.key: page.meta for page in self._pages if "project" in page.meta}
        return [placement_with_page(one, metas.get(key, {})) for key, one in self._by_folder.items()]

    @cached_property
    def _in_stores(self) -> dict[str, str]:
        return {key: ref.id for key, ref in self.refs.items()}

    @cached_property
    def _pages(self) -> list[PageFile]:
        return self.pages or readable_pages(Path(self.selection.options.archive))
