"""Streaming the lines of a source's file."""

import pytest

from cursor_archive.model.limits import MAX_VALUE_BYTES
from cursor_archive.sources.common.files import LongLineError, read_json_lines
from cursor_archive.support.compression import zstd
from cursor_archive.support.errors import SourceError


@pytest.mark.parametrize("name", ["log.jsonl", "log.jsonl.zst"])
def test_a_line_past_the_limit_costs_that_line(tmp_path, name):
    long = '{"b": "' + "é" * (MAX_VALUE_BYTES // 2) + '"}'
    data = f'{{"a": 1}}\n{long}\n\n{{"c": 3}}\r\n{{"d": '.encode()
    (tmp_path / name).write_bytes(zstd.compress(data) if name.endswith(".zst") else data)
    first, second, third = read_json_lines(tmp_path / name, may_be_cut=True)
    assert (first, third) == ({"a": 1}, {"c": 3})
    assert isinstance(second, LongLineError)
    assert (str(second), second.start[:7]) == ("larger than 32 MB", b'{"b": "')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_a_line_feed_ends_a_line(tmp_path, encoding):
    (tmp_path / "log").write_bytes('{"a":\r"x\u2028y"}\n{"b": "ü"}'.encode(encoding))
    assert list(read_json_lines(tmp_path / "log")) == [{"a": "x\u2028y"}, {"b": "ü"}]


@pytest.mark.parametrize("data", [b"plain text\n", zstd.compress(b'{"a": 1}\n' * 99)[:-4]])
def test_a_damaged_compressed_file_is_named(tmp_path, data):
    (tmp_path / "log.zst").write_bytes(data)
    with pytest.raises(SourceError, match=r"log\.zst is damaged or cut short"):
        list(read_json_lines(tmp_path / "log.zst"))
