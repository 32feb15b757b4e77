"""Counts underruns under load, and times seeks. Run it through Scripts/bench-sound."""

import argparse
import contextlib
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from connection import Connection
from processes import running

TRACK_SECONDS = 100


def drag_volume(control: Connection, seconds: float) -> int:
    """Returns how many different volumes the finger reached."""
    frames = {view["id"]: view["frame"] for view in control.call("ui")["views"]}
    x, y, width, height = frames["volume.thumb"]
    x, y, reach = x + width / 2, y + height / 2, frames["volume"][2] / 4
    control.call(f"touch down {x} {y} 0")
    volumes = set()
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        control.call(f"touch move {x + reach * math.sin(2 * time.monotonic())} {y} 0")
        volumes.add(control.call("status")["volume"])
        time.sleep(1 / 60)
    control.call(f"touch up {x} {y} 0")
    return len(volumes)


def seek_delay(control: Connection, target: float) -> float:
    """Seconds from asking until the first sample from the new place leaves the card."""
    asked = time.monotonic()
    control.call(f"seek {target}")
    delays: list[float] = []
    while len(delays) < 40:
        heard = control.call("status")["position"] - target
        if heard > 0.001:
            delays.append(time.monotonic() - asked - heard)
        time.sleep(0.003)
    return min(delays)


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--audio", default="none")
    parser.add_argument("--busy", type=int, default=os.cpu_count())
    parser.add_argument("--binaries", type=Path)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as processes:
        folder = Path(name)
        tracks = [folder / "noise.flac", folder / "noise.mp3"]
        noise = f"anoisesrc=duration={TRACK_SECONDS}:color=pink:sample_rate=44100:amplitude=0.2"
        for track in tracks:
            subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", noise, "-ac", "2", track], check=True)
        places: list[str | Path] = ["--state-dir", folder / "state", "--socket", folder / "control"]
        devices = ["--display", "memory:800x480", "--audio", options.audio, "--set", "ui.auto_hide=off"]
        processes.enter_context(running([options.binaries / "tactus", "run", *places, *devices]))
        control = Connection(folder / "control")
        control.call("repeat all")
        control.call(f"play {tracks[0]} {tracks[1]}")
        for _ in range(options.busy):
            processes.enter_context(running(["sh", "-c", "while :; do :; done"]))

        volumes = drag_volume(control, options.minutes * 60)
        status = control.call("status")
        underruns = status["audio"]["underruns"]
        print(f"{underruns} underruns in {options.minutes:g} minutes, over {volumes} different volumes", end=", ")
        print(f"at a load average of {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")
        for track in tracks:
            control.call(f"play {track}")
            delays = [1000 * seek_delay(control, random.randrange(1, TRACK_SECONDS - 10)) for _ in range(30)]
            print(f"seek in {track.suffix}: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms")
        return 0 if underruns == 0 and volumes > 10 and status["state"] == "playing" else 1


if __name__ == "__main__":
    sys.exit(main())
