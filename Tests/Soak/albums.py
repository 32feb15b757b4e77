"""Writes 10,000 albums of one track, in many formats. Each has a cover of its own, known by the colour at its heart."""

import io
import os
import random
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw  # type: ignore[import-not-found]

COUNT = 10_000
SECONDS = 120
# The suffix, and FFmpeg's options.
FORMATS = [
    ("flac", "-ar 44100 -ac 2 -sample_fmt s16"),
    ("flac", "-ar 96000 -ac 2 -sample_fmt s32"),
    ("mp3", "-ar 22050 -ac 2 -b:a 8k -id3v2_version 0"),
    ("m4a", "-ar 48000 -ac 2 -c:a aac"),
    ("m4a", "-ar 88200 -ac 2 -c:a alac"),
    ("ogg", "-ar 32000 -ac 2 -c:a libvorbis"),
    ("opus", "-ar 48000 -ac 6"),
    ("wav", "-ar 8000 -ac 1"),
    ("wv", "-ar 44100 -ac 2"),
]
# Their number shares no factor with that of the formats, so every pair occurs.
PICTURES = [("jpeg", 600), ("png", 300), ("jpeg", 1200), ("webp", 400), ("jpeg", 250)]
WORDS = ["Harbour", "Night", "Éclair", "Ferry", "Straße", "Вечер", "Θάλασσα", "Quiet", "Zinc", "Lantern", "Jig"]


@dataclass(frozen=True)
class Album:
    number: int

    @property
    def format(self) -> int:
        return self.number % len(FORMATS)

    @property
    def colour(self) -> tuple[int, ...]:
        return tuple(random.Random(self.number).randbytes(3))

    @property
    def track(self) -> Path:
        """Within the music folder. The files have no tags, so this is where their names come from."""
        artist, album = self.number // 20, self.number
        first, second, third = (WORDS[each % len(WORDS)] for each in (artist, album, album // 7))
        return Path(f"{first} {artist}/{second} {album}/{third} song {album}.{FORMATS[self.format][0]}")

    def cover(self) -> tuple[str, bytes]:
        kind, side = PICTURES[self.number % len(PICTURES)]
        picture = Image.new("RGB", (side, side), self.colour)
        stripe = tuple(255 - each for each in self.colour)
        ImageDraw.Draw(picture).rectangle((0, 0, 1 + self.number % side, side // 8), fill=stripe)
        picture.save(file := io.BytesIO(), kind)
        return kind, file.getvalue()

    def write(self, music: Path, sounds: Path) -> None:
        """FLAC and MP3 files hold their covers. The rest have theirs beside them."""
        track, sound = music / self.track, sounds / str(self.format)
        track.parent.mkdir(parents=True, exist_ok=True)
        kind, cover = self.cover()
        mime = f"image/{kind}".encode()
        if track.suffix == ".flac":
            block = struct.pack(">II", 3, len(mime)) + mime + struct.pack(">20xI", len(cover)) + cover
            plain, end_of_stream_info = sound.read_bytes(), 42
            head, rest = plain[:end_of_stream_info], plain[end_of_stream_info:]
            track.write_bytes(head + b"\x06" + len(block).to_bytes(3, "big") + block + rest)
        elif track.suffix == ".mp3":
            body = b"\0" + mime + b"\0\x03\0" + cover
            frame = b"APIC" + struct.pack(">I2x", len(body)) + body
            size = bytes(len(frame) >> shift & 0x7F for shift in (21, 14, 7, 0))
            track.write_bytes(b"ID3\x03\0\0" + size + frame + sound.read_bytes())
        else:
            os.link(sound, track)
            track.with_name(f"cover.{kind}").write_bytes(cover)


def write_sounds(folder: Path) -> None:
    """A short tone and then silence, which takes no room."""
    folder.mkdir()
    for index, (suffix, options) in enumerate(FORMATS):
        file = folder / f"{index}.{suffix}"
        tone = f"-v error -f lavfi -i sine=duration=0.2,apad=whole_dur={SECONDS} {options}"
        subprocess.check_call(["ffmpeg", *tone.split(), file], stdin=subprocess.DEVNULL)
        file.rename(file.with_suffix(""))


def main(folder: Path) -> None:
    write_sounds(folder / "sounds")
    for number in range(COUNT):
        Album(number).write(folder / "music", folder / "sounds")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
