"""What a reader waits for, in Chromium and from file://."""

import time
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

from tests.benchmark.timing import Cost
from tests.browser import launch_chromium


def first_search_result(site: Path, word: str) -> Cost:
    """Its megabytes are all that the page loaded, the theme included."""
    return _until_shown(f"{(site / 'search.html').as_uri()}?q={quote(word)}", "a.search-result")


def largest_page(site: Path) -> Cost:
    return _until_shown(max(site.glob("*/*.html"), key=lambda page: page.stat().st_size).as_uri(), "article")


def _until_shown(url: str, selector: str) -> Cost:
    with launch_chromium() as browser:
        page = browser.new_page()
        loaded: set[str] = set()
        page.on("request", lambda request: loaded.add(request.url))
        started = time.perf_counter()
        page.goto(url)
        page.wait_for_selector(selector)
        seconds = time.perf_counter() - started
        files = [Path(url2pathname(urlsplit(url).path)) for url in loaded if url.startswith("file:")]
    return Cost(seconds, sum(file.stat().st_size for file in files if file.exists()) / 2**20)
