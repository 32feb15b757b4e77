"""Writes a large library cheaply: short FLAC and MP3 files with tags, ten to an album, and four albums to an artist."""

import random
import struct
import uuid
from functools import partial
from pathlib import Path

TRACKS_IN_PART = 20_000
SYLLABLES = ["ba", "cé", "di", "fo", "gu", "ha", "jo", "ki", "lü", "ma", "ne", "or", "pa", "ri", "so", "ta", "ul", "ve"]
GENRES = ["Ambient", "Blues", "Electronic", "Folk", "Jazz", "Metal", "Pop", "Reggae", "Rock", "Soul"]
# By Vorbis comment name. Any other tag is a TXXX frame.
ID3_FRAMES = {
    "TITLE": "TIT2",
    "ARTIST": "TPE1",
    "ALBUM": "TALB",
    "TRACKNUMBER": "TRCK",
    "DATE": "TDRC",
    "GENRE": "TCON",
    "ALBUMARTIST": "TPE2",
    "COMPOSER": "TCOM",
    "LABEL": "TPUB",
    "ARTISTSORT": "TSOP",
    "ALBUMARTISTSORT": "TSO2",
}

Tags = dict[str, list[str]]

# Mono, 16 bits at 8 kHz, and a single frame that holds one second of silence.
STREAM_INFO = struct.pack(">HH6xQ16x", 8000, 8000, 8000 << 44 | 15 << 36 | 8000)
MP3_FRAMES = (b"\xff\xfb\x10\xc4" + bytes(100)) * 20


def checksum(data: bytes, polynomial: int, bits: int) -> bytes:
    value = 0
    for byte in data:
        value ^= byte << (bits - 8)
        for _ in range(8):
            value = value << 1 ^ (polynomial if value >> (bits - 1) else 0)
    return value.to_bytes(bits // 8, "big")


def flac_frame() -> bytes:
    header = b"\xff\xf8\x70\x08\x00" + struct.pack(">H", 7999)
    frame = header + checksum(header, 0x107, 8) + bytes(3)
    return frame + checksum(frame, 0x18005, 16)


FLAC_FRAME = flac_frame()


def encode_flac(tags: Tags) -> bytes:
    fields = [f"{name}={value}".encode() for name, values in tags.items() for value in values]
    comments = struct.pack("<II", 0, len(fields)) + b"".join(struct.pack("<I", len(field)) + field for field in fields)
    return b"fLaC\0\0\0\x22" + STREAM_INFO + b"\x84" + len(comments).to_bytes(3, "big") + comments + FLAC_FRAME


def encode_mp3(tags: Tags) -> bytes:
    def encode_size(length: int) -> bytes:
        return bytes([0, 0, length >> 7, length & 0x7F])

    frames = b""
    for name, values in tags.items():
        text = b"\x03" + "\0".join(values if name in ID3_FRAMES else [name, *values]).encode()
        frames += ID3_FRAMES.get(name, "TXXX").encode() + encode_size(len(text)) + b"\0\0" + text
    return b"ID3\x04\0\0" + encode_size(len(frames)) + frames + MP3_FRAMES


def make_plain_tags(values: list[str]) -> Tags:
    """`values` are the title, artist, album, track number, date and genre."""
    names = ["TITLE", "ARTIST", "ALBUM", "TRACKNUMBER", "DATE", "GENRE"]
    return {name: [value] for name, value in zip(names, values, strict=True)}


def flac(values: list[str]) -> bytes:
    return encode_flac(make_plain_tags(values))


def generate_name(generator: random.Random, word_count: int) -> str:
    words = ("".join(generator.choices(SYLLABLES, k=generator.randint(2, 4))) for _ in range(word_count))
    return " ".join(words).title()


def generate_rich_tags(generator: random.Random, artist: str, album: str, names: list[str]) -> Tags:
    """What Picard adds to a track: sort names, ids, a label, and credits, which are drawn from `names`."""
    album_generator = random.Random(artist + album)
    artists = [artist, *generator.sample(names, generator.choice([0, 0, 0, 1, 2]))]
    return {
        "ARTIST": artists,
        "ARTISTSORT": [", ".join(reversed(name.split())) for name in artists],
        "ALBUMARTIST": [artist],
        "ALBUMARTISTSORT": [", ".join(reversed(artist.split()))],
        "GENRE": album_generator.sample(GENRES, 2),
        "LABEL": [album_generator.choice(names[:50])],
        "COMPOSER": [generator.choice(names)],
        "PERFORMER": album_generator.sample(names, 2),
        "MUSICBRAINZ_ALBUMID": [str(uuid.uuid5(uuid.NAMESPACE_OID, artist + album))],
        "MUSICBRAINZ_ALBUMARTISTID": [str(uuid.uuid5(uuid.NAMESPACE_OID, artist))],
        "MUSICBRAINZ_ARTISTID": [str(uuid.uuid5(uuid.NAMESPACE_OID, name)) for name in artists],
        "MUSICBRAINZ_TRACKID": [str(uuid.UUID(int=generator.getrandbits(128)))],
        "MUSICBRAINZ_RELEASETRACKID": [str(uuid.UUID(int=generator.getrandbits(128)))],
    }


def write_part(folder: Path, seed: int, has_rich_tags: bool = False) -> None:
    """Does nothing if it is already there."""
    if (folder / ".complete").exists():
        return
    generator = random.Random(seed)
    name = partial(generate_name, generator)
    credited_names = [name(2) for _ in range(1200 if has_rich_tags else 0)]
    for artist in [name(2) for _ in range(TRACKS_IN_PART // 40)]:
        for index, album in enumerate(name(2) for _ in range(4)):
            (folder / artist / album).mkdir(parents=True, exist_ok=True)
            suffix, encode = ("flac", encode_flac) if index % 2 else ("mp3", encode_mp3)
            for number, title in enumerate((name(3) for _ in range(10)), start=1):
                tags = make_plain_tags([title, artist, album, str(number), str(1990 + index), "Folk"])
                if has_rich_tags:
                    tags |= generate_rich_tags(generator, artist, album, credited_names)
                (folder / artist / album / f"{number:02} {title}.{suffix}").write_bytes(encode(tags))
    (folder / ".complete").touch()
