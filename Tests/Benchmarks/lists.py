"""Measures each list that users bring at a large size and at ten times that. Run it through Scripts/bench-lists."""

import argparse
import subprocess
import sys
import tempfile
import wave
from collections.abc import Callable
from pathlib import Path

from connection import Connection
from generated_library import flac
from library import Figures, milliseconds, slowest_answer, until
from processes import megabytes, running, tactus_command

LONGEST_QUEUE = 500_000
# Ten times the work takes ten times as long, or a hundred if it is quadratic. Less than this is mostly noise.
MOST_GROWTH, NOISE_MILLISECONDS = 30, 10


class Box:
    """A kiosk's folders, and what has been measured there."""

    def __init__(self, tactus: Path, folder: Path) -> None:
        self.tactus, self.folder, self.music = tactus, folder, folder / "music"
        self.music.mkdir()
        (folder / "tactus.conf").touch()
        self.kiosk = tactus_command(tactus, self.music, folder)
        self.figures: Figures = {}
        self.stalls: Figures = {}

    def control(self) -> Connection:
        return Connection(self.folder / "control")

    def run(self, *arguments: str | Path) -> None:
        command = [self.tactus, *arguments, "--socket", self.folder / "control"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def time(self, name: str, *arguments: str | Path) -> None:
        def work() -> None:
            self.figures[name] = milliseconds(lambda: self.run(*arguments))

        self.stalls[name] = slowest_answer(self.control(), work)

    def time_scan(self, name: str, tracks: int) -> None:
        control = self.control()
        self.figures[name] = milliseconds(lambda: control.call("library scan wait"))
        assert control.call("library status")["tracks"] == tracks

    def song(self, name: str) -> Path:
        path = self.music / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(flac([path.stem, "Artist", path.parent.name, "1", "1990", "Folk"]))
        return path


def roots(box: Box, count: int) -> None:
    folders = [box.song(f"../roots/{number}/song.flac").parent.resolve() for number in range(count)]
    with running(box.kiosk):
        box.time("set", "config", "set", "library.roots", ",".join(map(str, folders)))
        box.time_scan("scan", count)
        box.time("status", "library", "status")


def stations(box: Box, count: int) -> None:
    entries = (f"#EXTINF:-1,Station {number}\nhttp://127.0.0.1:9/{number}\n" for number in range(count))
    (box.folder / "radio.m3u").write_text("#EXTM3U\n" + "".join(entries))
    with running(box.kiosk):
        box.time("import", "radio", "import", box.folder / "radio.m3u")
        box.time("import again", "radio", "import", box.folder / "radio.m3u")
        box.time("list", "radio", "list")
        box.time("remove one", "radio", "remove", "Station 7")


def playlist_entries(box: Box, count: int) -> None:
    songs = [box.song(f"Album {number // 10}/{number}.flac").relative_to(box.music) for number in range(count)]
    (box.music / "near.m3u").write_text("".join(f"{song}\n" for song in songs))
    foreign = "".join(f"D:/Music/{str(song).upper()}\n" for song in songs).replace("/", "\\")
    (box.music / "foreign.m3u").write_text(foreign)
    with running(box.kiosk):
        box.time_scan("scan", count)
        box.time("show", "playlist", "show", box.music / "near.m3u")
        box.time("show, from Windows", "playlist", "show", box.music / "foreign.m3u")
        box.time("queue", "queue", "add", box.music / "near.m3u")
        box.time("save", "playlist", "save", "Long")
        box.time("remove one", "playlist", "remove", "Long", "7")


def playlists(box: Box, count: int) -> None:
    song = box.song("song.flac")
    for number in range(count):
        (box.music / f"{number}.m3u").write_text(f"{song.name}\n")
    with running(box.kiosk):
        box.time_scan("scan", 1)
        box.time("list", "playlist", "list")


def cue_tracks(box: Box, count: int) -> None:
    """Ten images in one folder share them."""
    for disc in range(10):
        with wave.open(str(box.music / f"{disc}.wav"), "wb") as image:
            image.setparams((1, 1, 1000, 0, "NONE", ""))
            image.writeframes(bytes(100 * count))
        marks = (f"TRACK {each + 1} AUDIO\nINDEX 01 {each // 60}:{each % 60:02}:00\n" for each in range(count // 10))
        (box.music / f"{disc}.cue").write_text(f'FILE "{disc}.wav" WAVE\n' + "".join(marks))
    with running(box.kiosk):
        box.time_scan("scan", count)
        box.time("queue", "queue", "add", box.music)
        box.time("save", "playlist", "save", "Long")
        box.time("show", "playlist", "show", "Long")


def queue(box: Box, count: int) -> None:
    songs = [box.song(f"An Artist/The Album {number // 10}/The Song {number}.flac") for number in range(5000)]
    with running(box.kiosk):
        box.control().call("library scan wait")
        for _ in range(count // len(songs)):
            box.run("queue", "add", box.music)
        box.time("move", "queue", "move", "0", str(count - 1))
        box.time("remove", "queue", "remove", "0")
        box.time("play next", "queue", "next", songs[0])
        box.time("shuffle", "shuffle", "on")
    with running(box.kiosk) as kiosk:
        control = box.control()
        until(lambda: control.call("status")["queue"]["length"] == count)
        box.figures["peak MB, read back"] = megabytes(kiosk.pid, "status", "VmHWM")


LISTS: list[tuple[Callable[[Box, int], None], int]] = [
    (roots, 50),
    (stations, 1000),
    (playlist_entries, 2000),
    (playlists, 500),
    (cue_tracks, 990),
    (queue, LONGEST_QUEUE // 10),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tactus", type=Path, help="the program to measure")
    tactus = parser.parse_args().tactus

    def measure(use: Callable[[Box, int], None], count: int) -> Box:
        with tempfile.TemporaryDirectory() as folder:
            use(box := Box(tactus, Path(folder)), count)
        return box

    is_linear = True
    print(f"{'In milliseconds':44}{'Once':>9}{'Tenfold':>9}{'Growth':>9}{'Stall':>9}")
    for use, count in LISTS:
        small, large = measure(use, count), measure(use, 10 * count)
        for name, cost in large.figures.items():
            growth = cost / max(small.figures[name], NOISE_MILLISECONDS)
            is_linear &= growth < MOST_GROWTH
            row = f"{count:,} {use.__name__.replace('_', ' ')}: {name}"
            stall = f"{large.stalls[name]:9.1f}" if name in large.stalls else ""
            print(f"{row:44}{small.figures[name]:9.0f}{cost:9.0f}{growth:9.1f}{stall}", flush=True)
    return int(not is_linear)


if __name__ == "__main__":
    sys.exit(main())
