"""Music for a guest's library."""

import shlex

from harness.checks import wait_until
from harness.guest import Guest
from harness.kiosk import Kiosk
from harness.sound import RATE, wav

TONE_PEAK = 8000


def put_tone(guest: Guest, path: str, seconds: int = 120) -> str:
    """A FLAC file of a square wave, titled as its name. It is small however long it is."""
    second = wav((level, level) for level in ([TONE_PEAK] * 120 + [-TONE_PEAK] * 120) * (RATE // 240))[-RATE * 4 :]
    source = guest.put(second, "/run/second.raw")
    guest.run(f"""
        file={shlex.quote(path)}
        mkdir -p "${{file%/*}}"
        for _ in $(seq {seconds}); do cat {source}; done >/run/tone.raw
        flac --silent -0 --endian=little --sign=signed --channels=2 --bps=16 --sample-rate={RATE} \\
            --no-preserve-modtime -T TITLE="$(basename "$file" .flac)" -o "$file" /run/tone.raw
        rm /run/tone.raw""")
    return path


def wait_for_tracks(kiosk: Kiosk, count: int) -> None:
    wait_for_scan(kiosk, range(count, count + 1))


def wait_for_scan(kiosk: Kiosk, counts: range) -> int:
    """Returns how many tracks it found."""

    def found() -> int | None:
        library = kiosk.status()["library"]
        return library["tracks"] if library["tracks"] in counts and not library["scanning"] else None

    return wait_until(found, f"the scan to end with a number of tracks in {counts}", timeout=600)


def hear(kiosk: Kiosk, command: str = "play") -> None:
    """Gives a command, after which sound must come out of the card."""
    recording = kiosk.guest.record()
    kiosk.command(command)
    recording.wait_for_sound()
