"""Writes small, real Cursor stores."""

import base64
import hashlib
import json
import sqlite3
from contextlib import closing

START = 1_772_442_000_000
"""2026-03-02 09:00 UTC."""


def user(text, **more):
    return {"type": 1, "text": text, **more}


def reply(text, **more):
    return {"type": 2, "text": text, **more}


def call(name, params=None, result=None, **more):
    fields = {"name": name, "status": "completed", "params": params, "result": result} | more
    for key in ("params", "rawArgs", "result", "error"):
        if isinstance(fields.get(key), dict | list):
            fields[key] = json.dumps(fields[key])
    return reply("", toolFormerData={key: value for key, value in fields.items() if value is not None})


def run(command, output="", **result):
    return call("run_terminal_command_v2", {"command": command}, {"output": output, **result})


class Store:
    """A `User` folder with its global database."""

    def __init__(self, folder, journal="delete"):
        self.folder = folder
        self.path = folder / "globalStorage" / "state.vscdb"
        _create(self.path, journal)

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.path)) as database, database:
            return database.execute(statement, values).fetchall()

    def put(self, key, value, table="cursorDiskKV"):
        self.put_all({key: value}, table)

    def put_all(self, rows, table="cursorDiskKV"):
        _insert(self.path, table, rows)

    def chat(self, name, /, *bubbles, folder="/srv/shop", paged=False, **fields):
        """Write a session, or write it again. A bubble's id is its position unless it has one."""
        bubbles = [{"bubbleId": f"b{index}", **bubble} for index, bubble in enumerate(bubbles)]
        headers = [{"bubbleId": bubble["bubbleId"], "type": bubble["type"]} for bubble in bubbles]
        rows = {f"bubbleId:{name}:{bubble['bubbleId']}": bubble for bubble in bubbles}
        composer = {"composerId": name, "createdAt": START, "fullConversationHeadersOnly": headers}
        if folder:
            composer["workspaceIdentifier"] = {"uri": {"scheme": "file", "path": str(folder)}}
        if paged:
            pages = [headers[start : start + 2] for start in range(0, len(headers), 2)]
            rows |= {f"composerConvHeaders:{name}:{number:06}": page for number, page in enumerate(pages)}
            composer |= {"fullConversationHeadersOnly": [], "headerLog": {"chunkCount": len(pages)}}
        self.put_all(rows | {f"composerData:{name}": composer | fields})
        return self

    def delete(self, name):
        self.sql("DELETE FROM cursorDiskKV WHERE key LIKE ?", f"%:{name}%")

    def workspace(self, name, description, settings=None):
        folder = self.folder / "workspaceStorage" / name
        _create(folder / "state.vscdb", "delete")
        _insert(folder / "state.vscdb", "ItemTable", settings or {})
        if description:
            (folder / "workspace.json").write_text(json.dumps(description), encoding="utf-8")
        return folder / "state.vscdb"


def _create(path, journal):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA journal_mode = {journal}")
        for table in ("ItemTable", "cursorDiskKV"):
            database.execute(
                f"CREATE TABLE IF NOT EXISTS {table} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)"
            )


def _insert(path, table, rows):
    values = [(key, json.dumps(v) if isinstance(v, dict | list) else v) for key, v in rows.items()]
    with closing(sqlite3.connect(path)) as database, database:
        database.executemany(f"INSERT INTO {table} VALUES (?, ?)", values)


def proto(*fields):
    """A protobuf message from pairs of a number and an int, a string or bytes."""
    data = b""
    for number, value in fields:
        if isinstance(value, int):
            data += _varint(number << 3) + _varint(value % 2**64)
        else:
            value = value.encode() if isinstance(value, str) else value
            data += _varint(number << 3 | 2) + _varint(len(value)) + value
    return data


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


class Blobs(dict):
    def ref(self, content):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self[hashlib.sha256(data).hexdigest()] = data
        return hashlib.sha256(data).digest()

    def root(self, messages, *more):
        return proto(*((1, self.ref(message)) for message in messages), *more)

    def into_editor(self, store, root):
        """Returns the composer's `conversationState`."""
        store.put_all({f"agentKv:blob:{name}": data for name, data in self.items()})
        return "~" + base64.b64encode(root).decode()

    def into_cli(self, path, root, **meta):
        meta = {"agentId": path.parent.name, "latestRootBlobId": self.ref(root).hex(), **meta}
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("CREATE TABLE meta (key TEXT, value TEXT)")
            database.execute("CREATE TABLE blobs (id TEXT PRIMARY KEY, data BLOB)")
            database.execute("INSERT INTO meta VALUES ('0', ?)", (json.dumps(meta).encode().hex(),))
            database.executemany("INSERT INTO blobs VALUES (?, ?)", reversed(self.items()))
        return path


def asked(text):
    return {"role": "user", "content": [{"type": "text", "text": f"<user_query>\n{text}\n</user_query>"}]}


def answered(text):
    return {"role": "assistant", "content": [{"type": "text", "text": text}]}


def called(call_id, name, **args):
    part = {"type": "tool-call", "toolCallId": call_id, "toolName": name, "args": args}
    return {"role": "assistant", "content": [part]}


def returned(call_id, text, whole=None):
    message = {"role": "tool", "content": [{"type": "tool-result", "toolCallId": call_id, "result": text}]}
    return message | (
        {"providerOptions": {"cursor": {"highLevelToolCallResult": {"output": whole}}}} if whole else {}
    )


def write_transcript(dot_cursor, name, *messages, slug="srv-shop", below=""):
    path = dot_cursor / "projects" / slug / "agent-transcripts" / below / f"{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [{"role": message["role"], "message": {"content": message["content"]}} for message in messages]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path
