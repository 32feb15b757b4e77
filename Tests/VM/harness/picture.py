"""Screen dumps."""

import struct
import zlib
from dataclasses import dataclass, field

Colour = tuple[int, int, int]
Rect = tuple[int, int, int, int]


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    rgb: bytes = field(repr=False)

    @staticmethod
    def from_ppm(data: bytes) -> "Picture":
        _, size, _, rgb = data.split(b"\n", 3)
        width, height = map(int, size.split())
        return Picture(width, height, rgb)

    def pixel(self, x: float, y: float) -> Colour:
        start = (int(y) * self.width + int(x)) * 3
        return self.rgb[start], self.rgb[start + 1], self.rgb[start + 2]

    def rows(self) -> list[bytes]:
        return [self.rgb[y * self.width * 3 : (y + 1) * self.width * 3] for y in range(self.height)]

    def crop(self, area: Rect) -> "Picture":
        x, y, width, height = area
        return Picture(width, height, b"".join(row[x * 3 : (x + width) * 3] for row in self.rows()[y : y + height]))

    def colours(self) -> set[Colour]:
        return set(zip(self.rgb[0::3], self.rgb[1::3], self.rgb[2::3], strict=True))

    def difference(self, other: "Picture", tolerance: int = 8) -> float:
        """The share of colour values, from 0 to 1, that differ by more than `tolerance`."""
        if (self.width, self.height) != (other.width, other.height):
            return 1
        return sum(abs(a - b) > tolerance for a, b in zip(self.rgb, other.rgb, strict=True)) / len(self.rgb)

    def png(self) -> bytes:
        def chunk(body: bytes) -> bytes:
            return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 2, 0, 0, 0)
        pixels = zlib.compress(b"".join(b"\0" + row for row in self.rows()), 1)
        return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + pixels) + chunk(b"IEND")
