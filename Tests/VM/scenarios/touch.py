"""Touch panels, pointers, keys and knobs, through the kernel, udev and libinput."""

import math

from harness import Guest, InputDevice, Kiosk, Touchscreen, check, check_equal, scenario, wait_until
from harness.background import Job, TouchWatch
from harness.devices import ABS_X, ABS_Y, BTN_TOUCH, EV_ABS, EV_KEY, EV_REL, EV_SYN, INPUT_PROP_DIRECT
from harness.scanout import STILL, load_paused_track

KEY_VOLUMEDOWN, KEY_PLAYPAUSE, REL_X = 114, 164, 0
PIXELS_PER_MM = 4


def start(guest: Guest) -> Kiosk:
    kiosk = Kiosk.start(guest, STILL)
    load_paused_track(kiosk)
    return kiosk


class ResistivePanel(InputDevice):
    """One finger, with its axes swapped and inverted, and values from 200 to 3900."""

    def __init__(self, guest: Guest) -> None:
        axes = {ABS_X: (0, 4095), ABS_Y: (0, 4095)}
        super().__init__(guest, "ADS7846 Touchscreen", [BTN_TOUCH], absolute_axes=axes, properties=[INPUT_PROP_DIRECT])

    def tap(self, x: float, y: float) -> None:
        place = (EV_ABS, ABS_X, round(3900 - y / 480 * 3700)), (EV_ABS, ABS_Y, round(3900 - x / 800 * 3700))
        self.send(*place, (EV_KEY, BTN_TOUCH, 1), (EV_SYN, 0, 0), (EV_KEY, BTN_TOUCH, 0))


def calibrate(kiosk: Kiosk, panel: ResistivePanel, miss: float) -> Job:
    job = Job(kiosk.guest, "tactus calibrate --json --seconds 90")

    def aim(step: int) -> None:
        wait_until(lambda: len(job.reports()) == step, f"cross {step}")
        x, y = kiosk.view("calibration.target").point()
        kiosk.guest.screen("calibrating")
        panel.tap(x + (miss if step == 5 else 0), y)

    for step in range(1, 6):
        aim(step)
    return job


@scenario()
def an_unplugged_panel_activates_nothing_and_returns(guest: Guest) -> None:
    kiosk = start(guest)
    job = TouchWatch(guest)
    panel = Touchscreen(guest)
    panel.wait_until_opened()
    panel.down(*kiosk.view("play").point())
    panel.down(*kiosk.view("scrubber").point(across=0.8), finger=1)
    wait_until(lambda: [step["view"] for step in job.steps("down")] == ["play", "scrubber.slider"], "two fingers")
    panel.unplug()
    wait_until(lambda: len(job.steps("cancel")) == 2, "both touches to be cancelled")
    wait_until(lambda: not kiosk.view("scrubber.slider").visible, "the label to return")
    status = kiosk.status()
    check(status["state"] == "paused" and status["position"] < 60, "neither play nor a seek")

    panel = Touchscreen(guest)
    panel.wait_until_opened()
    panel.tap(*kiosk.view("play").point())
    wait_until(lambda: kiosk.status()["state"] == "playing", "the returned panel to work")


@scenario(slow=True)
def an_absolute_pointer_is_a_finger(guest: Guest) -> None:
    kiosk = start(guest)
    guest.plug("usb-tablet", "tablet")
    wait_until(lambda: "absolute pointer" in kiosk.log(), "the kiosk to take the tablet")
    x, y = kiosk.view("play").point()
    place = [
        {"type": "abs", "data": {"axis": axis, "value": int(part * 32768)}}
        for axis, part in (("x", x / 800), ("y", y / 480))
    ]
    guest.qemu.monitor("input-send-event", events=place)
    for down in (True, False):
        guest.qemu.monitor("input-send-event", events=[{"type": "btn", "data": {"button": "left", "down": down}}])
    wait_until(lambda: kiosk.status()["state"] == "playing", "a click on play to play")


@scenario(slow=True)
def a_pen_is_a_finger(guest: Guest) -> None:
    kiosk = start(guest)
    x, y = (round(10 * pixels) for pixels in kiosk.view("play").point())
    # BTN_TOOL_PEN, BTN_TOUCH and BTN_STYLUS are in the sixth line of the key mask.
    keys = ["B: 01 00 00 00 00 00 00 00 00"] * 5 + ["B: 01 01 0c 00 00 00 00 00 00"]
    device = ["N: Pen display", "I: 0003 0001 0001 0001", "P: 02", *keys, "A: 00 0 7999 0 0 40", "A: 01 0 4799 0 0 40"]
    batches = [[f"3 0 {x}", f"3 1 {y}", "1 140 1"], ["1 14a 1"], ["1 14a 0"], ["1 140 0"]]
    events = [f"E: 0.0{step}0000 {event}" for step, batch in enumerate(batches) for event in (*batch, "0 0 0")]
    kiosk.command("touch replay " + guest.put("\n".join(device + events), "/tmp/pen.evemu"))
    wait_until(lambda: kiosk.status()["state"] == "playing", "a tap of the pen to play")
    check(": pen" in kiosk.log(), "it to have been taken for a pen")


@scenario()
def keys_and_knobs(guest: Guest) -> None:
    kiosk = start(guest)
    remote = InputDevice(guest, "gpio_ir_recv", keys=[KEY_VOLUMEDOWN, KEY_PLAYPAUSE])
    knob = InputDevice(guest, "rotary@11", relative_axes=[REL_X])
    counting_knob = InputDevice(guest, "rotary@17", absolute_axes={ABS_X: (0, 24)})
    wait_until(lambda: kiosk.log().count(": knob") == 2, "the kiosk to take both knobs")
    remote.press(KEY_PLAYPAUSE)
    wait_until(lambda: kiosk.status()["state"] == "playing", "the remote to play")

    def changes_volume(device: InputDevice, sign: int, *events: tuple[int, int, int]) -> None:
        kiosk.command("volume 50")
        device.send(*events)
        wait_until(lambda: (kiosk.status()["volume"] - 50) * sign > 0, f"{device.node} to change the volume by {sign}")

    changes_volume(remote, -1, (EV_KEY, KEY_VOLUMEDOWN, 1), (EV_SYN, 0, 0), (EV_KEY, KEY_VOLUMEDOWN, 0))
    changes_volume(knob, +1, (EV_REL, REL_X, 1))
    changes_volume(counting_knob, -1, (EV_ABS, ABS_X, 23))


@scenario(slow=True)
def a_mirrored_panel_calibrates(guest: Guest) -> None:
    kiosk = start(guest)
    panel = ResistivePanel(guest)
    panel.wait_until_opened()
    job = calibrate(kiosk, panel, miss=60)
    check(job.wait() == 1 and "rejected" in job.errors(), "a wild touch to be rejected")
    check_equal(calibrate(kiosk, panel, miss=0).wait(), 0, "the exit status of a good calibration")

    kiosk.stop()
    Kiosk.start(guest, STILL)
    panel.wait_until_opened()
    watch = TouchWatch(guest)
    places = [(8, 8), (790, 20), (400, 240), (30, 470)]
    for place in places:
        panel.tap(*place)
    wait_until(lambda: len(watch.steps("up")) == len(places), "the taps")
    for place, step in zip(places, watch.steps("down"), strict=True):
        check(math.dist(place, step["pixels"]) < 1.5 * PIXELS_PER_MM, f"{place} within 1.5 mm, not {step['pixels']}")


@scenario(slow=True)
def a_recording_replays(guest: Guest) -> None:
    kiosk = start(guest)
    panel = Touchscreen(guest)
    panel.wait_until_opened()
    recorder = Job(guest, "tactus touch record /tmp/tap.evemu")
    wait_until(lambda: guest.succeeds("grep -q ^A: /tmp/tap.evemu"), "the recording to begin")
    panel.tap(*kiosk.view("play").point())
    wait_until(lambda: kiosk.status()["state"] == "playing", "the kiosk to get the tap too")
    check_equal(recorder.stop(), 0, "the recorder's exit status")

    guest.run(f"evemu-play {panel.node} </tmp/tap.evemu")
    wait_until(lambda: kiosk.status()["state"] == "paused", "evemu itself to replay it")
    panel.unplug()
    kiosk.command("touch replay /tmp/tap.evemu")
    wait_until(lambda: kiosk.status()["state"] == "playing", "the replayed tap to play")
