"""Nothing archived is lost, from a store that changes between exports."""

import re
import shutil
from pathlib import Path

import pytest

from cursor_archive.pages import page as page_module
from tests.archive.formatters import as_of_version_0_1, format_pages
from tests.roo.tasks import Task
from tests.running import Archive, Page, cli, everything_in, files_in
from tests.stores import (
    START,
    Blobs,
    answered,
    asked,
    call,
    called,
    reply,
    returned,
    run,
    user,
    write_transcript,
)

READ = {"targetFile": "a.py"}


def revisions(archive):
    return [Page(path) for path in sorted(archive.path.rglob("*.r*.md"))]


def test_a_rerun_writes_only_what_changed(store, archive):
    store.chat("a", user("Hi"), reply("Half")).chat("b", user("Ho"))
    archive.export(store.folder)
    untouched = archive.pages()["b"].path.stat()
    store.put("bubbleId:a:b1", reply("Half and more"))
    report = archive.export(store.folder)
    assert report["written"] == 1
    assert report["unchanged"] == 1
    assert revisions(archive) == []
    assert "Half and more" in archive.pages()["a"].body
    assert archive.pages()["b"].path.stat().st_mtime_ns == untouched.st_mtime_ns


def test_a_renamed_chat_keeps_its_path_and_author_and_a_moved_page_is_found(store, archive):
    archive.export(store.chat("s", user("Hi"), name="Old").folder, "--author", "Ann")
    moved = archive.only().path.rename(archive.path / "mine.md")
    archive.export(store.chat("s", user("Hi"), name="New", folder="/srv/other").folder, "--author", "Bo")
    page = archive.only()
    assert page.path == moved
    assert page.meta["title"] == "New"
    assert page.meta["author"] == "Ann"


@pytest.mark.parametrize("is_pruned_meanwhile", [False, True])
@pytest.mark.parametrize(
    ("option", "hidden"),
    [
        ({"tools": "none"}, "row 50"),
        ({"tools": "placeholder"}, "row 50"),
        ({"max_content_length": 40}, "row 50"),
        ({"include_thinking": False}, "Hmm"),
        ({"include_code_blocks": False}, "snippet"),
        ({"include_timestamps": False}, "09:00:00"),
    ],
)
def test_a_narrower_option_leaves_a_revision_and_can_be_taken_back(
    store, archive, option, hidden, is_pruned_meanwhile
):
    rows = "\n".join(f"row {number}" for number in range(100))
    asking, answer = user("Go", createdAt="2026-03-02T09:00:00Z"), "See\n```\nsnippet\n```"
    store.chat(
        "s", asking, reply(answer, thinking={"text": "Hmm"}), call("read_file", READ, {"contents": rows})
    )
    archive.export(store.folder)
    whole = archive.only()
    assert archive.export(store.folder, **option)["superseded"] == 1
    assert hidden not in archive.only().body
    assert [revision.body for revision in revisions(archive)] == [whole.body]
    if is_pruned_meanwhile:
        archive.export(store.chat("s", asking, reply(answer), call("read_file", READ, {})).folder, **option)
    assert archive.export(store.folder)["written"] == 1
    assert archive.only().meta == whole.meta
    assert archive.only().body == whole.body


@pytest.mark.parametrize(
    "option", [{"timezone": "Asia/Tokyo"}, {"user_header": "### Me"}, {"redact_words": ["heron"]}]
)
def test_an_option_that_takes_nothing_worth_keeping_leaves_no_revision(store, archive, option):
    archive.export(
        store.chat("s", user("For Heron", createdAt="2026-03-02T09:00:00Z"), reply("# Yes")).folder
    )
    assert archive.export(store.folder, **option)["written"] == 1
    assert revisions(archive) == []


EDIT = ("search_replace", {"file_path": "b.py"})
DIFF = {"diff": {"chunks": [{"diffString": "+precious\n+also\n-old"}]}}


@pytest.mark.parametrize(
    ("whole", "left"),
    [
        (call("read_file", READ, {"contents": "precious"}), call("read_file", READ, {})),
        (call("read_file", READ, {"contents": "x\nprecious"}), call("read_file", READ, {"contents": "x"})),
        (call(*EDIT, DIFF), call(*EDIT)),
        (
            run("make", "one\nprecious\nthree", exitCode=2),
            call("run_terminal_command_v2", {"command": "make"}),
        ),
        (run("make", "one\nprecious\nthree"), run("make", "one\n... [output truncated] ...\nthree")),
        (run("make", "a precious word"), run("make", "a prec")),
        (run("make", "precious"), run("make", "")),
        (run("make", "precious " * 50), run("make", "It all went well")),
        (reply("Yes", thinking={"text": "precious"}), reply("Yes")),
        (reply("One.\n\nprecious"), reply("One.")),
        (reply("One.\nprecious", createdAt=START), reply("One.", createdAt=START)),
        (reply("precious"), reply("")),
        (reply("precious"), None),
    ],
)
@pytest.mark.parametrize("version", [str, as_of_version_0_1])
def test_what_the_store_prunes_stays_in_its_place_as_the_chat_grows(
    tmp_path, store, archive, whole, left, version
):
    archive.export(store.chat("s", user("Before"), whole).folder)
    format_pages(archive.path, version)
    store.chat("s", user("Before"), left or whole, user("After"))
    if not left:
        store.sql("DELETE FROM cursorDiskKV WHERE key = 'bubbleId:s:b1'")
    archive.export(store.folder)
    never_pruned = Archive(tmp_path / "never pruned")
    never_pruned.export(store.chat("s", user("Before"), whole, user("After")).folder)
    assert files_in(archive.path) == files_in(never_pruned.path)


def test_a_start_that_the_store_has_cut_stays(store, archive):
    turns = [user(f"Turn {number}", bubbleId=f"m{number}") for number in range(4)]
    archive.export(store.chat("s", *turns[:3]).folder)
    archive.export(store.chat("s", *turns[2:]).folder)
    page = archive.only()
    assert page.has_in_order(*(f"Turn {number}" for number in range(4)))
    assert page.meta["title"] == "Turn 0"
    assert page.meta["prompts"] == 4
    assert revisions(archive) == []


def test_a_transcript_that_has_lost_its_start_goes_on(tmp_path, archive):
    said = [make(f"{make.__name__} {name}") for name in ("one", "two", "six") for make in (asked, answered)]
    archive.export(write_transcript(tmp_path / "c", "s", *said[:4]))
    archive.export(write_transcript(tmp_path / "c", "s", *said[2:]))
    assert re.findall(r"(?:asked|answered) (\w+)", archive.only().body) == [
        "one",
        "one",
        "two",
        "two",
        "six",
        "six",
    ]
    assert revisions(archive) == []


def test_a_reply_that_grows_in_a_transcript_is_no_rewind(tmp_path, archive):
    archive.export(write_transcript(tmp_path / "c", "s", asked("Go"), answered("Half")))
    archive.export(write_transcript(tmp_path / "c", "s", asked("Go"), answered("Half and more")))
    assert archive.only().body.count("Half") == 1
    assert "and more" in archive.only().body
    assert revisions(archive) == []


def test_a_turn_goes_on_from_its_transcript_and_then_from_the_store_again(tmp_path, store, archive):
    start = [user("One"), call("read_file", READ, {"contents": "precious"}), reply("Two")]
    archive.export(store.chat("s", *start).folder)
    said = [
        asked("One"),
        called("k", "Read", path="a.py"),
        answered("Two"),
        called("l", "Shell", command="make"),
    ]
    for last in ("Thr", "Three"):
        archive.export(write_transcript(tmp_path / "c", "s", *said, answered(last)))
        assert re.findall(r"precious|Two|Run: make|Thr\w*", archive.only().body) == [
            "precious",
            "Two",
            "Run: make",
            last,
        ]
    archive.export(store.chat("s", *start, run("make", "built"), reply("Three")).folder)
    assert archive.only().has_in_order("precious", "Two", "built", "Three")
    assert archive.only().meta["tool_calls"] == 2


def test_a_roo_task_goes_on_without_its_api_file(tmp_path, archive):
    task = (
        Task()
        .call("execute_command", {"command": "make"}, ("ask", "command", "make"), result="precious")
        .finish()
    )
    archive.export(task.write(tmp_path / "tasks"))
    folder = task.say("user_feedback", "More").write(tmp_path / "tasks")
    (folder / "api_conversation_history.json").write_text("[{")
    archive.export(folder)
    assert archive.only().has_in_order("precious", "Done", "More")
    assert revisions(archive) == []


def test_a_copy_from_before_a_rewind_does_not_undo_it(store, archive):
    before = [user("One"), user("Regretted")]
    archive.export(store.chat("s", *before).folder)
    archive.export(store.chat("s", user("One"), user("Better", bubbleId="new")).folder)
    after = files_in(archive.path)
    assert archive.export(store.chat("s", *before).folder)["kept"] == 1
    assert files_in(archive.path) == after


def test_a_deleted_session_stays(store, archive):
    archive.export(store.chat("s", user("Hi")).folder)
    before = files_in(archive.path)
    store.delete("s")
    archive.export(store.folder)
    assert files_in(archive.path) == before


@pytest.mark.parametrize("loss", ["rewind", "clean-up", "only a transcript"])
def test_the_fuller_page_is_kept_and_only_a_rewind_supersedes_it(tmp_path, store, archive, loss):
    whole = [user("One"), call("read_file", READ, {"contents": "precious"}), reply("Two")]
    archive.export(store.chat("s", *whole).folder)
    before = files_in(archive.path)

    def lose(*new):
        store.delete("s")
        if loss == "only a transcript":
            write_transcript(tmp_path / ".cursor", "s", asked("One"), answered("Two"), *map(asked, new))
        else:
            left = whole[:1] if loss == "rewind" else [whole[0], call("read_file", READ, {}), whole[2]]
            store.chat("s", *left, *(user(text, bubbleId="new") for text in new))
        return archive.export(store.folder, *tmp_path.glob(".cursor"))

    assert lose()["kept"] == 1
    assert files_in(archive.path) == before
    if loss != "rewind":
        first, second = lose("Three"), lose("Three")
        assert first["written"] == 1
        assert second["kept"] == 1
        assert revisions(archive) == []
        assert archive.only().has_in_order("One", "precious", "Two", "Three")
        return
    first, second = lose("Three"), lose("Three")
    assert first["superseded"] == 1
    assert second["unchanged"] == 1
    (revision,) = revisions(archive)
    assert "precious" in revision.body
    assert "Three" in archive.only().body
    archive.build()
    assert "precious" not in everything_in(archive.site)
    archive.build(show_revisions=True)
    assert "precious" in archive.html(revision).read_text("utf-8")


@pytest.mark.parametrize(
    "again",
    [
        ("port 9090 in @a.py", "Plan one"),
        ("port 8080 in @b.py", "Plan one"),
        ("port 8080 in @a.py", "Plan two"),
    ],
)
def test_a_message_rewritten_in_a_transcript_is_a_rewind(tmp_path, archive, again):
    archive.export(write_transcript(tmp_path / "c", "s", asked("port 8080 in @a.py"), answered("Plan one")))
    report = archive.export(write_transcript(tmp_path / "c", "s", asked(again[0]), answered(again[1])))
    assert report["superseded"] == 1
    assert revisions(archive)[0].has_in_order("8080 in @a.py", "Plan one")


@pytest.mark.parametrize(("prompt", "state"), [("Use postgres", "written"), ("Use sqlite", "superseded")])
def test_a_fuller_source_replaces_a_page_only_if_it_has_its_prompts(tmp_path, store, archive, prompt, state):
    archive.export(write_transcript(tmp_path / "c", "s", asked("Use postgres"), answered("Yes")))
    assert archive.export(store.chat("s", user(prompt), reply("Yes")).folder)[state] == 1


def test_a_title_and_a_parent_outlive_the_rows_that_gave_them(store, archive):
    heads = {"composer.composerData": {"allComposers": [{"composerId": "sub", "name": "Named"}]}}
    workspace = store.workspace("w", None, heads)
    archive.export(
        store.chat("top", user("Go"), subagentComposerIds=["sub"]).chat("sub", user("Look")).folder
    )
    before = files_in(archive.path)
    workspace.unlink()
    store.delete("top")
    assert archive.export(store.folder)["unchanged"] == 1
    assert files_in(archive.path) == before


def test_added_keys_survive_and_line_ends_are_no_edit(store, archive):
    archive.export(store.chat("s", user("Hi")).folder)
    page = archive.only()
    page.add_keys("tags: [billing]\ndraft: true")
    page.path.write_bytes(page.path.read_bytes().replace(b"\n", b"\r\n"))
    assert archive.export(store.folder)["unchanged"] == 1
    archive.export(store.chat("s", user("Hi"), reply("Ho")).folder)
    assert archive.only().meta["tags"] == ["billing"]
    assert archive.only().meta["draft"] is True
    assert "Ho" in archive.only().body


def test_appending_rewrites_only_the_last_part_and_the_totals(store, archive, monkeypatch):
    monkeypatch.setattr(page_module, "PART_BYTES", 1000)
    turns = [user("word " * 120)] * 4
    archive.export(store.chat("s", *turns).folder)
    before = files_in(archive.path)
    archive.export(store.chat("s", *turns, user("Last")).folder)
    changed = sorted(
        path.name.partition(".")[2] for path, data in files_in(archive.path).items() if data != before[path]
    )
    assert len(before) == 4
    assert changed == ["md", "p4.md"]


def test_every_part_of_a_long_session_reaches_its_page_and_its_revision(store, archive, monkeypatch):
    monkeypatch.setattr(page_module, "PART_BYTES", 100)
    archive.export(store.chat("s", *(user(f"Number {n}.") for n in range(20))).folder)
    archive.export(store.chat("s", user("Again", bubbleId="new")).folder)
    kept = sorted(
        (Page(path) for path in archive.path.rglob("*.r*.md")), key=lambda page: page.meta.get("part", 1)
    )
    assert [f"Number {n}." in page.body for n, page in enumerate(kept)] == [True] * 20


def test_files_that_are_not_ours_are_never_touched(store, archive):
    archive.export(store.chat("s", user("Hi")).folder)
    archive.only().path.write_text("My own notes")
    (archive.path / "notes.md").write_text("---\nid: s\n---\nMine")
    before = files_in(archive.path)
    assert archive.export(store.folder)["held"] == 1
    assert files_in(archive.path) == before


def test_a_newer_format_is_refused_by_name(store, archive):
    archive.export(store.chat("s", user("Hi")).folder)
    page = archive.only()
    page.edit("format: 1", "format: 2")
    before = files_in(archive.path)
    said = cli(
        "export", store.chat("s", user("Hi"), reply("Ho")).folder, "--archive", archive.path, status=1
    ).output
    assert page.path.name in said
    assert "format 2" in said
    assert files_in(archive.path) == before
    assert page.path.name in archive.build(status=2)


def format_1_sessions(store):
    """What `format-1` was exported from, before the prompt "Rewound" was taken back."""
    store.chat(
        "top",
        user("Add a cart"),
        call("task_v2", {"prompt": "Look"}, toolCallId="k"),
        reply("Added"),
        name="Cart",
    )
    store.chat(
        "sub",
        user("Look"),
        call("read_file", READ, {"contents": "x = 1"}),
        subagentInfo={"parentComposerId": "top", "toolCallId": "k"},
    )
    return store.chat("again", user("Start"), user("Retry", bubbleId="retry")).chat(
        "removed", user("Private")
    )


def test_an_archive_of_format_1_is_built_and_extended(store, archive):
    shutil.copytree(Path(__file__).with_name("format-1"), archive.path)
    archive.build()
    assert all(archive.html(page).is_file() for page in archive.pages().values())
    before = archive.pages()
    format_1_sessions(store).chat("again", user("Start"), user("Retry", bubbleId="retry"), reply("Now"))
    report = archive.export(store.folder)
    assert report["held"] == 0
    assert report["kept"] == 0
    assert report["superseded"] == 0
    assert report["skipped"] == 1
    assert {name: page.path for name, page in archive.pages().items()} == {
        name: page.path for name, page in before.items()
    }
    assert "Now" in archive.pages()["again"].body
    assert "Rewound" in revisions(archive)[0].body


def running(output):
    return call("run_terminal_command_v2", {"command": "make"}, {"output": output}, status="loading")


def cases(first, last):
    return "\n".join(f"case {number} passed" for number in range(first, last))


@pytest.mark.parametrize("start", [cases(20, 30)[3:], "[output truncated]"])
def test_output_whose_start_the_store_has_cut_is_whole_on_the_page(store, archive, start):
    archive.export(store.chat("s", user("Go"), running(cases(0, 30))).folder)
    archive.export(store.chat("s", user("Go"), run("make", f"{start}\n{cases(30, 40)}")).folder)
    assert f"```output\n{cases(0, 40)}\n```" in archive.only().body
    assert archive.only().statuses == ["ok"]
    assert revisions(archive) == []


@pytest.mark.parametrize(
    ("first", "last"),
    [
        (running("Resolving packages, fetching the metadata of each, please wait"), run("make", "Finished")),
        (reply("Working out a plan for it"), reply("Finished: I removed the import and cleared the cache.")),
    ],
)
def test_a_final_text_arrives_however_short_it_is(store, archive, first, last):
    for message in (first, last):
        archive.export(store.chat("s", user("Go"), message).folder)
    assert "Finished" in archive.only().body


def turn(number):
    call_id = f"k{number}"
    asking = [asked(f"Question {number}"), called(call_id, "Shell", command=f"make {number}")]
    return [*asking, returned(call_id, f"Output {number}"), answered(f"Answer {number} is Heron")]


def turns_on(page):
    return " ".join(re.findall(r"(?:Question|Output|Answer) (\d)", page.body))


@pytest.mark.parametrize(("missing", "cut"), [(turn(2)[:1], 0), (turn(1), 0), ([], 8)])
def test_a_prompt_that_a_store_without_ids_has_lost_is_no_rewind(tmp_path, archive, missing, cut):
    def export(name, messages, missing=(), **options):
        blobs = Blobs()
        root = blobs.root(messages)
        for message in missing:
            del blobs[blobs.ref(message).hex()]
        archive.export(blobs.into_cli(tmp_path / name / "s" / "store.db", root), **options)

    said = [*turn(1), *turn(2), *turn(3)]
    export("before", said, redact_words=["heron"])
    before = archive.only().body
    export("after", [*said[cut:], *turn(4)], missing)
    assert archive.only().body.startswith(before)
    assert turns_on(archive.only()) == "1 1 1 2 2 2 3 3 3 4 4 4"
    assert "Heron" not in archive.only().body
    assert revisions(archive) == []


def test_a_prompt_that_is_typed_again_does_not_keep_what_was_rewound_before_it(tmp_path, archive):
    archive.export(write_transcript(tmp_path / "c", "s", *turn(1), asked("Regretted"), asked("Go on")))
    archive.export(write_transcript(tmp_path / "c", "s", *turn(1), asked("Go on")))
    assert "Regretted" not in archive.only().body


@pytest.mark.parametrize("numbers", [(1, 2), (1, 2, 7)])
def test_a_transcript_does_not_undo_a_rewind(tmp_path, store, archive, numbers):
    for last in (2, 7):
        said = [
            (user(f"Question {n}"), run(f"make {n}", f"Output {n}"), reply(f"Answer {n} is Heron"))
            for n in (1, last)
        ]
        bubbles = [
            one | {"bubbleId": f"{n}.{at}"}
            for n, its in zip((1, last), said, strict=True)
            for at, one in enumerate(its)
        ]
        archive.export(store.chat("s", *bubbles).folder)
    messages = [message for number in numbers for message in turn(number) if message["role"] != "tool"]
    assert archive.export(write_transcript(tmp_path / "c", "s", *messages))["kept"] == 1
    assert turns_on(archive.only()) == "1 1 1 7 7 7"
