"""Pixel drawing, and PNG files of it."""

import math
import struct
import zlib
from collections.abc import Iterator, Sequence

SCALE = 3  # Pixels in a file for each one drawn.

Color = str  # "rrggbb"

INK = "2b1d3a"
WHITE = "ffffff"

# The letters of pictures that are written as text.
PALETTE = {
    "k": INK, "W": WHITE, "w": "fff3dc", "c": "ecc9a4",
    "l": "ffb054", "o": "f58432", "d": "cf5a2a", "b": "6b3a36", "p": "ff9e9e",
    "T": "5fe0cd", "t": "1fa6a8", "R": "ff5c6c", "r": "c22f55",
    "Y": "fff29a", "y": "ffcd38", "a": "e08e1f",
    "G": "9be05a", "g": "4fb04f", "e": "2c7a54",
    "S": "b9c2dc", "s": "7c84ab", "n": "4c4f78",
    "M": "e6b06e", "m": "bd7c48", "u": "86503a",
    "V": "d6a8ff", "v": "9a66e0", "x": "6542ad",
}


def noise(*numbers: int) -> float:
    """A number from 0 up to 1 that depends on the arguments alone."""
    state = 0x9E3779B9
    for number in numbers:
        state = ((state ^ number) * 0x85EBCA6B) & 0xFFFFFFFF
        state = ((state ^ state >> 15) * 0xC2B2AE35) & 0xFFFFFFFF
        state ^= state >> 13
    return state / 2**32


def mix(start: Color, end: Color, share: float) -> Color:
    pairs = zip(bytes.fromhex(start), bytes.fromhex(end))
    return bytes(round(a + (b - a) * share) for a, b in pairs).hex()


class Canvas:
    """A picture that starts transparent. A color may also be a letter of the palette."""

    def __init__(self, width: int, height: int, wraps: bool = False) -> None:
        self.width = width
        self.height = height
        self.wraps = wraps  # What leaves one side comes in at the other, so that it tiles.
        self.pixels: dict[tuple[int, int], Color] = {}

    def points(self) -> Iterator[tuple[int, int]]:
        return ((x, y) for y in range(self.height) for x in range(self.width))

    def dot(self, x: int, y: int, color: Color) -> None:
        if self.wraps:
            x %= self.width
        if 0 <= x < self.width and 0 <= y < self.height:
            self.pixels[x, y] = PALETTE.get(color, color)

    def box(self, x: int, y: int, width: int, height: int, color: Color) -> None:
        for row in range(y, y + height):
            for column in range(x, x + width):
                self.dot(column, row, color)

    def oval(self, x: float, y: float, across: float, down: float, color: Color) -> None:
        """Takes a centre and two radii."""
        for row in range(math.floor(y - down), math.ceil(y + down)):
            for column in range(math.floor(x - across), math.ceil(x + across)):
                if ((column + 0.5 - x) / across) ** 2 + ((row + 0.5 - y) / down) ** 2 <= 1:
                    self.dot(column, row, color)

    def stamp(self, x: int, y: int, picture: str) -> None:
        """Draws rows of the palette's letters, in which a full stop is transparent."""
        for row, letters in enumerate(picture.split()):
            for column, letter in enumerate(letters):
                if letter != ".":
                    self.dot(x + column, y + row, letter)

    def paste(self, x: int, y: int, other: "Canvas") -> None:
        for (column, row), color in other.pixels.items():
            self.dot(x + column, y + row, color)

    def outlined(self, color: Color = INK) -> "Canvas":
        result = Canvas(self.width, self.height)
        for x, y in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            for column, row in self.pixels:
                result.dot(column + x, row + y, color)
        result.paste(0, 0, self)
        return result

    def png(self) -> bytes:
        colors = sorted(set(self.pixels.values()))
        index = {color: number for number, color in enumerate(["", *colors])}
        rows = bytearray()
        for y in range(self.height):
            row = (index[self.pixels.get((x, y), "")] for x in range(self.width))
            rows += (b"\0" + b"".join(bytes([number]) * SCALE for number in row)) * SCALE
        header = struct.pack(">IIBBBBB", self.width * SCALE, self.height * SCALE, 8, 3, 0, 0, 0)
        return b"\x89PNG\r\n\x1a\n" + b"".join([
            chunk(b"IHDR", header),
            chunk(b"PLTE", bytes.fromhex(INK + "".join(colors))),
            chunk(b"tRNS", b"\0"),
            chunk(b"IDAT", zlib.compress(rows, 9)),
            chunk(b"IEND", b""),
        ])


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def sheet(frames: Sequence[Canvas], columns: int = 16) -> Canvas:
    """Lays out frames of one size, left to right and then down."""
    width, height = frames[0].width, frames[0].height
    columns = min(columns, len(frames))
    result = Canvas(width * columns, height * math.ceil(len(frames) / columns))
    for number, frame in enumerate(frames):
        result.paste(number % columns * width, number // columns * height, frame)
    return result
