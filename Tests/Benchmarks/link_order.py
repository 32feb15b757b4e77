"""Lists the functions that run while the box starts and plays. Run it through Scripts/update-link-order."""

import argparse
import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

from connection import Connection
from overall import FORMATS, SETTLING_SECONDS, convert
from processes import family, tactus_command

PROGRAMS = ("tactus", "tactus-media")
CALLGRIND = ["valgrind", "-q", "--tool=callgrind", "--trace-children=yes", "--demangle=no", "--compress-strings=no"]
# Callgrind marks a recursive call with an apostrophe and its depth.
FUNCTION = re.compile(r"^c?fn=([^'\n]+)", re.MULTILINE)


def listen(control: Connection, songs: list[Path]) -> None:
    for song in songs:
        control.call(f"play {quote(str(song))}")
        time.sleep(SETTLING_SECONDS)
        status = control.call("status")
        assert status["state"] == "playing" and status["position"] > 0, status
    for command in ("touch view artwork", "volume 40", "pause", "play", "seek 5"):
        control.call(command)
        time.sleep(1)
    time.sleep(SETTLING_SECONDS)
    control.call("pause")


def profile(folder: Path, songs: list[Path]) -> None:
    command = [*CALLGRIND, *tactus_command(folder / "tactus", songs[0].parent, folder)]
    with subprocess.Popen(command, cwd=folder) as kiosk:
        try:
            listen(Connection(folder / "control"), songs)
            # The kiosk's end would kill the workers before they had written their profiles. It logs this as a crash.
            for worker in family(kiosk.pid)[1:]:
                os.kill(worker, signal.SIGTERM)
            time.sleep(3)
        finally:
            kiosk.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", type=Path, help="the folder of the release programs")
    parser.add_argument("order", type=Path, help="the list to write")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in PROGRAMS:  # Debian 12's valgrind cannot read Swift's debugging data.
            subprocess.check_call(["objcopy", "--strip-debug", options.binaries / name, folder / name])
        subprocess.check_call([folder / "tactus-media", "demo", folder / "demo"])
        song = min((folder / "demo").glob("*.flac"))
        songs = [convert(song, *recipe) for recipe in FORMATS.values()]
        (folder / "tactus.conf").touch()
        # The second start is the usual one, with a catalogue and a queue to read.
        profile(folder, songs[:1])
        profile(folder, songs)
        ran = {name for path in folder.glob("callgrind.out.*") for name in FUNCTION.findall(path.read_text())}
        ours = subprocess.check_output(["nm", "--defined-only", "--just-symbols", *PROGRAMS], cwd=folder, text=True)
    names = sorted(ran.intersection(ours.split()))
    options.order.write_text("\n".join(["# Written by Scripts/update-link-order.", *names, ""]))


if __name__ == "__main__":
    main()
