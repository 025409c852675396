"""A reader's place in the feed of every partition, as one opaque string."""

import base64
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import msgspec

from catalog.keys import PARTITION_COUNT, PageId
from taxonomy.errors import UserError

EntryId = tuple[int, int]  # milliseconds and a sequence number, as in a Redis stream
START: EntryId = (0, 0)
_LONGEST = 8192  # characters: several times what 64 places can take


class BadCursor(UserError):
    """Not something that the feed gave out."""


class Place(NamedTuple):
    position: EntryId = START  # the last entry that was read
    # Readers are given current records, so they may have seen changes up to this later entry. If the server loses
    # it, they hold something that never happened.
    horizon: EntryId = START


class Cursor:
    """`snapshot` is None outside a snapshot, and inside one the last record given, or empty before the first."""

    def __init__(self, places: Sequence[Place] = (Place(),) * PARTITION_COUNT, snapshot: PageId | None = None) -> None:
        self.places, self.snapshot = list(places), snapshot
        self._base = 0
        self._packed = [self._pack(place) for place in places]

    def move(self, partition: int, position: EntryId, horizon: EntryId) -> None:
        place = self.places[partition] = Place(position, horizon)
        self._packed[partition] = self._pack(place)

    def __str__(self) -> str:
        body = msgspec.msgpack.encode((self._base, self.snapshot, b"".join(self._packed)))
        return base64.urlsafe_b64encode(body + zlib.crc32(body).to_bytes(4)).rstrip(b"=").decode()

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            data = base64.urlsafe_b64decode(text.strip()[:_LONGEST] + "==")
            if zlib.crc32(data[:-4]).to_bytes(4) != data[-4:]:
                raise ValueError
            base, snapshot, packed = msgspec.msgpack.decode(data[:-4], type=tuple[int, bytes | None, bytes])
            numbers = _unpack_numbers(packed)
            return cls([_unpack(numbers, base) for _ in range(PARTITION_COUNT)], snapshot)
        except (ValueError, StopIteration, msgspec.DecodeError):
            raise BadCursor(f"{text[:30]!r} is not a whole cursor; `feed` and `export` give them out") from None

    def _pack(self, place: Place) -> bytes:
        """Times are kept as distances from one base, which takes two or three bytes each instead of six."""
        (time, sequence), (horizon_time, horizon_sequence) = place
        if place == Place():
            return b"\0"
        self._base = self._base or time or horizon_time
        distance, ahead = time - self._base, place.horizon > place.position
        numbers = [1 + 2 * sequence + ahead, 2 * abs(distance) + (distance < 0)]
        if ahead:
            numbers += (horizon_time - time, horizon_sequence)
        return b"".join(map(_pack_number, numbers))


def parse_entry_id(text: bytes) -> EntryId:
    time, _, sequence = text.partition(b"-")
    return int(time), int(sequence)


def _unpack(numbers: Iterator[int], base: int) -> Place:
    if not (head := next(numbers)):
        return Place()
    sequence, ahead = divmod(head - 1, 2)
    distance, negative = divmod(next(numbers), 2)
    time = base - distance if negative else base + distance
    if time < 0:
        raise ValueError
    return Place((time, sequence), (time + next(numbers), next(numbers)) if ahead else (time, sequence))


def _pack_number(number: int) -> bytes:
    """Seven bits to a byte, lowest first; the eighth says that more follow."""
    packed = bytearray()
    while number > 0x7F:
        packed.append(number & 0x7F | 0x80)
        number >>= 7
    packed.append(number)
    return bytes(packed)


def _unpack_numbers(packed: bytes) -> Iterator[int]:
    number = shift = 0
    for byte in packed:
        number |= (byte & 0x7F) << shift
        shift += 7
        if shift > 63:
            raise ValueError
        if byte <= 0x7F:
            yield number
            number = shift = 0
