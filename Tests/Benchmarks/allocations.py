"""Counts the audio thread's allocations while every stage is used. Run it through Scripts/bench-sound --allocations."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from connection import Connection
from processes import running

STEPS = (
    "config set audio.eq loudness",
    "config set audio.bass 6",
    "config set audio.balance 30",
    "config set audio.mono on",
    "config set ui.meters spectrum",
    "config set audio.crossfade 2s",
    "volume 40",
    "seek 7",
    "pause",
    "play",
    "next",
    "mute",
    "mute",
    "config set audio.eq off",
    "config set ui.speech on",
    "pause",
    "volume 30",
    "config set ui.speech off",
)


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--binaries", type=Path)
    parser.add_argument("--allocations", action="store_true")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        counter, tally = folder / "counter.so", folder / "tally"
        subprocess.run(
            ["cc", "-shared", "-fPIC", "-o", counter, Path(__file__).with_name("count_allocations.c")], check=True
        )
        tally.touch()
        tracks = [folder / f"{rate}.flac" for rate in (44100, 96000)]
        for track in tracks:
            noise = f"anoisesrc=duration=10:sample_rate={track.stem}"
            subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", noise, "-ac", "2", track], check=True)
        counted: list[str | Path] = [
            "env",
            f"LD_PRELOAD={counter}",
            f"ALLOCATIONS={tally}",
            options.binaries / "tactus",
        ]
        places: list[str | Path] = ["--state-dir", folder / "state", "--socket", folder / "control"]
        with running([*counted, "run", *places, "--display", "memory:800x480", "--audio", "none"]):
            control = Connection(folder / "control")
            control.call("repeat all")
            control.call(f"play {tracks[0]} {tracks[1]}")
            time.sleep(1)
            opening = tally.stat().st_size
            for step in STEPS:
                control.call(step)
                time.sleep(1.5)
            later = tally.stat().st_size - opening
    print(
        f"Allocations on the audio thread: {opening} to open the output, and {later} in {len(STEPS)} changes after that"
    )
    # With none at all, the counter would not be working.
    return 0 if opening > 0 and later == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
