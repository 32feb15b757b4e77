"""The slow frames of each scene, in arm64 instructions. `Scripts/bench --instructions` runs this."""

import json
import subprocess
import tempfile
from pathlib import Path

from harness import Guest, Hardware, check_equal, scenario
from harness.builds import SCRIPTS
from harness.guest import CHECKOUT

COUNTING_MACHINE = Hardware(devices=(), sound_card=False, architecture="arm64", processors=1, counts_instructions=True)
# The most that the 99th percentile may take on the UI thread, in millions of instructions.
MOVING = ("scroll", "fling", "transition", "track_change", "hud_first", "vu", "spectrum", "vu_idle", "spectrum_idle")
WIDGETS = ("widgets", "choices", "panels")
TARGETS = {
    "800x480": dict.fromkeys(MOVING, 4.0) | dict.fromkeys(WIDGETS, 2.5) | {"hud": 2.5, "scrub": 0.5, "full": 0.95},
    "1920x1080": dict.fromkeys(MOVING, 12.0) | dict.fromkeys(WIDGETS, 8.0) | {"hud": 8.0, "scrub": 0.9, "full": 4.3},
}
COLUMNS = {
    "median_ms": "Median",
    "p99_ms": "99%",
    "worst_ms": "Worst",
    "all_threads_ms": "All threads",
    "not_ready": "Not ready, %",
}


def install(guest: Guest, scratch: Path) -> None:
    subprocess.run(SCRIPTS / "cross-build", check=True)
    for name in ("tactus", "tactus-media"):
        guest.put(CHECKOUT / ".build-arm64/release" / name, f"/usr/local/bin/{name}")
    guest.run("chmod +x /usr/local/bin/*")
    # JPEG files with the size and the grain of a shop's covers.
    source = "mandelbrot=size=600x600:rate=1:end_pts=16,noise=alls=12:allf=t"
    jpeg = ["-frames:v", "8", "-pix_fmt", "yuvj420p", "-q:v", "4", f"{scratch}/%d.jpg"]
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, *jpeg], check=True)
    guest.put(scratch, "/srv/covers")


@scenario(COUNTING_MACHINE, slow=True, programs=False)
def slow_frames_meet_their_targets(guest: Guest) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        install(guest, Path(scratch))
    report = json.loads(guest.run("fc-cache; tactus bench --covers /srv/covers --json", timeout=3600))

    print(f"{'Millions of instructions':28}" + "".join(f"{title:>14}" for title in [*COLUMNS.values(), "Target, 99%"]))
    misses = []
    for panel, scenes in report["p99_ms"].items():
        for scene, cost in scenes.items():
            target = TARGETS.get(panel, {}).get(scene)
            figures = "".join(f"{report[key][panel][scene]:14.2f}" for key in COLUMNS)
            print(f"{panel + ' ' + scene:28}{figures}{target or '':>14}")
            if target and cost > target:
                misses.append(f"{panel} {scene}")
    misses += [f"{panel} rows not ready" for panel in TARGETS if report["not_ready"][panel]["scroll"] >= 1]
    check_equal(misses, [], "the targets that were missed")
