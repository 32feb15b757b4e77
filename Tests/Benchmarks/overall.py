"""Measures frames, and weight beside Debian's mpd, against the targets. Run it through Scripts/bench."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

from connection import Connection
from generated_library import TRACKS_IN_PART, write_part
from library import Figures, measure_mpd, measure_tactus, mpd_command, update
from processes import family, pss, running, tactus_command, threads

FRAME_TARGETS = {
    "800x480": {"full": 4.0, "scrub": 0.8, "fade": 4.0, "hud": 4.5, "scroll": 3.5},
    "1920x1080": {"full": 3.5, "scrub": 0.4, "fade": 2.5, "hud": 2.5, "scroll": 2.4},
}
# By key: the name of the figure, and the most that ours may be of mpd's.
MPD_TARGETS = {
    "scan": ("First scan", 0.7),
    "rescan": ("Rescan", 1.0),
    "start": ("Start", 0.5),
    "search": ("Search by MPD client", 0.5),
}
WEIGHT_TARGETS = {"memory": ("Memory, MB", 0.8), "cpu": ("CPU, %", 1.5)}
# By name: the file's extension, and FFmpeg's encoder.
FORMATS = {
    "FLAC": ("flac", "flac"),
    "MP3": ("mp3", "libmp3lame"),
    "Vorbis": ("ogg", "libvorbis"),
    "Opus": ("opus", "libopus"),
    "AAC": ("m4a", "aac"),
}
# Long enough for the controls to hide and the cover worker to exit.
SETTLING_SECONDS = 15
PLAYING_SECONDS = 15


def cpu_seconds(pid: int) -> float:
    """From the scheduler's nanoseconds, since clock ticks are too coarse for a fraction of a percent."""
    times = [(thread / "schedstat").read_text().split()[0] for each in family(pid) for thread in threads(each)]
    return sum(map(int, times)) / 1e9


def weigh(pid: int) -> Figures:
    time.sleep(SETTLING_SECONDS)
    before = cpu_seconds(pid)
    time.sleep(PLAYING_SECONDS)
    cpu = 100 * (cpu_seconds(pid) - before) / PLAYING_SECONDS
    return {"CPU, %": cpu, "Memory, MB": sum(pss(each) for each in family(pid))}


def weigh_tactus(tactus: Path, music: Path, folder: Path, song: Path) -> Figures:
    with running([*tactus_command(tactus, music, folder), song]) as kiosk:
        control = Connection(folder / "control")
        figures = weigh(kiosk.pid)
        assert control.call("status")["state"] == "playing"
    return figures


def weigh_mpd(folder: Path, song: Path) -> Figures:
    with running(mpd_command(folder)) as mpd:
        server = Connection(folder / "mpd")
        update(server)
        server.ask(f'add "file://{song}"')
        server.ask("play")
        figures = weigh(mpd.pid)
        assert b"state: play\n" in server.ask("status")
    return figures


def convert(song: Path, extension: str, encoder: str) -> Path:
    """The same music in each format, with its cover beside it."""
    copy = song.with_name(f"converted.{extension}")
    subprocess.check_call(["ffmpeg", "-v", "error", "-i", str(song), "-map", "0:a", "-c:a", encoder, str(copy)])
    return copy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tactus", type=Path, help="the program to measure")
    parser.add_argument("music", type=Path, help="where to keep the generated library")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()

    report = json.loads(subprocess.check_output([options.tactus, "bench", "--json"]))
    music = options.music.resolve() / "0"
    write_part(music, seed=0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.check_call([options.tactus.with_name("tactus-media"), "demo", folder / "demo"])
        song = min((folder / "demo").glob("*.flac"))
        ours = measure_tactus(options.tactus, music, TRACKS_IN_PART, folder)
        theirs = measure_mpd(music, TRACKS_IN_PART, folder)
        targets = dict(MPD_TARGETS.values())
        for kind, recipe in FORMATS.items():
            copy = convert(song, *recipe)
            weights = weigh_tactus(options.tactus, music, folder, copy), weigh_mpd(folder, copy)
            for row, target in WEIGHT_TARGETS.values():
                name = f"{row}, {kind}"
                ours[name], theirs[name], targets[name] = weights[0][row], weights[1][row], target
    ratios = {row: round(ours[row] / theirs[row], 2) for row in targets}
    by_format = {kind: {key: ratios[f"{row}, {kind}"] for key, (row, _) in WEIGHT_TARGETS.items()} for kind in FORMATS}
    report["vs_mpd_by_format"] = by_format
    report["vs_mpd"] = {key: ratios[row] for key, (row, _) in MPD_TARGETS.items()}
    report["vs_mpd"] |= {key: max(each[key] for each in by_format.values()) for key in WEIGHT_TARGETS}

    if options.json:
        print(json.dumps(report))
        return
    print(f"{'Frames, in copies':28}{'Median':>9}{'99%':>9}{'Worst':>9}{'Target':>9}")
    for panel, scenes in report["frames"].items():
        for scene in scenes:
            costs = "".join(f"{report[rank][panel][scene]:9.2f}" for rank in ("frames", "p99", "worst"))
            print(f"{panel + ' ' + scene:28}{costs}{FRAME_TARGETS.get(panel, {}).get(scene, ''):>9}")
    print(f"\n{'In ms, unless named':28}{'Tactus':>9}{'MPD':>9}{'Ratio':>9}{'Target':>9}")
    for row, target in targets.items():
        print(f"{row:28}{ours[row]:9.2f}{theirs[row]:9.2f}{ratios[row]:9.2f}{target:9}")


if __name__ == "__main__":
    main()
