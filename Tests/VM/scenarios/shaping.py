"""DSD on a real ALSA driver, and what the stages of the sound cost on a Cortex-A53."""

import random
import struct
import subprocess
import tempfile
from pathlib import Path

from harness import Guest, Hardware, Kiosk, check, check_equal, scenario, wait_until
from harness.loopback import Loopback
from scenarios.speed import COUNTING_MACHINE, install

QUIET = "--display memory:320x240 --state-dir /tmp/state"
SILENCE = 0x69


def dff(left: bytes, right: bytes) -> bytes:
    def chunk(name: bytes, body: bytes) -> bytes:
        return name + struct.pack(">Q", len(body)) + body

    form = chunk(b"FS  ", struct.pack(">I", 2_822_400)) + chunk(b"CHNL", b"\0\2SLFTSRGT") + chunk(b"CMPR", b"DSD \0\0")
    sound = bytes(byte for pair in zip(left, right, strict=True) for byte in pair)
    return chunk(b"FRM8", b"DSD " + chunk(b"PROP", b"SND " + form) + chunk(b"DSD ", sound))


def unpack(data: bytes, way: str, side: int) -> bytes:
    """The DSD of one channel, from frames of two 32-bit words."""
    words = [data[start : start + 4] for start in range(4 * side, len(data) - 3, 8)]
    return b"".join(words if way == "native" else (word[2:0:-1] for word in words))


# Debian 13's loopback card takes DSD, and Debian 12's does not.
@scenario(Hardware(architecture="arm64"), slow=True, package=True)
def dsd_reaches_the_card_byte_for_byte(guest: Guest) -> None:
    sides = [random.Random(seed).randbytes(40_000) for seed in (1, 2)]
    guest.put(dff(*sides), "/tmp/a.dff")
    guest.run("systemctl stop tactus; modprobe snd-aloop; udevadm settle")
    for way, sample, rate in (("native", "DSD_U32_BE", 88_200), ("dop", "S32_LE", 176_400)):
        # The end that is opened first sets the format. The player would refuse a card that took nothing but DSD.
        early = Loopback(guest, sample, rate) if way == "dop" else None
        settings = f"--set audio.dsd={way} --set audio.bass=6 --set audio.buffer=1000ms --set volume.control=fixed"
        kiosk = Kiosk.start(guest, f"{QUIET} --audio Loopback --set audio.release_after=off {settings}")
        kiosk.command("repeat one")
        kiosk.command("play /tmp/a.dff")
        card = early or Loopback(guest, sample, rate)
        audio = kiosk.status()["audio"]
        check_equal((audio["dsd"], audio["format"], audio["bit_perfect"]), (way, sample, True), "the card's format")

        def has_arrived(card: Loopback = card, way: str = way) -> bool:
            data = card.data(600_000)
            return all(sides[side] * 2 in unpack(data, way, side) for side in (0, 1))

        def is_silent(card: Loopback = card, way: str = way) -> bool:
            data = card.data(200_000)
            markers = {bytes(pair) for pair in zip(data[3::16], data[11::16], strict=False)}
            return set(unpack(data, way, 0)) == {SILENCE} and (
                way == "native" or markers in ({b"\x05\xfa"}, {b"\xfa\x05"})
            )

        wait_until(has_arrived, f"the file twice over, as {way}")
        kiosk.command("pause")
        wait_until(is_silent, "DSD silence in the pause")
        state = guest.run("cat /proc/asound/Loopback/pcm0p/sub0/status")
        check("RUNNING" in state, f"the card to run on, but it is {state}")
        kiosk.stop()
        check("crashed" not in kiosk.log(), "no decoder to crash")
        card.close()


@scenario(COUNTING_MACHINE, slow=True, programs=False)
def the_stages_meet_their_instruction_counts(guest: Guest) -> None:
    """Each figure is what all our threads and processes take for a second that is heard, beyond plain playback."""
    seconds = 24
    with tempfile.TemporaryDirectory() as scratch:
        voice = f"aevalsrc=0.4*sin(2*PI*(120+20*sin(t))*t)+0.1*random(0)|0.4*sin(2*PI*130*t):s=44100:d={seconds}"
        subprocess.run(
            ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", voice, "-sample_fmt", "s16", f"{scratch}/1.flac"], check=True
        )
        guest.put(Path(scratch) / "1.flac", "/srv/music/Audiobooks/Tale/1.flac")
        install(guest, Path(scratch))
    kiosk = Kiosk.start(guest, f"{QUIET} --audio none --set volume.initial=100 --set display.blank_after=1s /srv/music")
    guest.run("mkdir /sys/fs/cgroup/counted; cat /run/kiosk.pid >/sys/fs/cgroup/counted/cgroup.procs")

    def cost(speed: float = 1) -> float:
        kiosk.command("play /srv/music/Audiobooks/Tale")
        guest.run(f"tactus pause; tactus speed {speed}; tactus seek 0; sleep 2")
        used = "sed -n 's/^usage_usec //p' /sys/fs/cgroup/counted/cpu.stat"
        guest.run("for pid in $(pidof tactus-media); do echo $pid >/sys/fs/cgroup/counted/cgroup.procs; done")
        counts = guest.run(f"{used}; tactus seek 0.001; tactus play; sleep {seconds / speed + 1}; {used}", timeout=900)
        kiosk.wait_for(state="stopped")
        before, after = map(int, counts.split())
        return (after - before) / 1000 / (seconds / speed)

    plain, faster = cost(), cost(1.5)
    kiosk.command("config set audio.eq '" + ", ".join(f"peak {32 << band} 3 1.4" for band in range(10)) + "'")
    bands = cost()
    print(f"  Millions a second: plain {plain:.1f}, ten bands +{bands - plain:.1f}, 1.5 times +{faster - plain:.1f}")
    check(bands - plain <= 25 and faster - plain <= 60, "ten bands to take at most 25, and the speed 60")
