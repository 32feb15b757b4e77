"""The test machine itself, without Tactus: when these fail, no other result means much."""

from harness import RATE, Guest, Hardware, Touchscreen, check, check_equal, counting_wav, scenario, wait_until


@scenario(slow=True, programs=False)
def sees_hears_and_touches(guest: Guest) -> None:
    guest.run(r"printf '\033[41m\033[2J' >/dev/tty1")
    wait_until(lambda: guest.screen().pixel(400, 240) == (170, 0, 0), "a red console")

    recording = guest.record()
    guest.run(f"aplay -D hw:0 --buffer-time 1000000 {guest.put(counting_wav(3), '/tmp/count.wav')}")
    check(sum(map(len, recording.counted_runs())) > 2 * RATE, "the samples to come out unchanged")

    panel = Touchscreen(guest)
    check_equal(guest.run(f"udevadm info -q property {panel.node} | grep TOUCH"), "ID_INPUT_TOUCHSCREEN=1", "its kind")

    guest.plug("usb-audio", "dac", audiodev="usb")
    guest.plug_stick("stick")
    wait_until(lambda: guest.succeeds("test -e /proc/asound/card1 -a -e /dev/sda"), "the USB devices to appear")
    guest.unplug("dac")
    guest.unplug("stick")
    wait_until(lambda: guest.succeeds("test ! -e /proc/asound/card1 -a ! -e /dev/sda"), "the USB devices to go")


@scenario(Hardware(architecture="arm64"), slow=True, programs=False)
def so_does_the_arm64_machine(guest: Guest) -> None:
    check_equal(guest.run("uname -m"), "aarch64", "the processor")
    sees_hears_and_touches(guest)
