import json
import re
import secrets
from uuid import UUID

import pytest

from cursor_archive.blame.forge import Forge
from tests.blame.workshop import BY_HAND, TAX, TOTAL
from tests.repositories import git, repository
from tests.running import cli, files_in


def test_sessions_come_likeliest_first_and_nothing_is_written(shop):
    start = shop.write("README", "Shop\n").commit()
    small, large = shop.agent("Tax").write("tax.py", TAX), shop.agent("Total").write("cart.py", TOTAL)
    maker = shop.agent("Commit it")
    commit = maker.commit("Price a basket")
    before = files_in(shop.export().root)
    sessions = [(maker.id, 0, True), (large.id, 4, False), (small.id, 3, False)]
    assert list(shop.commits().items()) == [(commit, sessions), (start, [])]
    assert shop.commits("HEAD~1..HEAD") == {commit: sessions}
    assert [line[15:] for line in shop.run("commits", "HEAD^!").stdout.splitlines()[1:]] == [
        "made the commit · Ann · Commit it",
        "4 lines · Ann · Total",
        "3 lines · Ann · Tax",
    ]
    assert files_in(shop.root) == before


@pytest.mark.parametrize("flags", [(), ("-q",)])
def test_a_commit_stays_its_makers_through_a_rebase(shop, flags):
    shop.write("README", "Shop\n").commit()
    shop.git("switch", "-c", "feature")
    maker = shop.agent("Total").write("cart.py", TOTAL)
    maker.commit("Fix it", *flags)
    shop.git("switch", "main")
    namesake = shop.write("README", "The shop\n").commit("Fix it")
    shop.agent("Bring it over").run("cherry-pick", "feature")
    found = shop.export().commits()
    assert (found[shop.head()], found[namesake]) == ([(maker.id, 4, True)], [])


def test_an_edit_after_the_commit_in_the_same_turn_is_no_evidence(shop):
    agent = shop.write("cart.py", TOTAL).agent("Commit, then tidy up")
    commit = agent.commit("Add a total")
    agent.write("cart.py", TOTAL)
    assert shop.export().commits() == {commit: [(agent.id, 0, True)]}


def test_removing_lines_counts_and_a_merge_has_none(shop):
    shop.write("cart.py", TOTAL + TAX).commit()
    shop.git("switch", "-c", "feature")
    remover = shop.agent("No more tax").edit("cart.py", TAX, "")
    removal = shop.commit()
    shop.agent("Ship it").write("post.py", BY_HAND)
    shop.commit()
    shop.git("switch", "main")
    shop.git("merge", "--no-ff", "feature", "-m", "Merge")
    found = shop.export().commits()
    assert (found[removal], found[shop.head()]) == ([(remover.id, 0, False)], [])


def test_bad_ranges_and_forms(shop):
    shop.agent("Total").write("cart.py", TOTAL)
    assert shop.export().commits() == {}
    shop.commit()
    assert "nowhere" in shop.run("commits", "nowhere..HEAD", status=2).output
    assert "choose one" in shop.run("commits", "--json", "--markdown", status=2).output
    cli("commits", "--archive", shop.archive.path, "--", "--output=written", status=2)
    assert not (shop.root / "written").exists()


def test_the_block_for_a_pull_request(shop):
    agent = shop.agent("Ask @bob, it fixes #12 <b>").write("cart.py", TOTAL).ask("Thanks").ask("Tax")
    commit = agent.write("tax.py", TAX).commit("Price a basket")
    page = shop.export().archive.only()
    config = shop.archive.config(site_folder="logs")
    config.write_text(json.dumps(json.loads(config.read_text()) | {"site_url": "https://acme.example/docs"}))
    url = f"https://acme.example/docs/logs/{page.path.parent.name}/{page.path.stem}/"
    first, _, last = (part[:8] for part in page.body.split('class="user-message" id="')[1:])
    inert = "Ask @\u2060bob, it fixes \\#\u206012 &lt;b>"
    assert shop.run("commits", "--markdown", "--config", config).stdout.splitlines() == [
        "### AI sessions behind this change",
        "",
        f"- **[{inert}]({url})** · Ann · `{page.meta['key']}` · 7 lines in {commit[:7]}",
        f"  - [{inert}]({url}#{first}) (4 lines)",
        f"  - [Tax]({url}#{last}) (3 lines)",
    ]


def test_without_a_site_it_links_to_the_pages_on_their_forge(shop):
    shop.agent("Total").write("cart.py", TOTAL).commit("Add a total")
    page = shop.export().archive.only()
    git(repository(shop.archive.path, "https://ann:pw@gitlab.com/acme/logs.git"), "add", ".")
    url = f"https://gitlab.com/acme/logs/-/blob/HEAD/{page.path.parent.name}/{page.path.name}"
    assert f"**[Total]({url})**" in shop.run("commits", "--markdown").stdout


def test_what_is_for_others_has_no_secret_and_no_private_session(shop):
    token = f"ghp_{secrets.token_hex(18)}"
    shop.agent(f"Use {token}").write("cart.py", TOTAL)
    private = shop.agent("[private] Tax").write("tax.py", TAX)
    shop.commit()
    key = shop.export(redact=False).archive.pages()[private.id].meta["key"]
    block, trace = (shop.run("commits", form).stdout for form in ("--markdown", "--agent-trace"))
    assert "Use [redacted" in block
    assert token not in block
    assert key not in block + trace
    assert key in shop.run("commits").stdout


@pytest.mark.parametrize("command", [("blame", "cart.py"), ("blame", "cart.py", "--json"), ("commits",)])
def test_what_is_printed_follows_todays_rules(shop, command):
    token = f"ghp_{secrets.token_hex(18)}"
    shop.agent(f"Use {token} for Zebra").delegate(f"Zebra has {token}").write("cart.py", TOTAL)
    shop.commit(f"Give Zebra {token}")
    config = shop.export(author="Ann Zebra", redact=False).archive.config(redact_words=["Zebra"])
    output = shop.run(*command, "--config", config).output
    assert "[redacted" in output
    assert token[:12] not in output
    assert "Zebra" not in output


@pytest.mark.parametrize("form", ["--markdown", "--agent-trace"])
def test_no_link_spells_a_listed_word(shop, form):
    shop.agent("Total").write("cart.py", TOTAL).commit("Add a total")
    key = shop.export().archive.only().meta["key"]
    git(repository(shop.archive.path, "https://gitlab.com/acme/logs.git"), "add", ".")
    output = shop.run("commits", form, "--config", shop.archive.config(redact_words=["shop"])).stdout
    assert key in output
    assert "shop" not in output


def test_agent_trace(shop):
    shop.write("README", "Shop\n").commit()
    shop.agent("Total").write("cart.py", TOTAL + TAX)
    commit = shop.write("cart.py", TOTAL + BY_HAND + TAX).commit()
    output = shop.export().run("commits", "--agent-trace").stdout
    assert output == shop.run("commits", "--agent-trace").stdout
    (record,) = map(json.loads, output.splitlines())
    page = shop.archive.only()
    url, anchor = f"cursor-archive:{page.meta['key']}", page.body.partition(' id="')[2][:8]
    assert UUID(record.pop("id")).version == 5
    assert record.pop("tool")["name"] == "cursor-archive"
    assert record.pop("timestamp") == shop.git("log", "-1", "--format=%cI").strip().replace("+00:00", "Z")
    conversation = {
        "url": url,
        "contributor": {"type": "ai", "model_id": "anthropic/claude-test"},
        "ranges": [{"start_line": 1, "end_line": 4}, {"start_line": 7, "end_line": 9}],
        "related": [{"type": "prompt", "url": f"{url}#{anchor}"}],
    }
    assert record == {
        "version": "0.1.0",
        "vcs": {"type": "git", "revision": commit},
        "files": [{"path": "cart.py", "conversations": [conversation]}],
    }


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("git@github.com:acme/shop.git", "https://github.com/acme/shop/commit/abc"),
        ("https://ann:pw@gitlab.acme.example/a/b/shop", "https://gitlab.acme.example/a/b/shop/-/commit/abc"),
        ("git@bitbucket.org:acme/shop.git", "https://bitbucket.org/acme/shop/commits/abc"),
        ("git@ssh.dev.azure.com:v3/acme/web/shop", "https://dev.azure.com/acme/web/_git/shop/commit/abc"),
        ("work:acme/shop.git", None),
        ("/srv/git/shop.git", None),
    ],
)
def test_addresses_of_commits(tmp_path, remote, url):
    forge = Forge.of(repository(tmp_path, remote))
    assert (forge and forge.commit("abc")) == url


@pytest.mark.parametrize("command", [("blame", "cart.py", "--json"), ("commits", "--json")])
def test_a_damaged_page_is_named_and_left_out_with_its_subagents(shop, command):
    sound = shop.agent("Total").write("cart.py", TOTAL)
    damaged = shop.agent("Tax")
    damaged.delegate("Add the tax").edit("cart.py", "2)\n", f"2)\n{TAX}")
    shop.commit()
    pages = shop.export().archive.pages()
    keys = {page.meta["key"] for page in pages.values()} - {pages[damaged.id].meta["key"]}
    assert set(re.findall(r'"key": "(\w+)"', shop.run(*command).stdout)) == keys
    page = pages[damaged.id].path
    page.write_bytes(page.read_bytes().replace(b"\ntitle:", b"\ntitle: ["))
    result = shop.run(*command)
    assert set(re.findall(r'"key": "(\w+)"', result.stdout)) == {pages[sound.id].meta["key"]}
    assert f"left out: {page}: its front-matter is damaged" in result.stderr
