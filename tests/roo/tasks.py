"""Writes Roo task folders, one model request at a time."""

import json

from tests.stores import START

DETAILS = (
    "<environment_details>\n# VSCode Open Tabs\nprivate-tab.md\n\n# Current Mode\n<slug>{mode}</slug>\n"
    "<model>model-1</model>\n\n# Current Workspace Directory (/srv/shop) Files\na.py\n</environment_details>"
)


def text(words):
    return {"type": "text", "text": words}


class Task:
    def __init__(self, prompt="Go", protocol="xml", start=START, after_prompt=""):
        self.protocol, self.time, self.mode = protocol, start, "code"
        self.rows, self.messages = [], []
        self.say("text", prompt)
        self.unsent = [text(f"<task>\n{prompt}\n</task>{after_prompt}")]

    def row(self, row_type, kind, content="", **more):
        self.time += 1000
        content = content if isinstance(content, str) else json.dumps(content)
        self.rows.append({"ts": self.time, "type": row_type, row_type: kind, "text": content, **more})
        return self

    def say(self, *row, **more):
        return self.row("say", *row, **more)

    def request(self, **usage):
        blocks = [*self.unsent, text(DETAILS.format(mode=self.mode))]
        copy = {"request": "\n\n".join(block["text"] for block in blocks)} if self.protocol == "xml" else {}
        self.say("api_req_started", copy | usage)
        self.messages.append({"role": "user", "content": blocks, "ts": self.time + 1})
        self.unsent = []
        return self

    def call(self, name, arguments, *rows, result=None):
        self.request()
        for row in rows:
            self.row(*row)
        call_id = f"call{len(self.messages)}"
        if self.protocol == "xml":
            tags = "".join(f"<{key}>{value}</{key}>\n" for key, value in arguments.items())
            block = text(f"<{name}>\n{tags}</{name}>")
            answer = [text(f"[{name} for 'x]'] Result:"), text(result)]
        else:
            block = {"type": "tool_use", "id": call_id, "name": name, "input": arguments}
            answer = [{"type": "tool_result", "tool_use_id": call_id, "content": result}]
        self.messages.append({"role": "assistant", "content": [block], "ts": self.time + 1})
        self.unsent = [] if result is None else answer
        return self

    def finish(self, answer="Done"):
        return self.call("attempt_completion", {"result": answer}, ("say", "completion_result", answer))

    def write(self, tasks, name="t1", history=None):
        folder = tasks / name
        folder.mkdir(parents=True, exist_ok=True)
        files = {"ui_messages": self.rows, "api_conversation_history": self.messages, "history_item": history}
        for file, content in files.items():
            if content is not None:
                (folder / f"{file}.json").write_text(json.dumps(content), encoding="utf-8")
        return folder
