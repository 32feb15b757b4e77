"""alsa-utils restores each mixer to its level at the last clean shutdown, and that must never be heard."""

from harness import Guest, Kiosk, check, check_equal, hear, put_tone, scenario, wait_until
from harness.music import TONE_PEAK
from harness.sound import Recording

# QEMU's cards scale samples by the mixer's step rather than by its decibels, so a low volume is not very low here.
FULL = TONE_PEAK * 0.95


def peak(recording: Recording) -> int:
    return max(abs(left) for left, _ in recording.wait_for_sound())


def play_quietly(guest: Guest, output: str) -> int:
    """Returns the peak that is heard."""
    kiosk = Kiosk(guest)
    guest.run("tactus config set player.play_on_boot on; tactus repeat one")
    track = put_tone(guest, "/srv/music/Tone.flac", seconds=300)
    guest.run(f"tactus volume 20; tactus play {track}")
    wait_until(lambda: kiosk.status()["position"] > 3, "playback to go on")
    level = peak(guest.record(output))
    check(level < FULL, f"a volume of 20 to be quieter than the file, not {level}")
    return level


def check_level_holds(guest: Guest, recording: Recording, level: int) -> None:
    guest.run("systemctl is-system-running --wait || true; udevadm settle", timeout=300)
    start = len(recording.frames())
    wait_until(lambda: len(recording.frames()) > start + 100_000, "two more seconds of sound")
    check_equal(peak(recording), level, "the loudest sample")
    check_equal(Kiosk(guest).status()["volume"], 20, "the volume")


@scenario(package=True, slow=True)
def our_level_wins_at_boot(guest: Guest) -> None:
    guest.run("amixer -q set Master 100% unmute; alsactl store; sync")
    # As on a busy board, it takes its time, and runs when we are already playing.
    wait = "until grep -q RUNNING /proc/asound/card0/pcm0p/sub0/status; do sleep 0.2; done; sleep 7"
    guest.put(f"[Service]\nExecStartPre=/bin/sh -c '{wait}'\n", "/etc/systemd/system/alsa-restore.service.d/late.conf")
    level = play_quietly(guest, "card")
    guest.run("sync")
    recording = guest.record()
    guest.cut_power()
    wait_until(lambda: guest.succeeds("systemctl is-active alsa-restore"), "alsa-restore to run", timeout=300)
    check_level_holds(guest, recording, level)


@scenario(package=True, slow=True)
def our_level_wins_when_a_card_arrives(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    guest.plug("usb-audio", "dac", audiodev="usb", buffer=192 * 500)
    wait_until(lambda: guest.succeeds("udevadm settle; test -e /dev/snd/pcmC1D0p"), "the USB card to appear")
    guest.run("amixer -q -c Audio set 'Audio Output Volume Control' 100% unmute; alsactl store")
    kiosk.command("config set audio.device Audio")
    level = play_quietly(guest, "usb")
    guest.unplug("dac")
    wait_until(lambda: kiosk.status()["state"] == "paused", "the player to wait for its card")

    recording = guest.record("usb")
    guest.plug("usb-audio", "dac", audiodev="usb", buffer=192 * 500)
    check_level_holds(guest, recording, level)


@scenario(package=True, slow=True)
def a_later_restore_is_undone(guest: Guest) -> None:
    guest.run("amixer -q set Master 100% unmute; alsactl store")
    level = play_quietly(guest, "card")
    guest.run("alsactl restore")
    wait_until(lambda: peak(guest.record()) == level, "our level to return")
    check_equal(Kiosk(guest).status()["volume"], 20, "the volume")
    hear(Kiosk(guest))
