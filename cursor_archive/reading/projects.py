"""What readers call a project, which depends on the other projects in the archive."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Protocol


class InProject(Protocol):
    project: str
    project_identity: str
    """`id:` and the page's `project_id`, or else `name:` and its name."""


def name_projects(sessions: Collection[InProject]) -> None:
    """Clones of one repository get their commonest name, and namesakes get their id after it."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for session in sessions:
        seen[session.project_identity][session.project] += 1
    names = {identity: max(sorted(counts), key=counts.__getitem__) for identity, counts in seen.items()}
    namesakes = Counter(names.values())
    for session in sessions:
        name = names[session.project_identity]
        kind, _, suffix = session.project_identity.partition(":")
        session.project = f"{name} ({suffix})" if namesakes[name] > 1 and kind == "id" else name
