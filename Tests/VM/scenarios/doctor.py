"""Each diagnosis is proven by causing its fault, on a machine that was healthy just before."""

import json
from typing import Any

from harness import RATE, Guest, InputDevice, Kiosk, Touchscreen, check, check_equal, counting_wav, scenario, wait_until
from harness.background import Job
from harness.devices import ABS_X, ABS_Y, BTN_TOUCH
from harness.scanout import wait_for_picture

STATE = "/root/.local/state/tactus"
BTN_TOOL_PEN = 0x140
HOLD_CARD = (
    """python3 -c "import os, time; os.open('/dev/dri/card0', os.O_RDWR); print(flush=True); time.sleep(900)" """
)


def examine(guest: Guest, command: str = "tactus doctor") -> dict[str, Any]:
    outcome = guest.attempt(f"{command} --json")
    checks = json.loads(outcome.output)["checks"]
    check_equal(outcome.status, int(any(each["status"] == "fail" for each in checks)), "the exit status")
    check(all(each["fix"] for each in checks if each["status"] != "ok"), "a fix for every fault")
    with open(guest.folder / "diagnoses.txt", "a") as log:
        log.writelines(f"{each}\n" for each in checks if each["status"] != "ok")
    return {each["name"]: each for each in checks}


def expect(guest: Guest, name: str, status: str, words: str, command: str = "tactus doctor") -> None:
    found = examine(guest, command)[name]
    check(
        found["status"] == status and words in f"{found['detail']} {found['fix']}", f"{status} with {words!r}: {found}"
    )


def check_healthy(guest: Guest) -> None:
    failed = [each for each in examine(guest).values() if each["status"] == "fail"]
    check_equal(failed, [], "the failures")


@scenario(slow=True)
def finds_faults_of_picture_and_touch(guest: Guest) -> None:
    panel = Touchscreen(guest)
    check_healthy(guest)
    expect(guest, "panel size", "ok", "200×120 mm, as the display reports")

    guest.run("echo off >/sys/class/drm/card0-Virtual-1/status")
    expect(guest, "display", "fail", "nothing is connected")
    guest.run("echo detect >/sys/class/drm/card0-Virtual-1/status; tactus config set display.device /dev/dri/card7")
    expect(guest, "display", "fail", "display.device auto")
    guest.run("tactus config unset display.device")

    holder = Job(guest, HOLD_CARD)
    wait_until(lambda: guest.succeeds(f"test -s {holder.name}.out"), "the card to be taken")
    kiosk = Kiosk.start(guest)
    expect(guest, "display holder", "fail", "python3")
    holder.stop()
    wait_for_picture(guest)
    check_healthy(guest)
    check_equal(kiosk.log().count("no display"), 1, "how often the kiosk has been without the display")
    guest.run("chvt 3")
    expect(guest, "display holder", "fail", "another console")
    guest.run("chvt 1")

    guest.put("{", f"{STATE}/calibration.json")
    expect(guest, "calibration", "fail", "damaged")
    kiosk.command("calibrate --reset")
    expect(guest, "calibration", "ok", "")

    panel.unplug()
    expect(guest, "touch", "fail", "no touch device")

    guest.put('ATTRS{name}=="Ignored", ENV{LIBINPUT_IGNORE_DEVICE}="1"\n', "/etc/udev/rules.d/99-touch.rules")
    guest.run("udevadm control --reload")
    ignored = Touchscreen(guest, name="Ignored")
    expect(guest, "touch", "fail", "LIBINPUT_IGNORE_DEVICE")
    ignored.unplug()

    def plug_odd_panel() -> InputDevice:
        return InputDevice(
            guest, "Odd panel", [BTN_TOUCH, BTN_TOOL_PEN], absolute_axes={ABS_X: (0, 99), ABS_Y: (0, 99)}
        )

    odd = plug_odd_panel()
    expect(guest, "touch", "fail", "resolution")
    rule = examine(guest)["touch"]["fix"].partition(": ")[2]
    guest.put(rule + "\n", "/etc/udev/rules.d/99-touch.rules")
    odd.unplug()
    guest.run("udevadm control --reload")
    plug_odd_panel().wait_until_opened()
    expect(guest, "touch", "ok", "Odd panel")

    listing = json.loads(kiosk.command("devices --json"))
    check([each for each in listing["displays"] if each["in_use"]], "the display to be listed as in use")
    check([each for each in listing["inputs"] if each["touch"] and "X 0…99" in each["libevdev"]], "the panel's axes")
    (guest.folder / "listing.txt").write_text(kiosk.command("devices") + "\n" + kiosk.command("doctor"))

    guest.run("kill -STOP $(cat /run/kiosk.pid)")
    expect(guest, "kiosk", "fail", "hung", "TACTUS_TIMEOUT=2 tactus doctor")


@scenario(slow=True)
def finds_faults_of_sound_access_and_storage(guest: Guest) -> None:
    guest.run("amixer -q set Master 80% unmute")
    expect(guest, "sound formats", "ok", "48000")
    expect(guest, "mixer", "ok", "Master")
    guest.run("amixer -q set Master mute")
    expect(guest, "mixer", "warn", "muted")
    player = Job(guest, f"aplay -D hw:0 {guest.put(counting_wav(100), '/srv/music/count.wav')}")
    wait_until(lambda: guest.succeeds("grep -q owner /proc/asound/card0/pcm0p/sub0/status"), "the card to be taken")
    expect(guest, "sound formats", "fail", "aplay")
    player.stop()
    guest.run("tactus config set audio.device hw:CARD=Gone")
    expect(guest, "sound", "fail", "Gone is not connected")
    guest.run("tactus config unset audio.device")

    nobody = "setpriv --reuid nobody --regid nogroup --clear-groups --reset-env tactus doctor"
    expect(guest, "permissions", "fail", "usermod -aG audio,input,video nobody", nobody)

    guest.put("[volume]\nmaxx = 50\n[library]\nroots = /srv/music\n", "/etc/tactus/tactus.conf")
    expect(guest, "configuration", "fail", "tactus.conf:2")
    expect(guest, "library", "ok", "/srv/music")
    guest.run("rm -r /srv/music")
    expect(guest, "library", "fail", "No such file")

    in_ram = "tactus doctor --state-dir /mnt"
    guest.run("mount -t tmpfs -o size=1M none /mnt")
    expect(guest, "state folder", "warn", "RAM", in_ram)
    expect(guest, "free space", "fail", "1 MB", in_ram)
    guest.run("mount -o remount,ro /mnt")
    expect(guest, "state folder", "fail", "read-only", in_ram)

    guest.run("mount -t tmpfs none /usr/share/fonts")
    expect(guest, "fonts", "fail", "apt install")
    guest.run("cd /sys/bus/pci/drivers/snd_hda_intel; echo 0000:* >unbind")
    expect(guest, "sound", "fail", "no sound card")


def check_left_then_right(guest: Guest) -> None:
    recording = guest.record()
    guest.run("tactus test audio")

    def tones() -> list[list[int]] | None:
        frames = recording.frames()
        sides = [[at for at, frame in enumerate(frames) if frame[side] and not frame[1 - side]] for side in (0, 1)]
        return sides if min(map(len, sides)) > 0.8 * RATE else None

    left, right = wait_until(tones, "a second of sound on each side alone")
    check(left[len(left) // 2] < right[len(right) // 2], "left to come first")
    check(max(max(frame) for frame in recording.frames()[left[100] :]) < 1100, "the tones to be quiet")


@scenario(slow=True)
def self_tests(guest: Guest) -> None:
    guest.run("amixer -q set Master 100% unmute")
    check_left_then_right(guest)
    panel = Touchscreen(guest)

    def check_pattern() -> None:
        job = Job(guest, "tactus test display --seconds 300")
        wait_until(lambda: guest.screen("pattern").pixel(30, 70) == (255, 0, 0), "the red bar")
        screen = guest.screen("pattern")
        edges = [(0, 0, 800, 1), (0, 479, 800, 1), (0, 0, 1, 480), (799, 0, 1, 480)]
        check(all(screen.crop(edge).colours() == {(255, 255, 255)} for edge in edges), "a white line on every edge")
        ruler = max(row[3:-3].count(b"\xff\xff\xff") for row in screen.rows()[300:390])
        check(abs(ruler - 50 * 4) <= 1, f"a ruler of 50 mm at 4 pixels a millimetre, not {ruler} pixels")
        panel.tap(400, 240)
        check_equal(job.wait(), 0, "the exit status after a tap")

    check_pattern()
    kiosk = Kiosk.start(guest)
    check_pattern()

    job = Job(guest, "tactus test touch --seconds 300")
    wait_until(job.output, "the touch test")
    panel.down(200, 100)
    panel.down(600, 380, finger=1)
    wait_until(
        lambda: all(max(guest.screen("touches").pixel(*at)) > 200 for at in ((200, 100), (600, 380))), "two marks"
    )
    job.stop()
    wait_until(lambda: "test.touch" not in kiosk.views(), "the player to return when the command is ended")

    kiosk.command("volume 100")
    recording = guest.record()
    kiosk.command("play " + guest.put(counting_wav(100), "/srv/count.wav"))
    recording.wait_for_sound()
    expect(guest, "sound formats", "ok", "the kiosk has it open")
    check_left_then_right(guest)
    recording = guest.record()
    kiosk.command("play")
    wait_until(recording.counted_runs, "the kiosk to have its card back")


@scenario(slow=True, package=True)
def serves_a_member_of_the_tactus_group(guest: Guest) -> None:
    """Who may open no device, and so relies on the service for everything."""
    kiosk = Kiosk(guest)
    panel = Touchscreen(guest)
    panel.wait_until_opened()
    wait_for_picture(guest)
    member = "setpriv --reuid nobody --regid nogroup --groups tactus --reset-env tactus"
    checks = examine(guest, f"{member} doctor")
    (guest.folder / "listing.txt").write_text(guest.run(f"{member} devices; {member} doctor"))
    for name in ("kiosk", "display", "display holder", "console", "touch", "sound", "permissions", "state folder"):
        check_equal(checks[name]["status"], "ok", str(checks[name]))
    listing = json.loads(guest.run(f"{member} devices --json"))
    check(listing["sound_cards"] and any("X 0…799" in each["libevdev"] for each in listing["inputs"]), "a full listing")
    guest.run(f"{member} test audio; {member} calibrate --reset")

    guest.run("chvt 2")
    wait_until(lambda: not kiosk.status()["display"]["device"], "the service to release the display")
    guest.run("chvt 7")
    wait_for_picture(guest)
