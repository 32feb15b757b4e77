"""Measures a scan and the screen's search on tags like Picard's. Run it through Scripts/bench-library."""

import argparse
import os
import tempfile
import time
from pathlib import Path

from connection import Connection
from generated_library import TRACKS_IN_PART, write_part
from library import Figures, mpd_command, wait_for_update, warm_cache, write_mpd_configuration
from processes import family, running, tactus_command

QUERIES = ["bace", "hakima", "sota", "nerit"]
# A second tap on one key within 0.4 s would be ignored as a double tap.
IDLE_INTERVAL_SECONDS = 0.5


def get_cpu_seconds(pid: int) -> float:
    """The CPU time of all threads of `pid` and its children, including those that have exited."""
    stat_fields = [Path(f"/proc/{member}/stat").read_text().rpartition(")")[2].split() for member in family(pid)]
    return sum(int(ticks) for fields in stat_fields for ticks in fields[11:15]) / os.sysconf("SC_CLK_TCK")


def wait_until_idle(pid: int) -> float:
    """Returns the CPU time of `pid` once it has stopped growing."""
    while True:
        previous = get_cpu_seconds(pid)
        time.sleep(IDLE_INTERVAL_SECONDS)
        if (current := get_cpu_seconds(pid)) == previous:
            return current


def measure_keystroke(control: Connection, pid: int) -> float:
    """The mean CPU time, in milliseconds, of a key on the search page, until its results are drawn."""
    for view_id in ("library", "search"):
        control.call(f"touch view {view_id}")
        wait_until_idle(pid)
    total_seconds = 0.0
    for query in QUERIES:
        start = wait_until_idle(pid)
        for letter in query:
            control.call(f"touch view key.{letter}")
            end = wait_until_idle(pid)
        total_seconds += end - start
        assert any(view["id"] == "item.0" and view["text"] for view in control.call("ui")["views"]), query
        control.call("touch view field.clear")
    return total_seconds * 1000 / sum(map(len, QUERIES))


def measure_tactus(tactus: Path, music: Path, directory: Path) -> Figures:
    (directory / "tactus.conf").write_text("[ui]\nauto_hide = off\n")
    warm_cache(music)
    start = time.perf_counter()
    with running(tactus_command(tactus, music, directory)) as kiosk:
        control = Connection(directory / "control")
        status = control.call("library scan wait")
        figures = {"First scan, wall time": (time.perf_counter() - start) * 1000}
        assert status["tracks"] == TRACKS_IN_PART, status
        figures["First scan, CPU time"] = wait_until_idle(kiosk.pid) * 1000
        figures["A key of search, CPU time"] = measure_keystroke(control, kiosk.pid)
    return figures


def measure_mpd(music: Path, directory: Path) -> Figures:
    write_mpd_configuration(music, directory)
    warm_cache(music)
    start = time.perf_counter()
    with running(mpd_command(directory)) as mpd:
        server = Connection(directory / "mpd")
        wait_for_update(server)
        figures = {"First scan, wall time": (time.perf_counter() - start) * 1000}
        assert f"songs: {TRACKS_IN_PART}\n".encode() in server.ask("stats")
        figures["First scan, CPU time"] = wait_until_idle(mpd.pid) * 1000
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tactus", type=Path, help="the program to measure")
    parser.add_argument("music", type=Path, help="where to keep the generated library")
    options = parser.parse_args()

    music = options.music.resolve()
    write_part(music, seed=0, has_rich_tags=True)
    os.sync()
    with tempfile.TemporaryDirectory() as directory:
        tactus_figures = measure_tactus(options.tactus, music, Path(directory))
        mpd_figures = measure_mpd(music, Path(directory))
    print(f"{'Rich tags, in milliseconds':30}{'Tactus':>10}{'MPD':>10}{'Ratio':>10}")
    for name, value in tactus_figures.items():
        comparison = f"{mpd_figures[name]:10.0f}{value / mpd_figures[name]:10.2f}" if name in mpd_figures else ""
        print(f"{name:30}{value:10.0f}{comparison}")


if __name__ == "__main__":
    main()
