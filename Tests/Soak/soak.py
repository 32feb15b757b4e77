"""Takes a kiosk through months of use, and weighs it before and after. Run it through Scripts/soak."""

import argparse
import itertools
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import phone
from albums import COUNT, FORMATS, PICTURES, Album
from changes import Changes
from connection import Refusal
from subject import TIMEOUT, Breach, Subject, started
from traffic import Traffic
from weights import Weights, check_growth, weigh

# Enough changes to load every decoder, start every thread and fill every cache.
WARM_UP = 1000


class Soak:
    def __init__(self, kiosk: Subject, seed: int) -> None:
        self.kiosk = kiosk
        self.changes = Changes(kiosk, random.Random(f"changes {seed}"))
        self.traffic = Traffic(kiosk, random.Random(f"traffic {seed}"))
        self.albums = map(Album, itertools.cycle(random.Random(seed).sample(range(COUNT), COUNT)))

    def run(self, count: int) -> None:
        self.kiosk.call("library", "scan")
        self.kiosk.wait_for_scans()
        print(f"{'MB, threads, descriptors':32}{'Kiosk':>18}{'Playback':>18}{'Covers':>18}")
        self.stretch("At the start", 0)
        first = self.stretch(f"After {WARM_UP} to warm up", WARM_UP)
        # A worker's leak dies with it, so the long stretch spares all but the scanners.
        # It has no phones either, since the playback worker is dismissed while one plays.
        spared = self.stretch(f"After {count} more", count, has_phones=False)
        if spared["play"].pid != first["play"].pid:
            raise Breach("the playback worker was replaced, though nothing killed it")
        check_growth(first, spared)
        check_growth(first, self.stretch(f"After {count // 5} with kills", count // 5, kills_any_worker=True))
        self.check_for_quiet_crashes()
        self.kiosk.process.terminate()
        if self.kiosk.process.wait(TIMEOUT) != 0:
            raise Breach("the kiosk did not end cleanly")

    def stretch(self, name: str, count: int, kills_any_worker: bool = False, has_phones: bool = True) -> Weights:
        for album in itertools.islice(self.albums, count):
            self.traffic.stir(kills_any_worker, has_phones)
            self.changes.change_to(album)
            if sys.stderr.isatty():
                print(self.changes.counts.total(), end="\r", file=sys.stderr)
        self.come_to_rest()
        weights = weigh(self.kiosk)
        cells = (f"{each.megabytes:10.1f}{each.threads:4}{each.descriptors.total():4}" for each in weights.values())
        print(f"{name:32}" + "".join(cells), flush=True)
        return weights

    def come_to_rest(self) -> None:
        """Every weighing finds the same track playing, in workers that have met every format, however new they are."""
        phone.switch(self.kiosk, is_on=False)
        self.traffic.serve_crowd()
        self.traffic.rescan()
        time.sleep(2)  # For the scan that follows a change of files by itself.
        self.kiosk.wait_for_scans()
        self.kiosk.return_to_now_playing()
        for album in map(Album, reversed(range(len(FORMATS) * len(PICTURES)))):
            self.changes.by_socket(album)
            self.changes.expect(album)

    def check_for_quiet_crashes(self) -> None:
        """Tactus carries on without a worker that crashes, so only its records tell."""
        if problems := self.kiosk.call("library", "status")["problems"]:
            raise Breach(f"the scanner could not read {problems} files")
        for line in (self.kiosk.folder / "log").read_text(errors="replace").splitlines():
            if any(sign in line for sign in ("Fatal error", "Program crashed", "stalled", "invalid message")):
                raise Breach(f"the log says: {line}")

    def print_counts(self) -> None:
        ways = ", ".join(f"{count} {way.replace('_', ' ')}" for way, count in self.changes.counts.most_common())
        print(f"Changes heard and seen: {self.changes.counts.total()} ({ways})")
        print("Traffic: " + ", ".join(f"{count} {kind}" for kind, count in self.traffic.counts.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("albums", type=Path, help="the folder that albums.py filled")
    parser.add_argument("--tactus", type=Path, required=True, help="the program to test")
    parser.add_argument("--count", type=int, default=10_000, help="the changes in the long stretch")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    phone.lay_out_services()
    folder, start = Path(tempfile.mkdtemp(prefix="tactus-soak-")), time.monotonic()
    with started(options.tactus.resolve(), options.albums.resolve() / "music", folder) as kiosk:
        soak = Soak(kiosk, options.seed)
        try:
            soak.run(options.count)
        except (Breach, Refusal, OSError, subprocess.TimeoutExpired) as failure:
            time.sleep(1)  # A kiosk that is crashing has then gone.
            ending = "" if kiosk.process.poll() is None else f" The kiosk ended with {kiosk.process.returncode}."
            sys.exit(f"Failed with seed {options.seed}: {failure}.{ending} Its log and state are in {folder}")
        finally:
            soak.print_counts()
    shutil.rmtree(folder)
    print(f"Passed with seed {options.seed} in {time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    main()
