import pytest

from tests.browser import chromium, open_tab, serve  # noqa: F401
from tests.running import Archive


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("demo") / "archive")
    archive.build("--demo", "--strict")
    return archive


@pytest.fixture
def session(demo):
    """The file of the demo's session with a subagent, edits and a todo list."""
    return next(demo.html(page) for page in demo.pages().values() if "recipe list" in page.meta["title"])
