"""Which sessions an export takes."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Final
from zoneinfo import ZoneInfo

from cursor_archive import git
from cursor_archive.archive.catalog import with_descendants
from cursor_archive.errors import ConfigError
from cursor_archive.model import Project, Session, Workspace, session_key
from cursor_archive.options import Options
from cursor_archive.projects import Placement, Projects, matches
from cursor_archive.sources.discovery import reads_this_machine

THIS_REPOSITORY: Final = "repository"
OTHER_PROJECTS = "not of this repository (`projects: all` or `--project all` takes them too)"


@dataclass(slots=True)
class Selection:
    """Each `why_not` gives the reason to leave a session out, or None to take it."""

    options: Options
    projects: Projects
    wanted: tuple[str, ...] | None
    """Project names, or None for all."""
    repository: Project | None

    @classmethod
    def of(cls, options: Options) -> "Selection":
        wanted = _wanted_projects(options)
        if wanted is None or THIS_REPOSITORY not in wanted:
            return cls(options, Projects(options.project_names, {}), wanted, None)
        root = git.repository_root(Path(options.archive))
        if root is None:
            raise ConfigError(
                f"option 'projects' says 'repository', but {options.archive} is in no git repository"
            )
        projects = Projects(options.project_names, dict.fromkeys(git.worktrees(root), root))
        return cls(options, projects, wanted, projects.place(Workspace(folders=(root.as_posix(),))).project)

    def why_not_ids(self, parents: Mapping[str, str | None]) -> dict[str, str]:
        """Reasons by key. An id or key in an option stands for that session's descendants too."""

        def keys(names: tuple[str, ...]) -> set[str]:
            named = {session_key(family, name) for family in ("cursor", "roo") for name in names}
            return with_descendants(named.union(names), parents)

        unchosen = parents.keys() - keys(self.options.ids) if self.options.ids else ()
        excluded = keys(self.options.exclude_ids)
        return dict.fromkeys(unchosen, "not among the chosen ids") | dict.fromkeys(excluded, "excluded by id")

    def why_not_project(self, placement: Placement) -> str | None:
        if matches(placement, self.options.exclude_projects):
            return "of an excluded project"
        if self.wanted is None or (self.repository and placement.project == self.repository):
            return None
        names = tuple(name for name in self.wanted if name != THIS_REPOSITORY)
        if matches(placement, names):
            return None
        return "not of the chosen projects" if names else OTHER_PROJECTS

    def why_not_dates(self, session: Session) -> str | None:
        since, until = self.options.since, self.options.until
        if not (since or until):
            return None
        zone = ZoneInfo(self.options.timezone)
        days = [time.astimezone(zone).date() for time in (session.created, session.updated) if time]
        if not days:
            return "undated, so not within the chosen dates"
        outside = (since and max(days) < since) or (until and min(days) > until)
        return "outside the chosen dates" if outside else None


def _wanted_projects(options: Options) -> tuple[str, ...] | None:
    if options.projects is None:
        # This machine's stores hold every private chat, and a repository is shared.
        limited = reads_this_machine(options.sources) and git.would_track(Path(options.archive))
        return (THIS_REPOSITORY,) if limited else None
    wanted = (options.projects,) if isinstance(options.projects, str) else options.projects
    return None if "all" in wanted else wanted
