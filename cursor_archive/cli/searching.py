"""The command `search`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import click

from cursor_archive.cli import flags
from cursor_archive.cli.preparing import mention_old_archive, require_archive
from cursor_archive.cli.terminal import say, warn, write_json
from cursor_archive.support.wording import counted

if TYPE_CHECKING:
    from sqlite3 import Connection

    from cursor_archive.config.setup import Setup
    from cursor_archive.search.terminal.database import Database
    from cursor_archive.search.terminal.excerpts import Hit

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="QUERY...")
@flags.archive
@click.option(
    "--limit", type=click.IntRange(1), default=10, show_default=True, help="The most sessions to list."
)
@click.option("--project", "projects", multiple=True, metavar="NAME", help="Only this project. Repeatable.")
@click.option("--author", "authors", multiple=True, metavar="NAME", help="Only this author. Repeatable.")
@click.option(
    "--source",
    "--agent",
    "sources",
    multiple=True,
    metavar="NAME",
    help="Only this source, such as codex. Repeatable.",
)
@click.option("--model", "models", multiple=True, metavar="NAME", help="Only this model. Repeatable.")
@click.option(
    "--since",
    "--from",
    type=_DAY,
    metavar="DATE",
    help="Only sessions active on or after this day (YYYY-MM-DD).",
)
@click.option("--until", "--to", type=_DAY, metavar="DATE", help="Only sessions begun on or before this day.")
@click.option(
    "--sort", type=click.Choice(["best", "newest", "oldest"]), default="best", help="By default, best."
)
@flags.as_json
@flags.config
def search(
    words: tuple[str, ...],
    archive: str | None,
    limit: int,
    since: datetime | None,
    until: datetime | None,
    sort: str,
    as_json: bool,
    config: Path | None,
    **facets: tuple[str, ...],
) -> None:
    """Search the archive, as the site does. It reads no store.

    Exact matches come first. Near ones say what was corrected or left out. Words in double quotes stay
    exact, so the shell must pass them on: '"connection refused"'.
    """
    from cursor_archive.config.setup import setup_for_reading
    from cursor_archive.search import rules
    from cursor_archive.search.terminal import excerpts, keeping, query, ranking

    text = " ".join(words).encode(errors="replace").decode()
    if query.is_too_long(terms := query.parse(text)):
        raise click.UsageError(f"That is too long: search for at most {rules.MOST_TOKENS} words.")
    if text.strip() and not terms:
        raise click.UsageError("Type a word: signs alone are not searched.")
    setup = setup_for_reading(config, {"archive": archive})
    require_archive(setup, "`cursor-archive export` makes one, and --archive names another")
    mention_old_archive(setup)
    first, last = (day.date().isoformat() if day else "" for day in (since, until))
    filters = ranking.Filters(since=first, until=last, **facets)

    def refresh(connection: "Connection", due: keeping.Files, is_whole: bool) -> keeping.Indexed:
        from cursor_archive.site.searchable import refresh_terminal_index

        return refresh_terminal_index(setup.options, connection, due, is_whole)

    def ask(index: "Database") -> tuple[list["Hit"], int]:
        for unknown in filters.unknown_among(index.sessions.values()):
            warn(unknown)
        asked = ranking.Search.of(index, terms)
        results = asked.results(filters, sort)
        return [excerpts.hit_for(result, asked) for result in results[:limit]], len(results)

    (hits, total), warnings = keeping.consult(setup.options, refresh, ask)
    for warning in warnings:
        warn(warning)
    if as_json:
        _print_json(hits)
    else:
        _print(hits, total, setup)


def _print_json(hits: list["Hit"]) -> None:
    for hit in hits:
        if hit.note:
            say(f"{hit.session.key}: {hit.note}", err=True)
    write_json(
        [
            {name: getattr(hit.session, name) for name in ("id", "key", "title", "project", "author")}
            | {"page": hit.session.pages[hit.part], "anchor": hit.anchor, "excerpt": hit.excerpt}
            for hit in hits
        ]
    )


def _print(hits: list["Hit"], total: int, setup: "Setup") -> None:
    from cursor_archive.config.mkdocs_yml import site_address

    site = site_address(setup.config) if setup.config else ("", False)
    for hit in hits:
        session = hit.session
        days = " – ".join(dict.fromkeys([session.date[:10], session.updated[:10]]))
        say(session.title, colour="cyan")
        say("  " + " · ".join(filter(None, [session.key, session.project, session.author, days])))
        if hit.note:
            say(f"  {hit.note}", colour="yellow")
        say(f"  {hit.label}: {hit.excerpt}")
        say(f"  {_link(hit, setup, *site)}\n")
    if total > len(hits):
        say(f"{len(hits):,} of {counted(total, 'session')}; --limit lists more.", err=True)
    elif not hits:
        say("No sessions match.", err=True)


def _link(hit: "Hit", setup: "Setup", site_url: str, directory_urls: bool) -> str:
    from cursor_archive.site.addresses import Addresses

    anchor = f"#{hit.anchor}" if hit.anchor else ""
    if not site_url:
        page = Path(setup.options.archive, hit.session.pages[hit.part])
        return f"{page.relative_to(Path.cwd()) if page.is_relative_to(Path.cwd()) else page}{anchor}"
    page_url = Addresses(directory_urls).hosted(
        site_url, setup.options.site_folder, hit.session.routes[hit.part]
    )
    return page_url + (f"?{urlencode({'mark': hit.mark})}" if hit.mark else "") + anchor
