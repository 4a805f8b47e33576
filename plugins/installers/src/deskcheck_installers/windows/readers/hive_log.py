"""Bringing a hive up to date from its `.LOG1` and `.LOG2`, as Windows 8.1 and later keep them.

Windows writes changes to the logs at once, and to the hive up to an hour later. The layout is
that of Maxim Suhanov's "Windows registry file format specification".
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from itertools import chain, count, takewhile

from deskcheck import Malformed, limits

BASE_BLOCK = 4096

_LOG_HEADER = 512
_SEQUENCES = struct.Struct("<4xII")
# Signature, size, flags, sequence number, size of the hive's bins, pages, and a hash of the rest.
_ENTRY = struct.Struct("<4sIIIIIQ8x")
_PAGE = struct.Struct("<II")
_MARVIN_SEED = (0x7A4E55C5, 0x82EF4D88)
_WORD = 0xFFFFFFFF


def is_stale(hive: bytes) -> bool:
    """Whether a hive was copied while in use, so that its latest changes are in its logs."""
    if not hive.startswith(b"regf") or len(hive) < BASE_BLOCK:
        raise Malformed("not a registry hive: it lacks the regf header")
    begun, finished = _SEQUENCES.unpack_from(hive)
    return bool(begun != finished)


def replayed(hive: bytes, logs: Iterable[bytes]) -> bytes:
    """Return a hive with the unbroken run of log entries that it has not seen."""
    if not is_stale(hive):
        return hive
    finished = _SEQUENCES.unpack_from(hive)[1]
    entries = {number: entry for log in logs for number, entry in _entries(log)}
    first = min((number for number in entries if number >= finished), default=finished)
    run = [entries[n] for n in takewhile(entries.__contains__, count(first))]
    # Only the last entry can have been caught half written.
    if run and _marvin32(run[-1][_ENTRY.size :]) != _ENTRY.unpack_from(run[-1])[6]:
        run.pop()
    result = bytearray(hive)
    for entry in run:
        _apply(entry, result)
    return bytes(result)


def _entries(log: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield a log's entries by sequence number, up to what is left from its earlier use."""
    offset, expected = _LOG_HEADER, None
    while offset + _ENTRY.size <= len(log):
        signature, size, _, number, *_ = _ENTRY.unpack_from(log, offset)
        is_whole = size and size % _LOG_HEADER == 0 and offset + size <= len(log)
        if signature != b"HvLE" or not is_whole or expected not in {None, number}:
            return
        yield number, log[offset : offset + size]
        offset, expected = offset + size, number + 1


def _apply(entry: bytes, hive: bytearray) -> None:
    *_, bins_size, pages, _ = _ENTRY.unpack_from(entry)
    limits.UNPACKED_SIZE.check(bins_size, "the hive that its log describes")
    source = _ENTRY.size + pages * _PAGE.size
    if source > len(entry):
        raise Malformed("an entry of the hive's log lists more pages than it holds")
    hive.extend(bytes(max(BASE_BLOCK + bins_size - len(hive), 0)))
    for offset, size in _PAGE.iter_unpack(entry[_ENTRY.size : source]):
        if offset + size > bins_size or source + size > len(entry):
            raise Malformed("a page of the hive's log lies outside the hive")
        hive[BASE_BLOCK + offset : BASE_BLOCK + offset + size] = entry[source : source + size]
        source += size


def _marvin32(data: bytes) -> int:
    """Hash a whole number of 32-bit words."""
    low, high = _MARVIN_SEED
    for (word,) in chain(struct.iter_unpack("<I", data), [(0x80,), (0,)]):
        low = (low + word) & _WORD
        high ^= low
        low = (_rotated(low, 20) + high) & _WORD
        high = _rotated(high, 9) ^ low
        low = (_rotated(low, 27) + high) & _WORD
        high = _rotated(high, 19)
    return high << 32 | low


def _rotated(word: int, bits: int) -> int:
    return (word << bits | word >> (32 - bits)) & _WORD
