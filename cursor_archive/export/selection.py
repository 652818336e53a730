"""Which sessions an export takes."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Final
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from cursor_archive.archive.names import project_folder
from cursor_archive.config.options import Options
from cursor_archive.config.personal import personal_archive
from cursor_archive.export.projects import Placement, Projects, Target, named_folder
from cursor_archive.model.problems import Problems
from cursor_archive.model.session import Project, Workspace
from cursor_archive.sources.discovery import Discovery, find_sessions, reads_this_machine
from cursor_archive.sources.registry import chosen_families
from cursor_archive.support import git
from cursor_archive.support.errors import ConfigError

THIS_REPOSITORY: Final = "repository"
OTHER_PROJECTS = "not of this repository (`projects` or `--project` can name others)"


@dataclass(slots=True)
class Selection:
    """Each `why_not` gives the reason to leave a session out, or None to take it."""

    options: Options
    projects: Projects
    wanted: tuple[Target, ...] | None
    """None for all."""
    excluded: tuple[Target, ...]
    repository: Project | None

    @classmethod
    def of(cls, options: Options, repository: Path | None = None) -> "Selection":
        """`repository` stands in for the archive's own."""
        chosen_families(options.agents)  # A wrong name is refused before any work.
        names = _wanted_projects(options)
        root = _own_repository(options, repository) if THIS_REPOSITORY in (names or ()) else None
        folders = filter(None, map(named_folder, (*(names or ()), *options.exclude_projects)))
        roots = filter(None, [root, *(git.repository_root(one) for one in folders if one.is_dir())])
        projects = Projects(
            options.project_names, {tree: one for one in roots for tree in git.worktrees(one)}
        )
        own = projects.place(Workspace(folders=(root.as_posix(),)) if root else None).project
        wanted = tuple(
            Target(name, "this repository", project=own) if name == THIS_REPOSITORY else projects.target(name)
            for name in names or ()
        )
        excluded = tuple(map(projects.target, options.exclude_projects))
        return cls(options, projects, None if names is None else wanted, excluded, own)

    def places(self) -> list[str]:
        """What the filters' names stand for today. A folder can come to hold another repository."""
        return [target.place for target in (*(self.wanted or ()), *self.excluded)]

    def find_sessions(self, problems: Problems) -> Discovery:
        found = find_sessions(self.options.sources, problems, self.options.agents)
        self.projects.learn_of(ref.workspace for ref in found.refs.values())
        return found

    def why_not_project(self, placement: Placement) -> str | None:
        if self._is_excluded(placement):
            return "of an excluded project"
        if self.wanted is None or self._is_wanted(placement):
            return None
        is_named = any(target.name != THIS_REPOSITORY for target in self.wanted)
        return "not of the chosen projects" if is_named else OTHER_PROJECTS

    def _is_excluded(self, placement: Placement) -> bool:
        related = (placement, *placement.could_be, *placement.parts)
        return any(target.fits(one) for target in self.excluded for one in related)

    def _is_wanted(self, placement: Placement) -> bool:
        if any(target.fits(placement) for target in self.wanted or ()):
            return True
        return bool(placement.parts) and all(map(self._is_wanted, placement.parts))

    def bare_names(self) -> list[Target]:
        return [target for target in self.wanted or () if target.is_bare]

    def taken_by(self, target: Target, placements: Iterable[Placement]) -> list[Placement]:
        return each_project(target, (one for one in set(placements) if not self._is_excluded(one)))

    def refuse_namesakes(self, placements: Collection[Placement]) -> None:
        """A personal project can have the name of the team's."""
        for target in self.bare_names():
            if len(fitting := self.taken_by(target, placements)) > 1:
                raise ConfigError(
                    f"'{target.name}' fits {listed(fitting)}; name each that you mean by its remote or folder"
                )

    def why_not_dates(self, times: Iterable[datetime | None]) -> str | None:
        since, until = self.options.since, self.options.until
        if not (since or until):
            return None
        zone = ZoneInfo(self.options.timezone)
        days = [time.astimezone(zone).date() for time in times if time]
        if not days:
            return "undated, so not within the chosen dates"
        outside = (since and max(days) < since) or (until and min(days) > until)
        return "outside the chosen dates" if outside else None


def without_filters(options: Options) -> Options:
    """For finding one session wherever it is. `exclude_ids` stays, since it also shapes a parent's page."""
    return replace(
        options, agents=(), projects="all", exclude_projects=(), ids=(), since=None, until=None, share="all"
    )


def each_project(target: Target, placements: Iterable[Placement]) -> list[Placement]:
    """One placement for each project that the target fits, with its remote if any of them knows that."""
    fitting = (
        one
        for placement in placements
        for one in list(filter(target.fits, placement.parts)) or filter(target.fits, [placement])
    )
    return list({one.project: one for one in sorted(fitting, key=lambda one: one.has_remote)}.values())


def listed(placements: Collection[Placement]) -> str:
    places = sorted(one.place or project_folder(one.project) for one in placements)
    return f"{len(places)} projects: {', '.join(places)}"


def _own_repository(options: Options, stand_in: Path | None) -> Path:
    if root := stand_in or git.repository_root(Path(options.archive)):
        return root
    raise ConfigError(f"option 'projects' says 'repository', but {options.archive} is in no git repository")


def _wanted_projects(options: Options) -> tuple[str, ...] | None:
    if options.projects is None:
        # This machine's stores hold every private chat, and a repository is shared.
        archive = Path(options.archive)
        limited = (
            reads_this_machine(options.sources) and archive != personal_archive() and git.would_track(archive)
        )
        return (THIS_REPOSITORY,) if limited else None
    wanted = (options.projects,) if isinstance(options.projects, str) else options.projects
    return None if "all" in wanted else wanted
