"""Finding threads, and what is said in them."""

import base64
import json
import secrets
import shutil
import sys

import pytest

from cursor_archive.support.compression import zstd
from tests.codex.rollouts import Rollout, exited, patch, thread_id
from tests.running import cli, everything_in, files_in

PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)
ENVIRONMENT = "<environment_context>\n  <cwd>/w/glaze</cwd>\n</environment_context>"


def test_every_usual_place_is_read(codex, archive, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "moved"))
    Rollout(tmp_path / "moved", 1).turn("moved", "yes")
    Rollout(codex, 2).turn("packed", "yes").compress()
    shelved = Rollout(codex, 3).turn("shelved", "yes").path
    (codex / "archived_sessions").mkdir()
    shelved.rename(codex / "archived_sessions" / shelved.name)
    archive.export("--strict")
    assert sorted(page.meta["title"] for page in archive.pages().values()) == ["moved", "packed", "shelved"]


@pytest.mark.parametrize("is_named", [False, True])
def test_nothing_else_in_the_home_is_opened(codex, thread, archive, is_named):
    thread.turn("hello", "yes")
    others = "auth.json .credentials.json config.toml .env history.jsonl log/a.log state_5.sqlite"
    others += f" logs_2.sqlite shell_snapshots/a.sh .sandbox-secrets/a.json worktrees/a/{thread.path.name}"
    for name in others.split():
        (codex / name).parent.mkdir(parents=True, exist_ok=True)
        (codex / name).write_text("{}\n")
    opened = set()
    sys.addaudithook(
        lambda event, about: event == "open" and opened is not None and opened.add(str(about[0]))
    )
    archive.export(*[codex] * is_named, "--strict")
    ours, opened = {path for path in opened if path.startswith(str(codex))}, None
    assert ours - {str(codex / "session_index.jsonl")} == {str(thread.path)}


def test_a_named_file_is_known_by_its_content(thread, archive, tmp_path):
    saved = shutil.copy(thread.turn("hello", "yes").path, tmp_path / "saved.txt")
    archive.export(saved, "--strict")
    assert (archive.only().meta["source"], archive.only().meta["id"]) == ("codex", thread.id)
    thread.path.write_text('{"type": "thread.started", "thread_id": "1"}\n')
    assert "is not a" in cli("export", thread.path, "--archive", archive.path, status=2).output
    assert "and not its content" in cli("export", "--archive", archive.path, "--strict", status=1).output


@pytest.mark.parametrize("paginated", [False, True])
def test_each_thing_is_shown_once(codex, archive, paginated):
    thread = Rollout(
        codex, paginated=paginated, git={"branch": "glaze"}, base_instructions={"text": "unseen"}
    )
    thread.sent("unseen rules", role="developer").sent("# AGENTS.md instructions for /w\nunseen", ENVIRONMENT)
    thread.prompt("Plan a firing").sent("<skill>unseen</skill>").event("agent_reasoning", text="Cone six")
    thread.item("reasoning", summary=[{"text": "Cone six"}], encrypted_content="unseen")
    thread.completed("Plan", text="Load the shelves").reply(
        "<proposed_plan>\nLoad the shelves\n</proposed_plan>"
    )
    history = [{"type": "message", "role": "user", "content": [{"text": "Plan a firing"}]}]
    thread.line("compacted", {"message": "So far, a plan", "replacement_history": history}).tokens(40)
    thread.event("context_compacted").line("novelty", {"text": "unseen"}).prompt("Go on").tokens(2)
    thread.sent("<turn_aborted>unseen</turn_aborted>").event("turn_aborted", reason="interrupted")
    thread.event("thread_rolled_back", num_turns=1).event("error", message="Out of quota")
    thread.event("entered_review_mode", user_facing_hint="my changes")
    thread.completed(
        "ExitedReviewMode", review_output={"findings": [{"title": "Too hot", "body": "Lower it"}]}
    )
    archive.export("--strict")
    page = archive.only()
    shown = ["Plan a firing", "Cone six", "Load the shelves", "Context condensed", "So far, a plan", "Go on"]
    shown += ["Interrupted", "last turn was rolled back", "Out of quota", "my changes", "Too hot"]
    assert page.has_in_order(*shown)
    assert {page.body.count(text) for text in shown} == {1}
    assert "unseen" not in page.body
    assert "proposed" not in page.body
    wanted = {"prompts": 2, "tokens_in": 42, "cache_reads": 21, "models": ["gpt-9"], "branch": "glaze"}
    assert {name: page.meta[name] for name in wanted} == wanted


def test_a_flat_file(thread, archive):
    def message(role, text):
        return {"type": "message", "role": role, "content": [{"text": text}]}

    output = json.dumps({"output": "vase.txt", "metadata": {"exit_code": 2}})
    lines = [
        {"id": thread.id, "timestamp": "2025-08-01T10:00:00Z", "instructions": "unseen"},
        {"record_type": "state"},
        *(message("user", text) for text in (ENVIRONMENT, "<div> is broken")),
        {"type": "local_shell_call", "call_id": "a", "action": {"command": ["ls", "my pots"]}},
        {"type": "function_call_output", "call_id": "a", "output": output},
        message("assistant", "One vase"),
    ]
    thread.path.write_text("\n".join(map(json.dumps, lines)))
    archive.export("--strict")
    page = archive.only()
    assert [page.meta[name] for name in ("project", "prompts", "created")] == [
        "glaze",
        1,
        "2025-08-01T10:00:00Z",
    ]
    assert "tokens_in" not in page.meta
    assert page.has_in_order("is broken", "Run: ls 'my pots' - failed", "vase.txt", "One vase")


def test_text_without_an_event_is_shown_and_not_counted(thread, archive):
    thread.sent("<novel>first</novel>").turn("hello", "yes").sent("Mind the tool").reply("noted")
    archive.export("--strict")
    assert archive.only().meta["prompts"] == 1
    assert archive.only().has_in_order("told the model", "first", "hello", "told the model", "Mind the tool")


def test_the_context_of_the_ide_is_no_part_of_the_prompt(thread, archive):
    value = secrets.token_hex(4)
    thread.prompt(
        "# Context from my IDE setup:\n\n## Active file: .env\n\n## Active selection of the file:\n"
        f"ZONE=z{value}\n## Open tabs:\n- a.py: src/a.py\n\n# Files mentioned by the user:\n\n"
        "## notes.md: /w/kiln/notes.md\n\n## My request for Codex:\nWhy is it cold?\n"
    )
    archive.export("--strict")
    page = archive.only()
    assert page.meta["title"] == "Why is it cold?"
    assert page.has_in_order("Active file: `.env`", "File: `notes.md`", "ZONE=", "Open tabs", "src/a.py")
    assert value not in everything_in(archive.path)


def test_a_command_that_the_person_ran(thread, archive):
    thread.turn("hello", "yes").event("exec_command_end", source="user_shell", command=["date"], exit_code=0)
    result = "Exit code: 0\nDuration: 0.1 seconds\nOutput:\nTuesday\n"
    thread.sent(
        f"<user_shell_command>\n<command>\ndate\n</command>\n<result>\n{result}</result>\n</user_shell_command>"
    )
    archive.export("--strict")
    page = archive.only()
    assert (page.meta["prompts"], page.meta["tool_calls"]) == (1, 0)
    assert page.has_in_order("The user ran: date", "```output\nTuesday\n```", "Exit code: 0")


@pytest.mark.parametrize("paginated", [False, True])
def test_a_pasted_image(codex, archive, paginated):
    url = f"data:image/png;base64,{base64.b64encode(PNG).decode()}"
    Rollout(codex, paginated=paginated).prompt("This crack", [url])
    archive.export("--strict", copy_images=True)
    assert [file.read_bytes() for file in archive.path.rglob("*.png")] == [PNG]


def test_paths_of_windows(codex, archive):
    thread = Rollout(codex, cwd=r"\\?\C:\w\kiln").prompt("Work")
    thread.call("apply_patch", patch(r"*** Add File: src\a.py", r"*** Add File: C:\w\kiln\b.py"), exited(0))
    thread.call("shell", {"command": ["powershell.exe", "-NoProfile", "-Command", "dir src"]})
    archive.export("--strict")
    page = archive.only()
    assert (page.meta["project"], page.meta["files_changed"]) == ("kiln", ["b.py", "src/a.py"])
    assert page.summaries[1] == "💻 Run: dir src"


def test_titles(codex, thread, archive):
    thread.turn("hello", "yes").event("thread_name_updated", thread_name="From the event")
    archive.export()
    assert archive.only().meta["title"] == "From the event"
    names = [json.dumps({"id": thread.id, "thread_name": name}) for name in ("Old", "New")]
    (codex / "session_index.jsonl").write_text("\n".join([*names, '{"id": ']))
    archive.export("--strict")
    assert archive.only().meta["title"] == "New"


def test_a_removed_worktree_is_of_its_repositorys_project(codex, archive):
    password = secrets.token_hex(8)
    remote = {"repository_url": f"https://ann:{password}@example.com/studio/wheel.git"}
    Rollout(codex, 1).turn("main", "yes")
    Rollout(codex, 2, cwd=f"{codex}/worktrees/3fa2/kiln/src").turn("worktree", "yes")
    Rollout(codex, 3, cwd="/w/wheel-fix", git=remote).turn("remote", "yes")
    archive.export("--strict")
    main, worktree, other = (archive.pages()[thread_id(number)] for number in (1, 2, 3))
    assert (worktree.path.parent, other.meta["project"]) == (main.path.parent, "wheel")
    assert password not in everything_in(archive.path)


@pytest.mark.parametrize("paginated", [False, True])
def test_exports_at_every_point_of_a_growing_file_end_as_one_export_does(codex, archive, paginated):
    thread = Rollout(codex, paginated=paginated).turn("one", "first").prompt("two")
    thread.call("exec_command", {"cmd": "ls"}, exited(0, "vase")).reply("second")
    whole = thread.path.read_bytes()
    for end in (at for at, byte in enumerate(whole) if byte == ord("\n") and at > whole.index(b"\n")):
        thread.path.write_bytes(whole[: end - 9])
        archive.export("--strict")
    thread.path.write_bytes(whole)
    archive.export("--strict")
    grown = archive.only().body
    shutil.rmtree(archive.path)
    archive.export("--strict")
    assert archive.only().body == grown


def test_compressing_and_resuming(thread, archive):
    plain = thread.turn("one", "first").path.read_bytes()
    archive.export()
    before, packed = files_in(archive.path), thread.compress()
    archive.export("--strict")
    assert files_in(archive.path) == before
    thread.path.write_bytes(plain)
    thread.turn("two", "second")
    assert packed.exists()
    archive.export("--strict")
    assert (archive.only().meta["prompts"], archive.only().meta["tokens_in"]) == (2, 200)


def test_damage_is_reported_and_costs_no_more_than_it_must(codex, thread, archive):
    thread.turn("one", "first").append('{"timestamp": "20\n').turn("two", "second")
    headless = Rollout(codex, 2).turn("three", "third").path
    headless.write_bytes(headless.read_bytes()[9:])
    packed = Rollout(codex, 3).turn("four", "fourth").compress()
    packed.write_bytes(zstd.compress(b"x" * 99)[:-3])
    output = cli("export", "--archive", archive.path, "--strict", status=1).output
    assert "Codex line is not valid JSON (2)" in output
    assert f"{packed.name} is damaged" in output
    assert [
        (page.meta["prompts"], page.meta["project"])
        for page in map(archive.pages().get, map(thread_id, (1, 2)))
    ] == [(2, "kiln"), (1, "kiln")]


def test_a_revert_goes_on_in_the_same_session(codex, archive):
    first = Rollout(codex, paginated=True).turn("one", "first").turn("two", "second")
    archive.export()
    base = {"thread_id": first.id, "end_ordinal_exclusive": 9}
    Rollout(codex, paginated=True, suffix=f"_{thread_id(7)}", history_base=base).turn("again", "third", 7)
    assert archive.export("--strict")["superseded"] == 0
    assert archive.only().has_in_order("one", "two", "Continued in a new file", "again")
    assert archive.only().meta["tokens_in"] == 207
    before = archive.only().body
    first.path.unlink()
    archive.export("--strict")
    assert archive.only().body == before
