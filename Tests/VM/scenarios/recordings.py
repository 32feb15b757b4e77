"""Recordings of real touchscreens, made by others, replayed through uinput and libinput."""

import json
import math
from pathlib import Path
from typing import Any

from harness import Guest, Kiosk, check, check_equal, corpus, scenario, wait_until
from harness.background import Job, TouchWatch
from harness.devices import ABS_MT_POSITION_X, ABS_MT_POSITION_Y, ABS_MT_SLOT, ABS_MT_TRACKING_ID, ABS_X, ABS_Y
from harness.scanout import STILL

BTN_LEFT, SYN_MT_REPORT = 0x110, 2
Place = tuple[float, float]


def landings(file: Path, protocol: str) -> list[Place]:
    """Where contacts begin, in raw units. Without slots, only the first of each gesture can be told."""
    x, y = (ABS_MT_POSITION_X, ABS_MT_POSITION_Y) if protocol.startswith("multi") else (ABS_X, ABS_Y)
    values: dict[tuple[int, int], int] = {}
    places: list[Place] = []
    landed: list[int] = []
    slot = 0
    for words in (line.split() for line in file.read_text().splitlines() if line.startswith("E:")):
        kind, code, value = int(words[2], 16), int(words[3], 16), int(words[4])
        if kind == 3:
            slot = value if code == ABS_MT_SLOT else slot
            values[slot, code] = value
        if (kind, code) in ((3, ABS_MT_TRACKING_ID), (1, BTN_LEFT)) and value >= (kind == 1):
            landed.append(slot)
        elif (kind, code) == (0, SYN_MT_REPORT):
            return [(values[0, x], values[0, y])]
        elif kind == 0:
            places += [(values[each, x], values[each, y]) for each in landed]
            landed = []
    return places


def in_pixels(place: Place, axes: Any) -> Place:
    def scaled(value: float, axis: str, pixels: int) -> float:
        span = axes.get(f"ABS_MT_POSITION_{axis}", axes[f"ABS_{axis}"])
        return float((value - span["min"]) / (span["max"] - span["min"] + 1) * pixels)

    return scaled(place[0], "X", 800), scaled(place[1], "Y", 480)


def replay(kiosk: Kiosk, file: Path, facts: Any) -> None:
    guest = kiosk.guest
    job = TouchWatch(guest)
    # An emulated processor cannot keep up with a whole hand, and the kernel drops what is not read in time.
    speed = 0.2 if facts["max_simultaneous_contacts"] > 2 else 1
    outcome = guest.attempt(f"tactus touch replay --speed {speed} {guest.put(file, '/tmp/recording.evemu')}", 300)
    if "BTN_TOOL_PEN" in facts["keys"]:
        # It claims to be a pen tablet, yet states no size.
        check(outcome.status == 1 and "resolution" in outcome.errors, f"{file.name} to be rejected: {outcome.errors}")
        lines = [line for line in kiosk.log().splitlines() if facts["device_name"] in line and "not used" in line]
        check(lines and "resolution" in lines[-1], "the log to say why")
    else:
        check_equal(outcome.status, 0, f"the status of replaying {file.name} ({outcome.errors})")
        wait_until(lambda: len(job.steps("up")) == len(job.steps("down")), f"every contact of {file.name} to lift")
        arrived = [step["pixels"] for step in job.steps("down")]
        check_equal(len(arrived), facts["contacts"], f"the number of contacts in {file.name}")
        for place in (in_pixels(raw, facts["axes"]) for raw in landings(file, facts["protocol"])):
            check(any(math.dist(place, pixel) < 1.5 for pixel in arrived), f"{file.name} to touch {place}: {arrived}")
    job.stop()


@scenario(slow=True)
def contacts_arrive_where_they_were_made(guest: Guest) -> None:
    facts = json.loads(corpus("expected.json").read_text())["files"]
    files = sorted(corpus("touch").iterdir())
    check(files, "some recordings")
    kiosk = Kiosk.start(guest, STILL)
    # The touch test keeps stray taps from the player, and counts what the views are told.
    Job(guest, "tactus test touch --seconds 3600")
    wait_until(lambda: "test.touch" in kiosk.views(), "the touch test")
    for file in files:
        replay(kiosk, file, facts[f"touch/{file.name}"])
        check((kiosk.view("test.touch").text or "").startswith("0 down"), f"no finger to be stuck after {file.name}")
    guest.screen("trails")
