"""Each way of getting a picture out, checked pixel for pixel against what QEMU scans out."""

from harness import Guest, Hardware, Kiosk, Touchscreen, check, check_equal, scenario, wait_until
from harness.background import Job
from harness.scanout import STILL, load_paused_track, on_panel, wait_for_picture

SIXTEEN_BITS = 12
"""How far a dithered RGB565 value may be from the true one."""
DRIVER = "/sys/bus/pci/drivers/virtio-pci"


def seek_and_draw(kiosk: Kiosk, position: int) -> None:
    frames = kiosk.status()["display"]["frames"]
    kiosk.command(f"seek {position}")
    wait_until(lambda: kiosk.status()["display"]["frames"] > frames, "a frame")


def check_frames(kiosk: Kiosk, method: str, degrees: int = 0, tolerance: int = 0) -> None:
    """A whole frame, and then small changes, which land in each buffer by turns."""
    load_paused_track(kiosk)
    wait_for_picture(kiosk.guest, degrees, tolerance)
    for position in (30, 77, 100):
        seek_and_draw(kiosk, position)
    wait_for_picture(kiosk.guest, degrees, tolerance)
    check(method in kiosk.command("logs"), f"the log to name {method}")


def tap_play(kiosk: Kiosk, panel: Touchscreen, degrees: int) -> None:
    panel.tap(*on_panel(kiosk.view("play").point(), degrees))
    wait_until(lambda: kiosk.status()["state"] == "playing", f"a tap on play to play at {degrees}°")
    kiosk.command("pause")


def wait_for_display(kiosk: Kiosk, present: bool) -> None:
    wait_until(lambda: bool(kiosk.status()["display"]["device"]) == present, f"a display to be present: {present}")


@scenario()
def rotation_turns_picture_and_touch(guest: Guest) -> None:
    kiosk = Kiosk.start(guest, STILL)
    check_frames(kiosk, "atomic KMS, XRGB8888")
    panel = Touchscreen(guest)
    panel.wait_until_opened()
    for degrees in (0, 90, 180, 270):
        kiosk.command(f"config set display.rotate {degrees}")
        tap_play(kiosk, panel, degrees)
        wait_for_picture(guest, degrees)

    rule = 'ATTRS{name}=="Turned by udev", ENV{LIBINPUT_CALIBRATION_MATRIX}="0 -1 1 1 0 0"\n'
    guest.put(rule, "/etc/udev/rules.d/99-touch.rules")
    guest.run("udevadm control --reload")
    panel = Touchscreen(guest, name="Turned by udev")
    panel.wait_until_opened()
    tap_play(kiosk, panel, 270)


@scenario(slow=True)
def legacy_kms(guest: Guest) -> None:
    Job(guest, f"TACTUS_KMS=legacy tactus run {STILL}")
    kiosk = Kiosk(guest)
    wait_until(kiosk.answers, "the kiosk to answer")
    check_frames(kiosk, "legacy KMS")


@scenario(slow=True)
def framebuffer(guest: Guest) -> None:
    check_frames(Kiosk.start(guest, f"{STILL} --display /dev/fb0 --rotate 180"), "framebuffer, XRGB8888", 180)


@scenario(
    Hardware(("bochs-display,xres=600,yres=800",), kernel_arguments="video=Virtual-1:panel_orientation=right_side_up"),
    slow=True,
)
def bochs_with_a_panel_mounted_sideways(guest: Guest) -> None:
    check_frames(Kiosk.start(guest, STILL), "atomic KMS", 90)


@scenario(Hardware(("cirrus-vga",)), slow=True)
def sixteen_bit_card(guest: Guest) -> None:
    check_frames(Kiosk.start(guest, STILL), "atomic KMS, RGB565", tolerance=SIXTEEN_BITS)


@scenario(Hardware(("VGA,xres=800,yres=480",), kernel_arguments="vga=0x314 modprobe.blacklist=bochs"), slow=True)
def the_real_driver_replaces_the_firmware_framebuffer(guest: Guest) -> None:
    check(not guest.succeeds("test -e /dev/dri/card0"), "no KMS driver at first")
    kiosk = Kiosk.start(guest, STILL)
    check_frames(kiosk, "framebuffer, RGB565", tolerance=SIXTEEN_BITS)
    guest.run("modprobe bochs")
    wait_until(lambda: "card0" in (kiosk.status()["display"]["device"] or ""), "the kiosk to move to the card")
    check_equal(wait_for_picture(guest).height, 480, "the new mode's height")


@scenario(slow=True)
def the_display_comes_late_goes_and_returns(guest: Guest) -> None:
    address = guest.run("basename $(readlink -f /sys/class/drm/card0/device | sed 's|/virtio[0-9]*$||')")
    guest.run("echo off >/sys/class/drm/card0-Virtual-1/status; modprobe vgem")
    kiosk = Kiosk.start(guest, "--set ui.auto_hide=off")
    recording = guest.record()
    load_paused_track(kiosk)
    kiosk.command("volume 100")
    kiosk.command("play")
    recording.wait_for_sound()
    kiosk.command("pause")
    check("nothing is connected" in kiosk.status()["display"]["problem"], "the status to say why there is no picture")

    guest.run("echo detect >/sys/class/drm/card0-Virtual-1/status")
    wait_for_picture(guest)

    guest.run(f"echo {address} >{DRIVER}/unbind")
    wait_for_display(kiosk, False)
    # The card that only renders takes the first number, so that the display returns under another.
    guest.run(f"modprobe -r vgem; modprobe vgem; echo {address} >{DRIVER}/bind")
    wait_for_display(kiosk, True)
    check("card0" not in kiosk.status()["display"]["device"], "the display to have a new card number")
    kiosk.command("seek 60")
    wait_for_picture(guest)


@scenario(slow=True)
def a_blank_screen_stays_on_and_wakes(guest: Guest) -> None:
    kiosk = Kiosk.start(guest, STILL)
    load_paused_track(kiosk)
    panel = Touchscreen(guest)
    panel.wait_until_opened()
    play = kiosk.view("play").point()
    kiosk.command("screen off")
    wait_until(lambda: guest.screen().colours() == {(0, 0, 0)}, "a black screen")
    check_equal(guest.run("cd /sys/class/drm/card0-Virtual-1; cat enabled dpms").split(), ["enabled", "On"], "the CRTC")
    panel.tap(*play)
    wait_for_picture(guest)
    check_equal(kiosk.status()["state"], "paused", "the state after the waking touch")
    tap_play(kiosk, panel, 0)


@scenario(Hardware(("virtio-gpu-pci,id=display,xres=800,yres=480,max_outputs=2",)), slow=True)
def a_second_screen_is_lit_with_black(guest: Guest) -> None:
    """A receiver that is switched on beside the panel needs a picture to carry its sound."""
    second = "/sys/class/drm/card0-Virtual-2"
    kiosk = Kiosk.start(guest, STILL)
    check_frames(kiosk, "atomic KMS")
    for status, wanted in (("on", "enabled"), ("off", "disabled"), ("on", "enabled")):
        guest.run(f"echo {status} >{second}/status; udevadm trigger --action change /sys/class/drm/card0")
        wait_until(lambda: guest.run(f"cat {second}/enabled") == wanted, f"the second screen to be {wanted}")  # noqa: B023
    check_equal(guest.screen("second", head=1).colours(), {(0, 0, 0)}, "its colours")
    seek_and_draw(kiosk, 10)
    wait_for_picture(guest)
