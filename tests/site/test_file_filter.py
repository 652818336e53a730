"""The filter of a file index that has several pages."""

from playwright.sync_api import expect

from cursor_archive.site.views import files
from tests.search import support
from tests.search.support import prompt, read


def test_it_finds_a_path_on_another_page_and_says_when_it_cannot(tmp_path, monkeypatch, chromium):
    monkeypatch.setattr(files, "LINKS_PER_PAGE", 2)
    reads = (read(f"{name}.py", "x") for name in ("apple", "birch", "cedar", "dune", "elm"))
    site = support.build(tmp_path, [support.session("Trees", prompt("Look"), *reads)])
    script = site / files.PATHS_SCRIPT
    aside = script.rename(tmp_path / "aside")
    with chromium.new_context() as context:
        (page := context.new_page()).goto((site / "files.html").as_uri())
        box, status = page.get_by_label("Filter by path"), page.locator(".ca-filter [role=status]")
        box.fill("el")
        expect(status).to_contain_text("could not be loaded")
        aside.rename(script)
        box.fill("elm")
        expect(status).to_have_text("1 matching file")
        page.locator(".ca-matches a").click()
        expect(page.locator(".ca-file:target")).to_contain_text("elm.py")
