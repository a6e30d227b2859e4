"""Writes a small Outlook .msg, which no library does: properties, in the streams of a compound file."""

import datetime as dt
import struct

_END, _FREE, _FAT = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def msg(subject, sender, sent, body, file_name, file_data):
    ticks = int((sent - dt.datetime(1601, 1, 1, tzinfo=dt.UTC)).total_seconds()) * 10**7
    properties = {0x0037: subject, 0x0C1A: sender, 0x0C1F: "a@example.com", 0x1000: body, 0x001A: "IPM.Note"}
    root = _streams(
        struct.pack("<8x4I8x", 0, 1, 0, 1) + struct.pack("<HHIQ", 0x40, 0x39, 6, ticks), properties
    )
    by_value = bytes(8) + struct.pack("<HHIQ", 0x03, 0x3705, 6, 1)
    root["__attach_version1.0_#00000000"] = _streams(by_value, {0x3707: file_name, 0x3701: file_data})
    return _compound_file(root)


def _streams(table, properties):
    streams = {}
    for number, value in properties.items():
        kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
        streams[f"__substg1.0_{number:04X}{kind:04X}"] = data
        table += struct.pack("<HHIQ", kind, number, 6, len(data))
    return streams | {"__properties_version1.0": table}


def _compound_file(root):
    """Every stream must be under 4 KB, and so goes in the mini stream."""
    entries, mini, mini_fat = [], bytearray(), []

    def store(data, into, table, size):
        start, count = len(table), -(-len(data) // size)
        table += [*range(start + 1, start + count), _END]
        into += data.ljust(count * size, b"\0")
        return start

    def add(name, content, sibling):
        entry = {"name": name, "sibling": sibling, "child": _FREE, "kind": 1, "start": 0, "size": 0}
        entries.append(entry)
        position = len(entries) - 1
        if isinstance(content, bytes):
            entry |= {"kind": 2, "start": store(content, mini, mini_fat, 64), "size": len(content)}
        else:
            for inner in content.items():
                entry["child"] = add(*inner, entry["child"])
        return position

    def table_bytes(table):
        return struct.pack("<128I", *table, *[_FREE] * (128 - len(table)))

    add("Root Entry", root, _FREE)
    sectors, fat = bytearray(), [_FAT]
    entries[0] |= {"kind": 5, "start": store(bytes(mini), sectors, fat, 512), "size": len(mini)}
    mini_fat_start = store(table_bytes(mini_fat), sectors, fat, 512)
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ",
            *(one["name"].encode("utf-16-le"), 2 * len(one["name"]) + 2, one["kind"], 1),
            *(_FREE, one["sibling"], one["child"], one["start"], one["size"]),
        )
        for one in entries
    )
    directory_start = store(directory, sectors, fat, 512)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x8I109I",
        0x3E,
        3,
        0xFFFE,
        9,
        6,
        1,
        directory_start,
        0,
        4096,
        mini_fat_start,
        1,
        _END,
        0,
        0,
        *[_FREE] * 108,
    )
    return header + table_bytes(fat) + bytes(sectors)
