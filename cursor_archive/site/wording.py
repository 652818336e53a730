"""Numbers and names as the site spells them."""

from cursor_archive.sources.registry import families, label_of

_KINDS = {
    "browser": ("browser action", "browser actions"),
    "command": ("command", "commands"),
    "completion": ("completion", "completions"),
    "delete": ("deletion", "deletions"),
    "edit": ("edit", "edits"),
    "glob": ("file search", "file searches"),
    "grep": ("grep", "greps"),
    "lints": ("lint check", "lint checks"),
    "list": ("listing", "listings"),
    "mcp": ("MCP call", "MCP calls"),
    "mode": ("mode switch", "mode switches"),
    "plan": ("plan", "plans"),
    "pull-request": ("pull request", "pull requests"),
    "question": ("question", "questions"),
    "read": ("read", "reads"),
    "search": ("code search", "code searches"),
    "skill": ("skill", "skills"),
    "subtask": ("subtask", "subtasks"),
    "todo": ("todo update", "todo updates"),
    "web-fetch": ("web page", "web pages"),
    "web-search": ("web search", "web searches"),
}
_OTHER = ("other call", "other calls")
_MONTHS = "January February March April May June July August September October November December"
MONTHS = _MONTHS.split()
"""The names in `calendar` would follow the machine's locale."""


def calls_of_kind(kind: str, number: int) -> str:
    return f"{number:,} {_KINDS.get(kind, _OTHER)[number != 1]}"


def kind_name(kind: str) -> str:
    name = _KINDS.get(kind, _OTHER)[1]
    return name[0].upper() + name[1:]


def source_name(source: str) -> str:
    return label_of(source)


def source_names() -> dict[str, str]:
    return {source: name for family in families().values() for source, name in family.labels.items()}


def model_name(model: str) -> str:
    """Cursor stores `default` for what its menu calls Auto."""
    return "Auto" if model in ("default", "auto") else model


def exact(number: float) -> str:
    return f"{number:,.0f}"


def compact(number: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size * 0.9995:
            return f"{number / size:.3g}{suffix}"
    return exact(number)


def dollars(amount: float) -> str:
    return f"${amount:,.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"
