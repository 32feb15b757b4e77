"""The playback engine on real ALSA drivers, against what QEMU hears."""

import random
import re

from harness import RATE, Guest, Kiosk, check, check_equal, counting_wav, scenario, wait_until, wav
from harness.sound import Frame

# Emulation stalls for far longer than any board does, and the screen is not under test here.
STEADY = "--display memory:320x240 --state-dir /tmp/state --set audio.buffer=1000ms"


def mixer_percent(guest: Guest, card: str) -> int:
    """Of the card's one volume control, on the curve that `alsamixer` shows."""
    return int(re.findall(r"\[(\d+)%\]", guest.run(f"amixer -M -c {card}"))[0])


def counting(frames: range) -> list[Frame]:
    return [(number % 20_000 + 1, number // 20_000 + 1) for number in frames]


@scenario()
def plays_gaplessly_and_bit_for_bit(guest: Guest) -> None:
    join, end = 2 * RATE + 123, 4 * RATE
    guest.put(wav(counting(range(join))), "/tmp/1.wav")
    guest.put(wav(counting(range(join, end))), "/tmp/2.wav")
    guest.run("flac --silent /tmp/1.wav /tmp/2.wav")
    kiosk = Kiosk.start(guest, STEADY)
    kiosk.command("volume 100")
    recording = guest.record()

    kiosk.command("repeat all")
    kiosk.command("play /tmp/1.flac /tmp/2.flac")
    audio = kiosk.status()["audio"]
    check_equal((audio["rate"], audio["format"], audio["bit_perfect"]), (RATE, "S16_LE", True), "the card's format")
    check("rate: 48000" in guest.run("cat /proc/asound/card0/pcm0p/sub0/hw_params"), "the kernel to agree")
    # QEMU's own card drops sound when the host is busy, so one clean round among several is the proof.
    wait_until(lambda: range(end) in recording.counted_runs(), "both files to come out whole, as one run")
    threads = guest.run("cat /proc/$(cat /run/kiosk.pid)/task/*/stat")
    check(re.search(r"\(audio\)( \S+){15} -41 ", threads), "the audio thread to have real-time priority")


@scenario(slow=True)
def follows_each_files_rate_and_the_mixer(guest: Guest) -> None:
    guest.put(counting_wav(20), "/tmp/48.wav")
    guest.run("""
        tail -c +45 /tmp/48.wav | flac --silent --force-raw-format --endian=little --sign=signed \
            --channels=2 --bps=24 --sample-rate=96000 -o /tmp/96.flac -
        amixer -q -c 0 set Master 100% mute""")
    kiosk = Kiosk.start(guest, f"{STEADY} --set volume.max=60 --set audio.release_after=1s")
    kiosk.command("repeat one")
    kiosk.command("play /tmp/96.flac")
    status = kiosk.status()
    check_equal((status["audio"]["rate"], status["audio"]["bit_perfect"]), (96000, False), "24 bits on a 16-bit card")
    check_equal(status["volume"], 30, "the first volume")
    check(25 <= mixer_percent(guest, "0") <= 30 and "[on]" in guest.run("amixer -c 0"), "the mixer to be at that level")

    kiosk.command("play /tmp/48.wav")
    check(kiosk.status()["audio"]["bit_perfect"], "the mixer to leave the samples alone")
    guest.run("amixer -q -M -c 0 set Master 45%")
    wait_until(lambda: 43 <= kiosk.status()["volume"] <= 47, "an outside change to show")
    guest.run("amixer -q -c 0 set Master 100%")
    kiosk.wait_for(volume=60)
    wait_until(lambda: 55 <= mixer_percent(guest, "0") <= 60, "the cap to pull the mixer back")

    # Once idle, the card is free for others; while they have it, that is a state and no more.
    kiosk.command("pause")
    wait_until(lambda: guest.succeeds("grep -q closed /proc/asound/card0/pcm0p/sub0/status"), "the card to be released")
    guest.run("aplay -q -D hw:0 -f dat /dev/zero >/dev/null 2>&1 & echo $! >/run/aplay.pid")
    wait_until(lambda: guest.succeeds("grep -q RUNNING /proc/asound/card0/pcm0p/sub0/status"), "aplay to have it")
    check("busy" in guest.attempt("tactus play").errors, "play to say that the card is busy")
    guest.run("kill $(cat /run/aplay.pid)")
    kiosk.wait_for(state="playing")


@scenario(slow=True)
def survives_a_usb_card_being_unplugged(guest: Guest) -> None:
    guest.put(counting_wav(100), "/tmp/count.wav")
    guest.plug("usb-audio", "dac", audiodev="usb", buffer=192 * 500)
    wait_until(lambda: guest.succeeds("udevadm settle; test -e /dev/snd/pcmC1D0p"), "the USB card to appear")
    built_in = guest.record()
    kiosk = Kiosk.start(guest, f"{STEADY} --set volume.max=50 --set volume.initial=100 /tmp/count.wav")
    wait_until(lambda: kiosk.status()["position"] > 1, "a second of music")
    check_equal(kiosk.status()["audio"]["device"], "hw:CARD=Audio,DEV=0", "the choice of auto")

    guest.unplug("dac")
    paused = kiosk.wait_for(state="paused")
    wait_until(lambda: "not connected" in kiosk.command("status"), "the reason to be given")

    def wake_ups() -> int:
        counts = guest.run("grep -h '^voluntary' /proc/$(cat /run/kiosk.pid)/task/*/status | cut -f2")
        return sum(map(int, counts.split()))

    def is_idle() -> bool:
        before = wake_ups()
        guest.run("sleep 3")
        return wake_ups() - before < 10

    wait_until(is_idle, "the kiosk to be idle without its card")
    check_equal(kiosk.status()["position"], paused["position"], "the position while unplugged")

    guest.plug("usb-audio", "dac", audiodev="usb", buffer=192 * 500)
    resumed = kiosk.wait_for(state="playing")
    check(paused["position"] <= resumed["position"] < paused["position"] + 10, "play to go on from the same place")
    check(mixer_percent(guest, "Audio") <= 51, "the cap to hold on the new card")
    wait_until(lambda: kiosk.status()["position"] > resumed["position"] + 1, "the music to go on")

    # The choice outlives a restart, even with another card there for the taking.
    kiosk.stop()
    guest.unplug("dac")
    kiosk = Kiosk.start(guest, f"{STEADY} /tmp/count.wav")
    wait_until(lambda: "not connected" in kiosk.command("status"), "the remembered card to be waited for")
    check_equal(built_in.frames(), [], "the sound from the other card")


@scenario(slow=True)
def sends_every_depth_unchanged(guest: Guest) -> None:
    """The kernel's loopback card takes only the format that its other end is recording in."""
    guest.run("modprobe snd-aloop; udevadm settle")
    kiosk = Kiosk.start(guest, f"{STEADY} --audio Loopback --set volume.control=fixed --set audio.release_after=1s")
    kiosk.command("repeat one")
    for name, bits, width in (("S24_3LE", 24, 3), ("S24_LE", 24, 4), ("S32_LE", 32, 4)):
        samples = [random.randrange(-(2 ** (bits - 1)), 2 ** (bits - 1)) for _ in range(20_000)]
        guest.put(b"".join(sample.to_bytes(bits // 8, "little", signed=True) for sample in samples), "/tmp/in.raw")
        guest.run(f"""
            flac --silent --force --force-raw-format --endian=little --sign=signed \
                --channels=2 --bps={bits} --sample-rate=44100 -o /tmp/{name}.flac /tmp/in.raw
            arecord -q -D hw:Loopback,1 -f {name} -r 44100 -c 2 -t raw /tmp/out.raw >/dev/null 2>&1 &
            echo $! >/run/arecord.pid
            until grep -q RUNNING /proc/asound/Loopback/pcm1c/sub0/status; do sleep 0.2; done""")
        kiosk.command(f"play /tmp/{name}.flac")
        audio = kiosk.status()["audio"]
        check_equal((audio["format"], audio["bit_perfect"]), (name, True), "the card's format")
        expected = b"".join(sample.to_bytes(width, "little", signed=True) for sample in samples)

        def has_arrived(expected: bytes = expected) -> bool:
            return expected in guest.attempt("tail -c 400000 /tmp/out.raw").data

        wait_until(has_arrived, f"the whole file in {name}")
        kiosk.command("stop")
        guest.run("""
            kill $(cat /run/arecord.pid)
            while grep -qv closed /proc/asound/Loopback/pcm0p/sub0/status; do sleep 0.2; done""")


@scenario(slow=True)
def plays_through_alsas_own_mixing(guest: Guest) -> None:
    """As on a desktop, and with the usual short buffer."""
    guest.put(counting_wav(20), "/tmp/count.wav")
    recording = guest.record()
    kiosk = Kiosk.start(guest, "--display memory:320x240 --audio default --set volume.initial=100 /tmp/count.wav")
    wait_until(lambda: sum(map(len, recording.counted_runs())) > RATE, "a second of the file")
    audio = kiosk.status()["audio"]
    check(not audio["bit_perfect"] and "plug-in" in audio["bit_perfect_reason"], "no claim that cannot be proved")
