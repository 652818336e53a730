"""The command `search`: what it prints, what stays out, and how its index follows the archive."""

import json
import random
import secrets
import shutil
import sys

import pytest

from cursor_archive.model.actions import Subtask
from cursor_archive.model.session import session_key
from cursor_archive.reading.passages import Field
from cursor_archive.search.terminal import ranking
from cursor_archive.site import searchable
from cursor_archive.support.cache import Cache, forget_archive
from tests.running import cli, process
from tests.search.support import call, prompt, read, reply, run, session, write_pages


@pytest.fixture
def root(archive):
    write_pages(
        session("Tides", prompt("When is high water?"), reply("At noon, says the almanac.")), archive.path
    )
    return archive.path


def search(root, *arguments, **how):
    return cli("search", "--archive", root, *arguments, **how)


def titles(root, *arguments):
    return [one["title"] for one in json.loads(search(root, "--json", *arguments).stdout)]


def cached(root):
    return b"".join(file.read_bytes() for file in Cache.open("terminal", root).folder.iterdir())


def configure(root, *options, top=""):
    block = "".join(f"      {line}\n" for line in ("archive: archive", *options))
    (root.parent / "mkdocs.yml").write_text(f"site_name: s\n{top}\nplugins:\n  - cursor-archive:\n{block}")


def test_json_names_the_page_and_the_turn(root):
    (hit,) = json.loads(search(root, "--json", "almanac").stdout)
    assert list(hit) == ["id", "key", "title", "project", "author", "page", "anchor", "excerpt"]
    assert (hit["id"], hit["project"], hit["author"]) == ("Tides", "app", "dev-a")
    assert hit["excerpt"] == "At noon, says the almanac."
    assert f'id="{hit["anchor"]}"' in (root / hit["page"]).read_text(encoding="utf-8")


def test_a_result_links_to_the_file_or_to_the_hosted_site(root):
    (hit,) = json.loads(search(root, "--json", "almanac").stdout)
    assert search(root, "almanak", "noon").stdout.replace("\\", "/").splitlines() == [
        "Tides",
        f"  {hit['key']} · app · dev-a · 2025-03-01",
        "  Near match: “almanac” for “almanak”",
        "  Reply: At noon, says the almanac.",
        f"  archive/{hit['page']}#{hit['anchor']}",
        "",
    ]
    configure(root, "site_folder: chats", top="site_url: https://docs.example/team")
    link = f"https://docs.example/team/chats/{hit['page'][:-3]}/?mark=almanac#{hit['anchor']}"
    assert link in search(root, "almanak").stdout


def test_a_match_deep_in_a_later_part_has_its_excerpt(root):
    log = "\n".join(f"line {number} of the log" for number in range(30_000))
    write_pages(session("Long", prompt("go"), run("a", log), run("b", log), run("c", f"{log} zircon")), root)
    (hit,) = json.loads(search(root, "--json", "zircon").stdout)
    assert ".p" in hit["page"]
    assert hit["excerpt"].endswith("line 29999 of the log zircon")


def test_the_limit_says_what_it_cut(root):
    write_pages(session("More", prompt("water")), root)
    assert search(root, "water", "--limit", 1).stderr == "1 of 2 sessions; --limit lists more.\n"
    assert len(titles(root, "water", "--limit", 1)) == 1


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["qzxwvk"], 0, "No sessions match."),
        (["=>"], 2, "signs alone"),
        (["a " * 101], 2, "at most 100 words"),
        (["water", "--since", "May"], 2, "--since"),
        (["water", "--project", "ap"], 0, "no project 'ap'; it has: app"),
        (["water", "--archive", "nowhere"], 2, "there is no archive"),
    ],
)
def test_it_says_why_there_is_nothing(root, arguments, status, message):
    done = search(root, *arguments, status=status)
    assert message in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    "query", ["water NOT noon", "NEAR(water noon)", "water*", "text:water ^noon", 'water" OR "']
)
def test_the_syntax_of_fts5_is_only_text(root, query):
    assert titles(root, query) == ([] if '"' in query else ["Tides"])


def test_drafts_revisions_and_removed_sessions_stay_out(root):
    write_pages(session("Draft", prompt("water sketch")), root, draft=True)
    write_pages(session("Child", prompt("water offspring"), parent="Draft"), root)
    (page,) = root.glob("*/*" + json.loads(search(root, "--json", "almanac").stdout)[0]["key"] + ".md")
    earlier = page.read_text(encoding="utf-8").replace("format: 1", "format: 1\nsuperseded: true")
    page.with_suffix(".r0123abcd.md").write_text(earlier.replace("almanac", "bygone"), encoding="utf-8")
    configure(root, "show_revisions: true")
    assert titles(root, "water") == ["Tides"]
    assert not any(word in cached(root) for word in (b"sketch", b"offspring", b"bygone"))

    (root / ".removed").mkdir()
    (root / ".removed" / page.stem[-12:]).touch()
    assert titles(root, "water") == []
    assert b"almanac" not in cached(root)


def test_it_follows_the_archive_and_forgets_what_left_it(root):
    assert titles(root, "almanac") == ["Tides"]
    assert b"almanac" in cached(root)
    write_pages(session("Tides", prompt("When is high water?"), reply("At noon, says the gazette.")), root)
    (added,) = write_pages(session("Moon", prompt("gazette quixotic")), root)
    assert (titles(root, "almanac"), sorted(titles(root, "gazette"))) == ([], ["Moon", "Tides"])
    added.unlink()
    assert titles(root, "gazette") == ["Tides"]
    assert not any(word in cached(root) for word in (b"lmanac", b"uixotic"))


def test_after_a_change_it_reads_only_that_session(root, monkeypatch):
    search(root, "water")
    opened = set()
    monkeypatch.setattr(searchable, "is_in_conflict", opened.add)
    (added,) = write_pages(session("Moon", prompt("water")), root)
    assert sorted(titles(root, "water")) == ["Moon", "Tides"]
    assert opened == {added}


def change_a_page(root, rng):
    """Each session is the subtask of the one before it, whose page has its brief."""
    number, how = (
        rng.randrange(5),
        rng.choice([*["grow"] * 5, "draft", "damage", "delete", "rename", "go on"]),
    )
    for old in root.glob(f"*/*{session_key('cursor', f's{number}')}*"):
        old.unlink()
    brief = call(Subtask(brief=f"brief{number + 1}", child=rng.choice([f"s{number + 1}", None])))
    one = session(f"s{number}", prompt(f"water {'deep ' * rng.randrange(3)}"), brief, parent=f"s{number - 1}")
    meta = {"project": rng.choice(["app", "clone"]), "project_id": rng.choice(["a1", "b2"])}
    meta |= {"draft": how == "draft", "continues": how == "go on" and session_key("cursor", "s0")}
    (page,) = write_pages(one, root, **meta, body_hash="0")
    if how == "damage":
        page.write_bytes(page.read_bytes().replace(b"\ntitle:", b"\ntitle: ["))
    elif how == "delete":
        page.unlink()
    elif how == "rename":
        page.rename(page.with_name(f"my-{page.name}"))


@pytest.mark.parametrize("seed", range(6))
def test_an_index_that_followed_the_archive_answers_as_a_new_one(root, seed):
    rng, twin = random.Random(seed), root.with_name("twin")
    for _ in range(25):
        change_a_page(root, rng)
        shutil.rmtree(twin, ignore_errors=True)
        forget_archive(shutil.copytree(root, twin))
        for query in ("deep water", "brief1 brief2 brief3 brief4"):
            followed, new = (search(one, query, "--json") for one in (root, twin))
            assert followed.stdout == new.stdout
            assert followed.stderr == new.stderr.replace(str(twin), str(root))


def test_a_page_that_fails_the_gate_stays_out_and_is_named(root):
    password = secrets.token_urlsafe(18)
    (page,) = write_pages(session("Leak", prompt(f"water postgres://app:{password}@db.internal/app")), root)
    for _ in range(2):
        done = search(root, "water")
        assert "Tides" in done.stdout and "Leak" not in done.stdout
        assert page.name in done.stderr and "scrub" in done.stderr
    assert password.encode() not in cached(root) + done.output.encode()


def test_a_new_rule_or_option_takes_effect(root):
    write_pages(session("Reader", prompt("look"), read("a.py", "banana")), root)
    assert (titles(root, "almanac"), titles(root, "banana")) == (["Tides"], [])
    configure(root, "redact_words: [almanac]", "search_everything: true")
    assert (titles(root, "almanac"), titles(root, "banana")) == ([], ["Reader"])
    assert b"lmanac" not in cached(root)


def test_a_page_in_conflict_does_not_stop_it(root):
    (page,) = write_pages(session("Torn", prompt("water")), root)
    page.write_bytes(b"<<<<<<< ours\n" + page.read_bytes())
    assert titles(root, "water") == ["Tides"]
    assert "conflict" in search(root, "water").stderr


def test_unredacted_text_is_not_kept(root):
    assert titles(root, "almanac") == ["Tides"]
    configure(root, "redact: false")
    assert "Tides" in process(sys.executable, "-m", "cursor_archive", "search", "almanac")
    assert cached(root) == b""


def test_a_damaged_index_is_made_again(root):
    assert titles(root, "almanac") == ["Tides"]
    for file in Cache.open("terminal", root).folder.iterdir():
        file.write_bytes(b"no database" * 999)
    assert titles(root, "almanac") == ["Tides"]


def test_a_warm_search_loads_neither_the_parser_nor_the_secret_rules(root):
    search(root, "water")
    done = process(
        sys.executable, "-X", "importtime", "-m", "cursor_archive", "search", "water", "--archive", root
    )
    assert "Tides" in done
    assert [name for name in ("selectolax", "kingfisher", "jinja2") if name in done] == []
    assert (ranking.CHANGED, ranking.PROMPT) == (Field.CHANGED, Field.PROMPT)
