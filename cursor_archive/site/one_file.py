"""One session as one HTML file to send: the site's page, with no script and nothing to fetch."""

import base64
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from markupsafe import Markup

from cursor_archive.config.options import Options
from cursor_archive.export.showing import DRAFT, Shown
from cursor_archive.guard.gate import enforce
from cursor_archive.site.addresses import Addresses
from cursor_archive.site.mkdocs.theme import styles_of_one_file
from cursor_archive.site.publication import BODY, templates
from cursor_archive.site.references import References
from cursor_archive.site.rendering import RenderedPages
from cursor_archive.site.sessions import SitePart, SiteSession, link_sessions
from cursor_archive.site.views.outline import Entry
from cursor_archive.site.views.session import session_views
from cursor_archive.support.cache import Cache
from cursor_archive.support.errors import ConfigError


class _Embedding(References):
    def picture(self, relative: str, label: str, part: SitePart) -> str:
        data = base64.b64encode((self.archive / relative).read_bytes()).decode()
        kind = relative.rpartition(".")[2].lower().replace("jpg", "jpeg")
        return f'<a><img src="data:image/{kind};base64,{data}" alt="{label}">'


def one_file(shown: Shown, options: Options) -> Iterator[str]:
    """Raises GateError, or ConfigError for a session that is not for others, before it yields anything."""
    if shown.kept_back:
        key = shown.session.key
        undo = f"`cursor-archive private {key} --undo`"
        way_out = f"{'taking `draft` off its page' if shown.kept_back == DRAFT else undo} changes that"
        raise ConfigError(f"session {key} is {shown.kept_back}, so it is not for sending; {way_out}")
    enforce(shown.archived, options)
    with TemporaryDirectory(prefix="cursor-archive-") as folder:
        # The site's own cache would be cut down to these pages.
        pages = RenderedPages(Cache(Path(folder)), search_everything=False, has_scripts=False)
        facts = pages.prepare([part.path for part in shown.session.parts])
        (session,) = link_sessions([shown.session], facts, options.timezone)
        references = _Embedding([], shown.root, Addresses(directory_urls=False))
        top, _, bottom = _frame(session).partition(BODY)
        yield top
        yield from (references.resolve(pages.html(part.path), part) for part in session.parts)
        yield bottom


def _frame(session: SiteSession) -> str:
    views, routes = list(session_views(session)), {part.route for part in session.parts}

    def link(route: str, anchor: str = "") -> str:
        return f"#{anchor}" if route in routes else ""

    prompts = (
        entry
        for view in views
        for entry in cast("list[Entry]", view.all_values()["outline"])
        if entry.turn and entry.place[0] == view.route
    )
    light, dark = map(Markup, styles_of_one_file())
    template = templates().get_template("one-file.html")
    values = {"title": session.title, "outline": list(prompts), "body": Markup(BODY), "link": link}
    html = template.render({**views[0].all_values(), **values}, light=light, dark=dark)
    # What would lead to another page of the site stays as text.
    return html.replace(' href=""', "")
