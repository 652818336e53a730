"""Data as a script, since a page opened from file:// can load nothing else. assets/packed.js reads it.

The script is in UTF-16, so a character holds two bytes. That adds 4% to the data, where Base64 adds 33%.
A browser goes by the byte order mark, whatever a server says the encoding is.
"""

from json import dumps

from cursor_archive.support.compression import zstd

_WINDOW_LOG = 23
"""A text that is in a file twice costs next to nothing, if the two are within 8 MB."""
_ESCAPE = 0xD7
"""The eight bytes after it could spell a surrogate. Each is written as this one and its distance from it."""


def packed_script(json: bytes, level: int = 7) -> bytes:
    names = zstd.CompressionParameter
    data = zstd.compress(json, options={names.compression_level: level, names.window_log: _WINDOW_LOG})
    for distance in range(9):
        data = data.replace(bytes([_ESCAPE + distance]), bytes([_ESCAPE, distance]))
    text = (data + bytes([_ESCAPE] * (len(data) % 2))).decode("utf-16-le")
    return f"document.currentScript.packed={dumps(text, ensure_ascii=False)};".encode("utf-16")
