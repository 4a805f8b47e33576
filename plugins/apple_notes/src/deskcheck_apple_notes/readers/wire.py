"""Protocol Buffers without a schema, of which Apple publishes none for Notes."""

from __future__ import annotations

from deskcheck import Malformed, OverLimit

_VARINT, _LENGTH_DELIMITED = 0, 2
_FIXED_WIDTHS = {1: 8, 5: 4}
_MAX_FIELDS = 200_000


class Message:
    """The fields of one message, by number. Of a repeated scalar, the last value counts."""

    def __init__(self, data: bytes = b"") -> None:
        self._numbers: dict[int, int] = {}
        self._chunks: dict[int, list[bytes]] = {}
        at = 0
        for _ in range(_MAX_FIELDS):
            if at == len(data):
                return
            at = self._read_field(data, at)
        raise OverLimit(f"a note's body has more than {_MAX_FIELDS:,} parts")

    def number(self, field: int) -> int | None:
        """Return an integer field, or None if it was left out."""
        return self._numbers.get(field)

    def chunk(self, field: int) -> bytes | None:
        """Return a field of bytes, or None if it was left out."""
        return self._chunks[field][-1] if field in self._chunks else None

    def text(self, field: int) -> str:
        """Return a string field."""
        return (self.chunk(field) or b"").decode(errors="replace")

    def message(self, field: int) -> Message:
        """Return a nested message, which is empty if it was left out."""
        return Message(self.chunk(field) or b"")

    def messages(self, field: int) -> list[Message]:
        """Return a repeated nested message."""
        return [Message(chunk) for chunk in self._chunks.get(field, ())]

    def _read_field(self, data: bytes, at: int) -> int:
        key, at = _varint(data, at)
        field, kind = divmod(key, 8)
        if kind == _VARINT:
            self._numbers[field], at = _varint(data, at)
            return at
        if kind == _LENGTH_DELIMITED:
            size, at = _varint(data, at)
            self._chunks.setdefault(field, []).append(data[at : at + size])
        elif (size := _FIXED_WIDTHS.get(kind, 0)) == 0:
            raise Malformed("it is not the body of a note: a field is of no protobuf type")
        if at + size > len(data):
            raise Malformed("a protobuf field is cut short")
        return at + size


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, at + index + 1
    raise Malformed("a protobuf number is cut short")
