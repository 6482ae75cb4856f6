"""Reads ELF headers, to tell whether Linux could start an executable."""

import struct
from typing import NamedTuple

from bots_sandbox.errors import BadUpload
from bots_sandbox.messages import message

MAGIC = b"\x7fELF"
MACHINES = {62: "x86_64", 183: "aarch64"}
NOT_STATIC = message("executable_not_static")

_IDENTITY = MAGIC + b"\2\1"  # 64 bits, little-endian
_HEADER = struct.Struct("<16sHHIQQQIHHHHHH")
_SEGMENT = struct.Struct("<IIQQQQQQ")
_FIXED, _RELOCATABLE = 2, 3
_LOAD, _LOADER = 1, 3
_MAX_SEGMENTS = 64

# read(0, stack, 99); write(1, stack, what was read); exit(0)
_ECHO = {
    "x86_64": bytes.fromhex(
        "31c0 31ff 488d742480 ba63000000 0f05  89c2 b801000000 89c7 0f05  b83c000000 31ff 0f05"
    ),
    "aarch64": struct.pack(
        "<12I",
        *(0xD2800000, 0xD10203E1, 0xD2800C62, 0xD28007E8, 0xD4000001),
        *(0xAA0003E2, 0xD2800020, 0xD2800808, 0xD4000001),
        *(0xD2800000, 0xD2800BA8, 0xD4000001),
    ),
}


class Header(NamedTuple):
    machine: str
    loader: str | None
    """The dynamic loader that it asks for. A static executable has none."""


def read_header(content: bytes) -> Header:
    """Reads which processor and loader an executable is for. Raises BadUpload, which is a ValueError."""
    if not content.startswith(_IDENTITY) or len(content) < _HEADER.size:
        raise BadUpload(message("executable_not_linux"))
    _, kind, machine, _, start, table, _, _, _, segment_size, count, *_ = _HEADER.unpack_from(content)
    if kind not in (_FIXED, _RELOCATABLE) or not start:
        raise BadUpload(message("executable_not_whole"))
    if machine not in MACHINES:
        raise BadUpload(message("executable_unknown_processor"))
    end = table + count * _SEGMENT.size
    if segment_size != _SEGMENT.size or not 0 < count <= _MAX_SEGMENTS or end > len(content):
        raise BadUpload(message("executable_damaged"))
    loader = None
    for kind, _, offset, _, _, size, _, _ in _SEGMENT.iter_unpack(content[table:end]):
        if kind == _LOADER:
            loader = content[offset : offset + size].rstrip(b"\0").decode(errors="replace") or "?"
    return Header(MACHINES[machine], loader)


def echo_program(machine: str) -> bytes:
    """Builds an executable that echoes one line, so that the self-test needs no compiler."""
    number = next(number for number, name in MACHINES.items() if name == machine)
    base, code_at = 0x400000, _HEADER.size + _SEGMENT.size
    size = code_at + len(_ECHO[machine])
    layout = (base + code_at, _HEADER.size, 0, 0, _HEADER.size, _SEGMENT.size, 1, 0, 0, 0)
    header = _HEADER.pack(_IDENTITY + b"\1", _FIXED, number, 1, *layout)
    return header + _SEGMENT.pack(_LOAD, 0b101, 0, base, base, size, size, 0x10000) + _ECHO[machine]
