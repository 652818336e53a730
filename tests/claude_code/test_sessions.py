"""Finding sessions, and what a page shows of their messages."""

import json
import shutil
import sys

import pytest

from cursor_archive.model.limits import MAX_VALUE_BYTES
from tests.claude_code.logs import DENIED, Log
from tests.running import cli, files_in, process

NOTING_OPENS = """
import sys
from cursor_archive.cli import main
sys.addaudithook(lambda event, args: event == "open" and print("opened", args[0]))
main()
"""


def text(words):
    return {"type": "text", "text": words}


@pytest.mark.parametrize("place", [".claude", ".config/claude", "elsewhere"])
def test_it_is_found_without_being_named(archive, home, monkeypatch, place):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "elsewhere"))
    log = Log(home / place / "projects" / "-w-orchard", gitBranch="spring").turn("plant pears")
    archive.export("--strict")
    meta = archive.only().meta
    assert (meta["source"], meta["project"], meta["branch"]) == ("claude-code", "orchard", "spring")
    # The clock of the logs has run on through earlier tests.
    assert meta["created"].startswith(log.records[0]["timestamp"][:19])


@pytest.mark.parametrize("named", ["saved", "saved/chat.jsonl"])
def test_a_saved_file_is_known_by_its_content(archive, log, tmp_path, named):
    log.turn("plant pears")
    (tmp_path / "saved").mkdir()
    shutil.copy(log.path, tmp_path / "saved" / "chat.jsonl")
    (tmp_path / "saved" / log.path.name).write_text('{"type": "user", "name": "a row of some table"}\n')
    archive.export(named, "--strict")
    assert (archive.only().meta["source"], archive.only().meta["id"]) == ("claude-code", "chat")


@pytest.mark.parametrize("is_named", [False, True])
def test_only_sessions_are_opened(archive, claude, log, is_named):
    log.turn("plant pears")
    project = log.path.parent.relative_to(claude)
    others = [".credentials.json", "settings.json", "history.jsonl", f"debug/{log.path.name}"]
    for name in (
        *others,
        project / "journal.jsonl",
        project / "sessions-index.json",
        project / "memory/a.md",
    ):
        (claude / name).parent.mkdir(exist_ok=True)
        shutil.copy(log.path, claude / name)
    lines = process(sys.executable, "-c", NOTING_OPENS, "list", *[claude] * is_named).splitlines()
    assert {line for line in lines if line.startswith(f"opened {claude}")} == {f"opened {log.path}"}


def test_a_file_of_another_shape_in_its_folder_gets_a_warning(archive, log):
    log.write(json.dumps({"messages": [{"content": "plant pears"}]}, indent=2))
    output = cli("export", "--archive", archive.path, "--strict", status=1).output
    assert "no session of Claude Code (1)" in output


@pytest.mark.parametrize("content", [{"words": "prune plums"}, [{"type": "speech", "words": "prune plums"}]])
def test_a_prompt_of_another_shape_gets_a_warning(archive, log, content):
    log.turn("plant pears").user(content)
    assert "unknown shape (1)" in cli("export", "--archive", archive.path, "--strict", status=1).output


def test_the_longer_of_two_copies_is_read(page, log, home):
    log.turn("plant pears")
    shutil.copytree(home / ".claude", home / ".config/claude")
    log.turn("prune plums")
    assert page().meta["prompts"] == 2


def test_typed_words_stand_apart_from_injected_ones(page, log):
    opened = "<ide_opened_file>The user opened the file /w/orchard/a.py in the IDE.</ide_opened_file>"
    selected = (
        "<ide_selection>The user selected the lines 3 to 4 from /w/orchard/b.py:\nrow()</ide_selection>"
    )
    log.user([text(opened), text(selected), text("<system-reminder>Be brief</system-reminder>\nWhy <b>?")])
    log.add("attachment", attachment={"type": "file", "filename": "/w/orchard/c.py"})
    log.reply("Because").user("<system-reminder>Mind the frost</system-reminder>")
    log.user("Stop hook feedback:\nTests fail").user("Hello from next door", origin={"kind": "peer"})
    shown = page()
    assert (shown.meta["prompts"], shown.meta["title"]) == (1, "Why <b>?")
    assert shown.has_in_order("Open file: `a.py`", "Selection: `b.py` (lines 3-4)", "File: `c.py`", "row()")
    assert shown.has_in_order("📎 System reminder", "Be brief", "Because", "Tests fail", "next door")
    assert "frost" not in shown.body


def test_commands(page, log):
    log.user("<local-command-caveat>Caveat: ignore these</local-command-caveat>", isMeta=True)
    log.user("<command-name>/model</command-name><command-args>small</command-args>")
    log.user("<local-command-stdout>Now \x1b[1mSmall\x1b[22m</local-command-stdout>")
    log.user("<bash-input>ls rows</bash-input>").user(
        "<bash-stdout>north</bash-stdout><bash-stderr></bash-stderr>"
    )
    name = "<command-message>harvest</command-message><command-name>/harvest</command-name>"
    log.user(f"{name}<command-args>row 4</command-args>").user("Pick all that is ripe", isMeta=True).reply(
        "Ok"
    )
    shown = page()
    assert (shown.meta["prompts"], shown.meta["tool_calls"], shown.meta["title"]) == (1, 0, "/harvest row 4")
    assert shown.has_in_order("/model small → Now Small", "ran: ls rows", "north", "📎 /harvest", "is ripe")
    assert "Caveat" not in shown.body


def test_local_commands_alone_are_no_session(archive, log):
    log.user("<command-name>/clear</command-name>")
    assert archive.export("--strict")["written"] == 0


def test_a_plan_that_starts_a_session(page, log):
    log.call_id = "toolu_of_the_session_before"
    log.end(f"{DENIED} To tell you how to proceed, the user said:\nstart afresh", error=True)
    log.user("Implement the following plan:\n\n# Dig\n\nRead the transcript", planContent="# Dig")
    assert page().has_in_order("start afresh", "Dig", "📎 Added by Claude Code", "Read the transcript")


@pytest.mark.parametrize(
    ("version", "has_attachment"), [("2.1.30", False), ("2.1.80", True), ("2.1.120", True)]
)
def test_words_typed_while_the_agent_works(page, log, version, has_attachment):
    log.outer["version"] = version
    log.user("plant pears").queue("enqueue", "never mind").queue("popAll", "never mind")
    log.queue("enqueue", "plums too").queue("enqueue", "and figs").call("Bash", {"command": "dig"})
    log.queue("remove").queue("remove")
    for words in ("plums too", "and figs") * has_attachment:
        log.add("attachment", attachment={"type": "queued_command", "prompt": words, "commandMode": "prompt"})
    log.queue("enqueue", "then rest").reply("Planted").queue("dequeue").user("then rest")
    shown = page()
    assert shown.meta["prompts"] == 4
    assert shown.has_in_order("dig", "plums too", "and figs", "Planted", "then rest")


def test_thinking_errors_and_tokens(page, log):
    log.user("plant pears").blocks({"type": "thinking", "thinking": "Soil first"}, response="m1", out=2)
    log.reply("Digging", response="m1", out=30).bare(**log.records[-1])
    log.reply("No response requested.", model="<synthetic>")
    log.reply("Overloaded", model="<synthetic>", isApiErrorMessage=True).user("[Request interrupted by user]")
    shown = page()
    assert [shown.meta[name] for name in ("tokens_in", "tokens_out", "models")] == [110, 30, ["claude-test"]]
    assert shown.has_in_order("💭", "Soil first", "Digging", "Request failed: Overloaded", "Interrupted by")
    assert (shown.body.count("Digging"), shown.body.count("No response")) == (1, 0)


def test_compaction_is_one_notice(page, log):
    log.turn("plant pears").add("system", subtype="compact_boundary", parentUuid=None)
    log.user("So far: trees", isCompactSummary=True).turn("prune plums")
    shown = page()
    assert (shown.body.count('data-kind="condensed"'), shown.meta["prompts"]) == (1, 2)
    assert shown.has_in_order("plant pears", "So far: trees", "prune plums")


def test_a_rewind_keeps_the_abandoned_turn(archive, page, log):
    before = log.turn("plant pears").last
    log.turn("fell oaks")
    page()
    log.user("prune plums", parentUuid=before)
    assert archive.export("--strict")["superseded"] == 0
    assert archive.only().has_in_order("fell oaks", "Rewound", "prune plums")


def test_titles(page, log):
    log.bare(type="summary", summary="Of another", leafUuid="elsewhere").turn("plant pears")
    assert page().meta["title"] == "plant pears"
    for record in ({"summary": "Pears", "leafUuid": log.last}, {"aiTitle": "Trees"}, {"customTitle": "Mine"}):
        log.bare(type="title", **record)
        assert page().meta["title"] == next(iter(record.values()))


@pytest.mark.parametrize(
    "folder", ["/w/orchard/.claude/worktrees/a", "/w/orchard/.worktrees/b/c", "/w/aside"]
)
def test_a_deleted_worktree_is_in_its_repositorys_project(archive, log, folder):
    log.turn("plant pears")
    other = Log(log.path.parent.with_name("-other"), cwd=folder)
    if folder == "/w/aside":
        other.bare(type="worktree-state", worktreeSession={"originalCwd": "/w/orchard"})
    other.turn("prune plums")
    archive.export("--strict")
    assert len({page.path.parent for page in archive.pages().values()}) == 1


def test_a_file_that_is_exported_as_it_grows_ends_as_if_exported_once(archive, log, tmp_path):
    log.user("<command-name>/model</command-name>").user("<local-command-stdout>Small</local-command-stdout>")
    log.user("plant pears").user("Expanded", isMeta=True).call("Bash", {"command": "dig"}, "dug")
    log.call("TaskCreate", {"subject": "Dig"}, "Task #1 created successfully: Dig")
    log.call("Write", {"file_path": "/w/orchard/a.py", "content": "row()\n"}, "File created successfully")
    hunk = {"oldStart": 1, "oldLines": 1, "newStart": 1, "newLines": 1, "lines": ["-  row()", "+  row(2)"]}
    change = {"file_path": "/w/orchard/a.py", "old_string": "row()", "new_string": "row(2)"}
    log.call("Edit", change, "Updated", {"structuredPatch": [hunk]})
    log.call("Read", {"file_path": "/w/orchard/a.py"}, "1\trow(2)").call(
        "Grep", {"pattern": "x"}, DENIED, error=True
    )
    log.call("Agent", {"prompt": "Look"}, "Async agent launched.\nagentId: a1b2c3d")
    log.user("<task-notification><task-id>a1b2c3d</task-id><result>Seen</result></task-notification>")
    log.user("<bash-input>ls</bash-input>").user("<bash-stdout>north</bash-stdout>")
    log.user("So far: trees", isCompactSummary=True).reply("Done")
    archive.export("--strict")
    once = archive.only()
    shutil.rmtree(archive.path)
    lines = log.path.read_text().splitlines(keepends=True)
    log.path.write_text("")
    for line in lines:
        log.write(line[:40])
        assert archive.export("--strict")["superseded"] == 0
        log.write(line[40:])
    archive.export("--strict")
    assert (archive.only().body, archive.only().meta["lines_added"]) == (once.body, 2)
    before = files_in(archive.path)
    log.path.write_text("".join(lines[:5]))
    archive.export("--strict")
    assert archive.only().body == once.body
    assert files_in(archive.path).keys() == before.keys()


def test_two_records_on_one_line_are_both_read(page, log):
    log.turn("plant pears").turn("prune plums")
    log.path.write_text(log.path.read_text().replace("\n", "", 2))
    assert page().has_in_order("plant pears", "PLANT PEARS", "prune plums")


def test_a_bad_line_costs_only_itself(archive, log):
    log.user("plant pears").write("{broken\n").reply("x" * MAX_VALUE_BYTES).begin("Bash", {"command": "dig"})
    output = cli("export", "--archive", archive.path, "--strict", status=1).output
    assert "is not valid JSON (1)" in output
    assert "is larger than 32 MB (1)" in output
    log.end("dug deep")
    archive.export()
    assert archive.only().has_in_order("plant pears", "left out here", "dug deep")


@pytest.mark.parametrize("wrong", [None, 7, "odd", [], [7, {}], {"type": []}])
def test_no_field_of_a_wrong_type_costs_the_session(archive, log, wrong):
    def spoiled(value):
        fields = (
            value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
        )
        for key, item in fields:
            for replacement in (wrong, *spoiled(item)):
                (copy := value.copy())[key] = replacement
                yield copy

    log.user("plant pears").add("attachment", attachment={"type": "queued_command", "prompt": "figs"})
    log.call("Edit", {"file_path": "a"}, "Ok", {"structuredPatch": [{"lines": ["+a"]}]})
    log.call("AskUserQuestion", {"questions": [{"question": "?", "options": [{"label": "a"}]}]}, "Ok")
    for number, record in enumerate(
        one for whole in json.loads(json.dumps(log.records)) for one in spoiled(whole)
    ):
        unique = json.dumps(record).replace("toolu_", f"toolu_{number}_").replace("abc", f"{number:03x}")
        log.write(unique + "\n")
    assert archive.export()["written"] == 1
    assert "plant pears" in archive.only().body


def test_every_branch_of_a_session_is_kept_and_found(archive, log):
    log.user("plant pears", gitBranch="spring").reply("Planted", gitBranch="spring")
    archive.export()
    assert "branches" not in archive.only().meta
    log.user("pick them", gitBranch="autumn").reply("Picked", gitBranch="autumn")
    archive.export()
    meta = archive.only().meta
    assert (meta["branch"], meta["branches"]) == ("autumn", ["autumn", "spring"])
    assert archive.export()["written"] == 0
    assert "Branch: spring" in cli("search", "spring", "--archive", archive.path).stdout
