"""Measures the library at 20,000 and 200,000 tracks, beside Debian's mpd. Run it through Scripts/bench-library."""

import argparse
import json
import os
import shutil
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from connection import Connection
from generated_library import TRACKS_IN_PART, write_part
from processes import pss, running, tactus_command

Figures = dict[str, float]
WORDS = ["bacéne", "fogujo", "hakima", "nerita", "sotave"]
FAVOURITES = 500
BOOKS_BEGUN = 200
# The kiosk returns freed memory a few seconds after a burst of work.
SECONDS_UNTIL_TRIMMED = 6


def milliseconds(action: Callable[[], object], times: int = 1) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return (time.perf_counter() - start) * 1000

    return statistics.median(once() for _ in range(times))


def until(condition: Callable[[], bool]) -> None:
    while not condition():
        time.sleep(0.002)


def search_time(search: Callable[[str], object]) -> float:
    return milliseconds(lambda: [search(word) for word in WORDS], times=5) / len(WORDS)


def wait_for_update(server: Connection) -> None:
    while any(line.startswith(b"updating_db") for line in server.ask("status")):
        server.ask("idle update")


def update(server: Connection) -> None:
    server.ask("update")
    wait_for_update(server)


def slowest_answer(control: Connection, during: Callable[[], object]) -> float:
    """The socket is served by the loop that draws, so this is the longest that a frame could have waited."""
    work = threading.Thread(target=during)
    work.start()
    slowest = 0.0
    while work.is_alive():
        slowest = max(slowest, milliseconds(lambda: control.call("version")))
        time.sleep(0.005)
    return slowest


def warm_cache(music: Path) -> None:
    """Or else whichever player scans first would read the disk for the other."""
    for folder, _, names in os.walk(music):
        for name in names:
            Path(folder, name).read_bytes()


def mpd_command(folder: Path) -> list[str | Path]:
    return ["mpd", "--no-daemon", folder / "mpd.conf"]


def measure_tactus(tactus: Path, music: Path, tracks: int, folder: Path) -> Figures:
    (folder / "tactus.conf").write_text(f"[mpd]\nlisten = {folder}/tactus-mpd\n")
    command = tactus_command(tactus, music, folder)
    figures: Figures = {}

    warm_cache(music)
    start = time.perf_counter()
    with running(command):
        status = Connection(folder / "control").call("library scan wait")
        figures["First scan"] = (time.perf_counter() - start) * 1000
        assert status["tracks"] == tracks, status

    start = time.perf_counter()
    with running(command) as kiosk:
        control = Connection(folder / "control")
        control.call("status")
        figures["Start"] = (time.perf_counter() - start) * 1000
        until(lambda: not control.call("library status")["scanning"])
        server = Connection(folder / "tactus-mpd")
        figures["Rescan"] = milliseconds(lambda: update(server), times=3)
        figures["Last page of albums"] = milliseconds(lambda: control.call(f"library albums {tracks // 10 - 20}"), 9)
        figures["Last page of artists"] = milliseconds(lambda: control.call(f"library artists {tracks // 40 - 20}"), 9)
        figures["library search"] = search_time(lambda word: control.call(f"library search 0 200 {word}"))
        figures["Kiosk memory, MB"] = pss(kiosk.pid)
        figures["Search by MPD client"] = search_time(lambda word: server.ask(f"search any {word}"))
        figures["list album"] = milliseconds(lambda: server.ask("list album group albumartist"))
        figures["list album, again"] = milliseconds(lambda: server.ask("list album group albumartist"), 15)
        figures["Longest stall in listallinfo"] = slowest_answer(control, lambda: server.ask("listallinfo"))
    return figures


def measure_pages(tactus: Path, music: Path, books: Path, folder: Path) -> Figures:
    """With 2,000 books beside the music. A page from the control socket has 250 rows, which is five of the screen's."""
    with running(tactus_command(tactus, music, folder)) as kiosk:
        control = Connection(folder / "control")
        control.call("queue clear")
        control.call(f"config set library.roots {quote(str(books))}")
        control.call("library scan wait")
        for number, path in enumerate(islice(music.rglob("01 *.flac"), FAVOURITES)):
            control.call(f"favourite add {quote(str(path.parent if number % 2 else path))}")
        for path in islice(books.glob("*/*"), BOOKS_BEGUN):
            control.call(f"play {quote(str(path))}")
        control.call("library random")
        until(lambda: bool(control.call("library history 0")))
        control.call("stop")
        pages = [f"library {page}" for page in ["genres", "years", "recent", "unheard", "history"]]
        figures = {page: milliseconds(partial(control.call, f"{page} 0"), 9) for page in [*pages, "favourite list"]}
        figures["library books, 48 rows"] = milliseconds(lambda: control.call("library books 0 48"), 9)
        time.sleep(SECONDS_UNTIL_TRIMMED)
        figures["After those: memory, MB"] = pss(kiosk.pid)
        figures["library shuffle"] = milliseconds(lambda: control.call("library shuffle"))
    return figures


def measure_queue(tactus: Path, music: Path, folder: Path) -> Figures:
    """With the whole library in the queue. The folder is one that `measure_tactus` has filled."""
    saved = folder / "state" / "queue"
    with running(tactus_command(tactus, music, folder)) as kiosk:
        control = Connection(folder / "control")
        until(lambda: not control.call("library status")["scanning"])
        Connection(folder / "tactus-mpd").ask('add ""')
        until(saved.exists)
        time.sleep(SECONDS_UNTIL_TRIMMED)
        figures = {"Whole queue: memory, MB": pss(kiosk.pid)}
        old, start = saved.stat().st_ino, time.perf_counter()
        figures["Whole queue: shuffle"] = milliseconds(lambda: control.call("shuffle on"))
        until(lambda: saved.stat().st_ino != old)
        figures["Whole queue: until saved"] = (time.perf_counter() - start) * 1000
    return figures


def write_mpd_configuration(music: Path, directory: Path) -> None:
    (directory / "mpd.conf").write_text(
        f'music_directory "{music}"\ndb_file "{directory}/mpd.db"\nbind_to_address "{directory}/mpd"\n'
        'zeroconf_enabled "no"\naudio_output {\ntype "null"\nname "null"\n}\n'
    )


def measure_mpd(music: Path, tracks: int, folder: Path) -> Figures:
    write_mpd_configuration(music, folder)
    command = mpd_command(folder)
    figures: Figures = {}

    warm_cache(music)
    start = time.perf_counter()
    with running(command):
        server = Connection(folder / "mpd")
        wait_for_update(server)
        figures["First scan"] = (time.perf_counter() - start) * 1000
        assert f"songs: {tracks}\n".encode() in server.ask("stats")

    start = time.perf_counter()
    with running(command):
        server = Connection(folder / "mpd")
        server.ask("status")
        figures["Start"] = (time.perf_counter() - start) * 1000
        figures["Rescan"] = milliseconds(lambda: update(server), times=3)
        figures["Search by MPD client"] = search_time(lambda word: server.ask(f"search any {word}"))
        figures["list album"] = milliseconds(lambda: server.ask("list album group albumartist"))
        figures["list album, again"] = milliseconds(lambda: server.ask("list album group albumartist"), 15)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tactus", type=Path, help="the program to measure")
    parser.add_argument("music", type=Path, help="where to keep the generated library, which takes 900 MB")
    parser.add_argument("--small", action="store_true", help="leave out the 200,000 tracks")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()

    parts = 1 if options.small else 10
    for part in range(parts):
        write_part(options.music / str(part), seed=part)
    books = options.music.resolve().with_name(options.music.name + "-books") / "Audiobooks"
    write_part(books, seed=10)
    os.sync()
    results: dict[str, Figures] = {}
    for music, tracks in [(options.music / "0", TRACKS_IN_PART), (options.music, 10 * TRACKS_IN_PART)][:parts]:
        with tempfile.TemporaryDirectory() as folder:
            ours = measure_tactus(options.tactus, music.resolve(), tracks, Path(folder))
            ours |= measure_queue(options.tactus, music.resolve(), Path(folder))
            results[f"Tactus {tracks}"] = ours | measure_pages(options.tactus, music.resolve(), books, Path(folder))
            if shutil.which("mpd") and tracks == TRACKS_IN_PART:
                results[f"MPD {tracks}"] = measure_mpd(music.resolve(), tracks, Path(folder))

    if options.json:
        print(json.dumps(results))
        return
    print(f"{'In milliseconds':30}" + "".join(f"{name:>15}" for name in results))
    for row in next(iter(results.values())):
        print(f"{row:30}" + "".join(f"{each[row]:15.1f}" if row in each else " " * 15 for each in results.values()))


if __name__ == "__main__":
    main()
