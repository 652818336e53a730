"""Writes invented rollouts, as each generation of Codex does."""

import json
from datetime import UTC, datetime, timedelta

from cursor_archive.support.compression import zstd

START = datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC)


def thread_id(number):
    return f"0199aaaa-{number:04}-7000-8000-000000000000"


class Rollout:
    """Each line is written at once, so a test can export between any two."""

    def __init__(self, home, number=1, *, paginated=False, suffix="", **header):
        self.id, self.paginated, self.lines = thread_id(number), paginated, []
        self.time = START + timedelta(hours=number)
        self.path = (
            home / "sessions/2026/03/04" / f"rollout-{self.time:%Y-%m-%dT%H-%M-%S}-{self.id}{suffix}.jsonl"
        )
        self.path.parent.mkdir(parents=True, exist_ok=True)
        mode = {"history_mode": "paginated"} if paginated else {}
        known = {"id": self.id, "timestamp": self.time.isoformat(), "cwd": "/w/kiln", "source": "cli"}
        self.line("session_meta", known | mode | header)

    def line(self, kind, payload):
        self.time += timedelta(seconds=1)
        ordinal = {"ordinal": len(self.lines)} if self.paginated else {}
        self.lines.append((kind, payload))
        line = {"timestamp": self.time.isoformat(), **ordinal, "type": kind, "payload": payload}
        return self.append(json.dumps(line) + "\n")

    def append(self, text):
        with self.path.open("a", encoding="utf-8", newline="") as file:
            file.write(text)
        return self

    def item(self, item_type, **fields):
        return self.line("response_item", {"type": item_type, **fields})

    def event(self, event_type, **fields):
        return self.line("event_msg", {"type": event_type, **fields})

    def completed(self, item_type, **fields):
        return self.event("item_completed", item={"type": item_type, **fields})

    def sent(self, *texts, role="user"):
        return self.item("message", role=role, content=[{"type": "input_text", "text": one} for one in texts])

    def prompt(self, text, images=()):
        self.turn_id = f"{self.id[:14]}7000-8000-{len(self.lines):012}"
        self.event("task_started", turn_id=self.turn_id, started_at=int(self.time.timestamp()))
        context = {
            "cwd": self.lines[0][1]["cwd"],
            "model": "gpt-9",
            "collaboration_mode": {"mode": "default"},
        }
        self.line("turn_context", {"turn_id": self.turn_id, **context}).sent(text)
        if not self.paginated:
            return self.event("user_message", message=text, images=list(images))
        pictures = [{"type": "image", "image_url": url} for url in images]
        return self.completed("UserMessage", content=[{"type": "text", "text": text}, *pictures])

    def reply(self, text, **fields):
        if self.paginated:
            self.completed("AgentMessage", content=[{"type": "Text", "text": text}])
        else:
            self.event("agent_message", message=text)
        return self.item(
            "message", role="assistant", content=[{"type": "output_text", "text": text}], **fields
        )

    def tokens(self, count):
        earlier = [payload["info"] for _, payload in self.lines if payload.get("type") == "token_count"]
        total = count + (earlier[-1]["total_token_usage"]["input_tokens"] if earlier else 0)
        last = {"input_tokens": count, "cached_input_tokens": count // 2, "output_tokens": 1}
        info = {"total_token_usage": {"input_tokens": total}, "last_token_usage": last}
        return self.event("token_count", info=info).event("token_count", info=info)

    def turn(self, prompt, reply, tokens=100):
        return self.prompt(prompt).reply(reply).tokens(tokens).event("task_complete", turn_id=self.turn_id)

    def call(self, name, arguments, output=None, **fields):
        """Text for arguments makes it a custom tool's call."""
        self.call_id = f"call_{len(self.lines)}"
        if isinstance(arguments, str):
            self.item("custom_tool_call", name=name, call_id=self.call_id, input=arguments)
        else:
            self.item(
                "function_call", name=name, call_id=self.call_id, arguments=json.dumps(arguments), **fields
            )
        return self if output is None else self.output(output)

    def output(self, output):
        stored = json.dumps(output) if isinstance(output, dict) else output
        return self.item("function_call_output", call_id=self.call_id, output=stored)

    def copy(self, original):
        for kind, payload in original.lines:
            self.line(kind, payload)
        return self

    def compress(self):
        packed = self.path.with_name(f"{self.path.name}.zst")
        packed.write_bytes(zstd.compress(self.path.read_bytes()))
        self.path.unlink()
        return packed


def exited(code, text=""):
    return f"Chunk ID: 1f\nWall time: 0.1 seconds\nProcess exited with code {code}\nOutput:\n{text}"


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def child_of(parent, **spawn):
    return {"source": {"subagent": {"thread_spawn": {"parent_thread_id": parent.id, **spawn}}}}
