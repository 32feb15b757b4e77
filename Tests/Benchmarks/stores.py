"""Measures each store of user data at its usual size and at ten times that. Run it through Scripts/bench-stores."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from connection import Connection
from generated_library import flac
from processes import megabytes, running, tactus_command

# A 512 MB board must also hold the system and two workers.
MAX_PEAK_MB = 160
MAX_CPU_SECONDS = 10
# Ten times the data takes at most ten times as long, or a hundred if the cost is quadratic.
MAX_CPU_GROWTH = 25
CPU_NOISE_SECONDS = 0.1
TRACK_COUNT = 5000
TRACKS_PER_ALBUM = 10


@dataclass
class Measurement:
    peak_mb: float
    cpu_seconds: float
    written_kb: float


class Fixture:
    """A state directory over a shared music directory, and the kiosk that runs on it."""

    def __init__(self, tactus: Path, directory: Path, music_directory: Path) -> None:
        self.tactus = tactus
        self.directory = directory
        self.music_directory = music_directory
        self.state_directory = directory / "state"
        self.measurement = Measurement(0, 0, 0)
        (self.state_directory / "user").mkdir(parents=True)
        (directory / "tactus.conf").write_text(f"[mpd]\nlisten = {directory / 'mpd'}\n")

    def write_document(self, name: str, value: object) -> None:
        text = json.dumps({"version": 1, "value": value}, separators=(",", ":"))
        (self.state_directory / "user" / f"{name}.json").write_text(text)

    def make_key(self, index: int) -> dict[str, str]:
        return {"volume": str(self.music_directory), "relativePath": get_track_name(index)}

    def make_playable(self, index: int) -> object:
        tags = {"title": get_title(index), "artist": "Artist", "album": f"Album{index // TRACKS_PER_ALBUM}"}
        return {"track": {"_0": {"key": self.make_key(index), "duration": 1, **tags}}}

    def run(self, *arguments: str | Path) -> str:
        command = [self.tactus, *arguments, "--socket", self.directory / "control"]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def count_lines(self, *arguments: str) -> int:
        return len(self.run(*arguments).splitlines())

    def connect_mpd(self) -> Connection:
        connection = Connection(self.directory / "mpd")
        connection.receive()
        return connection

    @contextmanager
    def measure(self) -> Iterator[None]:
        """Runs a kiosk around the block, and measures it from its start, so that loading the store counts too."""
        with running(tactus_command(self.tactus, self.music_directory, self.directory)) as kiosk:
            Connection(self.directory / "control").call("library scan wait")
            written_kb = read_written_kb(kiosk.pid)
            yield
            problems = json.loads(self.run("status", "--json"))["problems"]
            assert not problems, problems
            # A restore starts the program again in the same process, which resets VmHWM and keeps ru_maxrss.
            peak_mb = megabytes(kiosk.pid, "status", "VmHWM")
            cpu_seconds = read_cpu_seconds(kiosk.pid)
            written_kb = read_written_kb(kiosk.pid) - written_kb
            kiosk.terminate()
            peak_mb = max(peak_mb, os.wait4(kiosk.pid, 0)[2].ru_maxrss / 1024)
            self.measurement = Measurement(peak_mb, cpu_seconds, written_kb)


def get_track_name(index: int) -> str:
    return f"Album{index // TRACKS_PER_ALBUM}/{index}.flac"


def get_title(index: int) -> str:
    """Titles repeat on every album, as those of untagged discs do."""
    return f"Track {index % TRACKS_PER_ALBUM + 1}"


def read_cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def read_written_kb(pid: int) -> float:
    return megabytes(pid, "io", "write_bytes")


def measure_nothing(fixture: Fixture, _count: int) -> None:
    with fixture.measure():
        pass


def measure_favourites(fixture: Fixture, count: int) -> None:
    tracks = [fixture.music_directory / get_track_name(index) for index in range(count)]
    with fixture.measure():
        fixture.run("favourite", "add", *tracks)
        fixture.run("favourite", "remove", tracks[0])
        assert len(json.loads(fixture.run("favourite", "list", "--json"))["tracks"]) == count - 1
        fixture.run("favourite", "play")


def measure_history(fixture: Fixture, count: int) -> None:
    """The list of tracks is always cut to 200, so `count` is the number of albums whose day is kept."""
    fixture.write_document("history", [fixture.make_playable(index) for index in range(200)])
    fixture.write_document("albums-played", {f"{index:013x}": 20_000 for index in range(count)})
    with fixture.measure():
        fixture.run("play", fixture.music_directory / get_track_name(300))
        assert len(json.loads(fixture.run("library", "history", "--json"))["tracks"]) == 200
        fixture.run("library", "unheard")


def write_stickers(fixture: Fixture, count: int) -> None:
    fixture.write_document("stickers", {get_track_name(index): {"rating": "5", "plays": "3"} for index in range(count)})


def measure_stickers(fixture: Fixture, count: int) -> None:
    write_stickers(fixture, count)
    with fixture.measure():
        mpd = fixture.connect_mpd()
        for index in range(20):
            mpd.ask(f"sticker set song {get_track_name(index)} rating 1")
        assert len(mpd.ask('sticker find song "" rating = 1')) == 2 * 20


def write_play_counts(fixture: Fixture, count: int) -> None:
    for month in range(12):
        name = f"2026-{month + 1:02}"
        days = (f"{name}-{index % 28 + 1:02}" for index in range(count // 12))
        rows = [
            {"day": day, "item": f"{index // 28}.flac", "title": "Item", "plays": 3} for index, day in enumerate(days)
        ]
        fixture.write_document(f"plays-{name}", rows)


def measure_play_counts(fixture: Fixture, count: int) -> None:
    write_play_counts(fixture, count)
    with fixture.measure():
        control = Connection(fixture.directory / "control")
        control.call("plays")
        assert control.attachment.count(b"\n") == count + 1


def write_cards(fixture: Fixture, count: int) -> None:
    selections = ({"title": get_title(index), "playable": fixture.make_playable(index)} for index in range(count))
    cards = [
        {"id": {"description": f"{index:010}"}, "purpose": {"music": {"_0": selection}}}
        for index, selection in enumerate(selections)
    ]
    fixture.write_document("cards", {"cards": cards, "readers": []})


def measure_cards(fixture: Fixture, count: int) -> None:
    write_cards(fixture, count - 1)
    with fixture.measure():
        fixture.run("card", "action", "AA11", "next")
        fixture.run("card", "tap", f"{7:010}")
        assert fixture.count_lines("card", "list") >= count


def measure_alarms(fixture: Fixture, count: int) -> None:
    with fixture.measure():
        for index in range(count):
            fixture.run("alarm", "add", f"7:{index:02}", fixture.music_directory / "Album0")
        assert fixture.count_lines("alarm", "list") >= count


def write_books(fixture: Fixture, count: int) -> None:
    marks = [
        {
            "book": fixture.make_key(index),
            "part": {"fileName": "1.mp3"},
            "position": 60,
            "file": f"/books/{index}/1.mp3",
        }
        for index in range(count)
    ]
    (fixture.state_directory / "books.json").write_text(json.dumps({"version": 1, "bookmarks": {"marks": marks}}))


def measure_books(fixture: Fixture, count: int) -> None:
    write_books(fixture, count)
    with fixture.measure():
        fixture.run("play", fixture.music_directory / "Album0")
        fixture.run("pause")


def write_playlists(fixture: Fixture, count: int) -> None:
    (fixture.state_directory / "playlists").mkdir()
    entries = "".join(f"#EXTINF:1,Track\n{fixture.music_directory / get_track_name(index)}\n" for index in range(100))
    for index in range(count):
        (fixture.state_directory / "playlists" / f"{index}.m3u8").write_text("#EXTM3U\n" + entries)


def measure_playlists(fixture: Fixture, count: int) -> None:
    write_playlists(fixture, count)
    with fixture.measure():
        fixture.run("playlist", "add", "0", fixture.music_directory / "Album0")
        fixture.run("playlist", "rename", "0", "Renamed")
        assert fixture.count_lines("playlist", "list") >= count


def write_stations(fixture: Fixture, count: int) -> None:
    entries = (f"#EXTINF:-1,Station {index}\nhttp://station.invalid/{index}\n" for index in range(count))
    (fixture.state_directory / "stations.m3u8").write_text("#EXTM3U\n" + "".join(entries))


def measure_stations(fixture: Fixture, count: int) -> None:
    write_stations(fixture, count)
    with fixture.measure():
        fixture.run("radio", "add", "Renamed", "http://station.invalid/0")
        assert fixture.count_lines("radio", "list") >= count


def measure_paired_devices(fixture: Fixture, count: int) -> None:
    with fixture.measure():
        control = Connection(fixture.directory / "control")
        for index in range(count):
            control.call(f"web token device{index} guest")
        fixture.run("web", "revoke", "device0")
        assert len(control.call("web list")["devices"]) == count - 1


def measure_backup_and_restore(fixture: Fixture, count: int) -> None:
    """`count` is the number of favourites. The other stores are in the proportions of `STORES`."""
    fixture.write_document("favourites", [fixture.make_playable(index) for index in range(count)])
    write_stickers(fixture, 12 * count)
    write_play_counts(fixture, 12 * count)
    write_cards(fixture, count)
    write_books(fixture, count)
    write_playlists(fixture, count // 10)
    write_stations(fixture, count)
    with fixture.measure():
        fixture.run("backup", fixture.directory / "box.tactus")
        fixture.run("restore", fixture.directory / "box.tactus", "--yes")


STORES: dict[str, tuple[Callable[[Fixture, int], None], int]] = {
    "favourites": (measure_favourites, 500),
    "history": (measure_history, 1000),
    "stickers": (measure_stickers, 6000),
    "play counts": (measure_play_counts, 6000),
    "cards": (measure_cards, 500),
    "alarms": (measure_alarms, 2),
    "books": (measure_books, 500),
    "playlists": (measure_playlists, 50),
    "stations": (measure_stations, 500),
    "paired devices": (measure_paired_devices, 10),
    "backup and restore": (measure_backup_and_restore, 500),
}


def write_music(directory: Path) -> None:
    for index in range(TRACK_COUNT):
        path = directory / get_track_name(index)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(flac([get_title(index), "Artist", path.parent.name, "1", "1990", "Folk"]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tactus", type=Path, help="the program to measure")
    parser.add_argument("stores", nargs="*", help=f"any of: {', '.join(STORES)}; the default is all")
    options = parser.parse_args()
    if unknown_names := set(options.stores) - set(STORES):
        parser.error(f"no such store: {', '.join(sorted(unknown_names))}")
    os.environ["TACTUS_MEMORY_MB"] = "512"

    with tempfile.TemporaryDirectory() as root_name:
        root = Path(root_name)
        write_music(root / "music")
        scanned = Fixture(options.tactus, root / "scanned", root / "music")
        measure_nothing(scanned, 0)

        def measure(scenario: Callable[[Fixture, int], None], count: int) -> Measurement:
            fixture = Fixture(options.tactus, Path(tempfile.mkdtemp(dir=root)), root / "music")
            for file in scanned.state_directory.glob("catalogue.sqlite*"):
                (fixture.state_directory / file.name).write_bytes(file.read_bytes())
            scenario(fixture, count)
            return fixture.measurement

        baseline = measure(measure_nothing, 0)
        print(f"With empty stores: {baseline.peak_mb:.0f} MB at its peak, {baseline.cpu_seconds:.2f} s of CPU time")
        print(f"{'Store':20}{'Size':>8}{'Peak MB':>9}{'CPU s':>8}{'Written KB':>12}")
        failures = []
        for name in options.stores or STORES:
            scenario, usual_count = STORES[name]
            cpu_seconds = []
            for count in (usual_count, 10 * usual_count):
                result = measure(scenario, count)
                cpu_seconds.append(result.cpu_seconds - baseline.cpu_seconds)
                print(f"{name:20}{count:8,}{result.peak_mb:9.0f}{result.cpu_seconds:8.2f}{result.written_kb:12,.0f}")
                if result.peak_mb > MAX_PEAK_MB or result.cpu_seconds > MAX_CPU_SECONDS:
                    failures.append(f"{name} at {count:,} exceeds {MAX_PEAK_MB} MB or {MAX_CPU_SECONDS} s")
            if cpu_seconds[1] > MAX_CPU_GROWTH * max(cpu_seconds[0], CPU_NOISE_SECONDS):
                failures.append(f"the CPU time of {name} grows more than {MAX_CPU_GROWTH} times")
    for failure in failures:
        print(failure, file=sys.stderr)
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
