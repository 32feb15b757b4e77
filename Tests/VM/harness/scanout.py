"""Compares what the kiosk believes it shows with what QEMU scans out."""

import struct
import zlib

from harness.checks import check, wait_until
from harness.guest import Guest
from harness.kiosk import Kiosk
from harness.picture import Picture
from harness.sound import counting_wav

STILL = "--audio none --set ui.auto_hide=off --set ui.hint=off"
"""With these arguments and `load_paused_track`, the screen changes only when it is touched."""


def load_paused_track(kiosk: Kiosk) -> None:
    kiosk.command("play " + kiosk.guest.put(counting_wav(120), "/srv/count.wav"))
    kiosk.command("pause")


def paeth(left: int, above: int, corner: int) -> int:
    return min((left, above, corner), key=lambda value: abs(left + above - corner - value))


def decode_png(data: bytes) -> Picture:
    """Only 8-bit RGB, which is what a screenshot is."""
    width, height = struct.unpack(">II", data[16:24])
    packed, at = b"", 8
    while at < len(data):
        length, kind = struct.unpack(">I4s", data[at : at + 8])
        packed += data[at + 8 : at + 8 + length] if kind == b"IDAT" else b""
        at += length + 12
    filtered, stride = zlib.decompress(packed), width * 3 + 1
    rows = [bytearray(stride + 2)]
    for start in range(0, len(filtered), stride):
        method, row, above = filtered[start], bytearray(3) + filtered[start + 1 : start + stride], rows[-1]
        for x in range(3, len(row) if method else 0):
            left, up = row[x - 3], above[x]
            guess = paeth(left, up, above[x - 3]) if method == 4 else (0, left, up, (left + up) // 2)[method]
            row[x] = (row[x] + guess) & 255
        rows.append(row)
    return Picture(width, height, b"".join(row[3:] for row in rows[1:]))


def turned(picture: Picture, degrees: int) -> Picture:
    """Clockwise."""
    for _ in range(degrees // 90):
        rows = [[row[x : x + 3] for x in range(0, len(row), 3)] for row in reversed(picture.rows())]
        picture = Picture(picture.height, picture.width, b"".join(b"".join(line) for line in zip(*rows, strict=True)))
    return picture


def on_panel(point: tuple[float, float], degrees: int, width: int = 800, height: int = 480) -> tuple[float, float]:
    """Where an upright pixel lies on the unrotated panel."""
    x, y = point
    return {0: (x, y), 90: (width - y, x), 180: (width - x, height - y), 270: (y, height - x)}[degrees]


def wait_for_picture(guest: Guest, degrees: int = 0, tolerance: int = 0) -> Picture:
    """Waits until every pixel scanned out is the screenshot's, turned by `degrees`."""

    def matching() -> Picture | None:
        # On a slow host, an emulated kiosk's first frame can outlast the command's usual patience.
        shot = guest.attempt("TACTUS_TIMEOUT=100 tactus screenshot -")
        check(shot.status == 0, f"a screenshot, not {shot.errors}")
        expected = turned(decode_png(shot.data), degrees)
        shown = guest.screen()
        return shown if len(shown.colours()) > 20 and shown.difference(expected, tolerance) == 0 else None

    return wait_until(matching, f"the display to show the screenshot, turned by {degrees}°")
