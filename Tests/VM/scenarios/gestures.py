"""Each gesture of the screens, and the focus, through the kernel, udev and libinput.

The kiosk is on its manual clock, so no timeout runs out and no swipe is a flick, however slow the emulator is.
"""

from harness import Guest, InputDevice, Kiosk, Touchscreen, check, check_equal, counting_wav, scenario, wait_until
from harness.background import TouchWatch
from harness.devices import EV_KEY, EV_REL
from harness.scanout import STILL

KEY_ENTER, KEY_RIGHT, REL_X = 28, 106, 0
PAGE_COLOUR = (0x12, 0x11, 0x16)
Point = tuple[float, float]


def start(guest: Guest, arguments: str = "") -> Kiosk:
    """Paused 52 s into the first of three tracks."""
    kiosk = Kiosk.start(guest, f"{STILL} --clock manual {arguments}")
    guest.put(counting_wav(120), "/srv/album/1.wav")
    guest.run("cd /srv/album; cp 1.wav 2.wav; cp 1.wav 3.wav; tactus play /srv/album; tactus pause; tactus seek 52")
    kiosk.command("clock advance 5")
    return kiosk


class Finger:
    def __init__(self, kiosk: Kiosk) -> None:
        self.kiosk = kiosk
        self.panel = Touchscreen(kiosk.guest)
        self.panel.wait_until_opened()
        self.watch = TouchWatch(kiosk.guest)

    def land(self, start: Point) -> None:
        before = len(self.watch.steps("down"))
        self.panel.down(*start)
        wait_until(lambda: len(self.watch.steps("down")) > before, "the finger to land")

    def pull(self, start: Point, right: float = 0, down: float = 0) -> None:
        self.land(start)
        before = len(self.watch.steps("move"))
        self.panel.move(start[0] + right, start[1] + down)
        wait_until(lambda: len(self.watch.steps("move")) > before, "the finger to move")
        self.kiosk.command("clock advance 0.3")

    def lift(self) -> None:
        before = len(self.watch.steps("up"))
        self.panel.up()
        wait_until(lambda: len(self.watch.steps("up")) > before, "the finger to lift")
        self.kiosk.command("clock advance 2")

    def tap(self, name: str) -> None:
        self.land(self.kiosk.view(name).point())
        self.lift()

    def swipe(self, start: Point, right: float = 0, down: float = 0) -> None:
        self.pull(start, right, down)
        self.lift()


def shows(kiosk: Kiosk, name: str) -> bool:
    view = kiosk.views().get(name)
    return view is not None and view.visible


def place(kiosk: Kiosk) -> tuple[str, int]:
    status = kiosk.status()
    return status["track"]["path"][-5:], round(status["position"])


@scenario()
def no_stray_touch_loses_the_place(guest: Guest) -> None:
    kiosk = start(guest)
    finger, scrubber = Finger(kiosk), kiosk.view("scrubber")
    finger.land(scrubber.point(across=0.05))
    check(shows(kiosk, "scrubber.slider"), "a touch on the digits to reveal the slider")
    finger.lift()
    finger.swipe(scrubber.point(across=0.8), down=-120)
    check_equal(place(kiosk), ("1.wav", 52), "the place after a tap on the digits and a vertical swipe")

    finger.swipe(scrubber.point(across=0.7), right=scrubber.frame[2] / 10)
    wait_until(lambda: place(kiosk) == ("1.wav", 96), "a drag to seek")
    finger.tap("undo")
    wait_until(lambda: place(kiosk) == ("1.wav", 52), "undo to go back")

    finger.swipe(kiosk.view("artwork").point(across=0.9, down=0.4), right=-40)
    check_equal(place(kiosk), ("1.wav", 52), "the place after a swipe of the cover was abandoned")
    finger.swipe(kiosk.view("artwork").point(across=0.9, down=0.4), right=-180)
    wait_until(lambda: place(kiosk)[0] == "2.wav", "a swipe to the left to skip")
    kiosk.command("pause")
    finger.swipe(kiosk.view("artwork").point(across=0.1, down=0.4), right=180)
    wait_until(lambda: place(kiosk)[0] == "1.wav", "a swipe to the right to go back")


@scenario(slow=True)
def pages_and_sheets_follow_the_finger(guest: Guest) -> None:
    kiosk = start(guest)
    finger = Finger(kiosk)
    finger.tap("queue")

    def is_page_at_left() -> bool:
        """The pages have a plain dark ground, and now playing has a wash of the cover's colours."""
        return tuple(guest.screen("swiping").pixel(8, 200)) == PAGE_COLOUR

    wait_until(is_page_at_left, "the page to have slid in")
    finger.pull((4, 300), right=200)
    wait_until(lambda: not is_page_at_left(), "now playing to show beside the page")
    finger.lift()
    wait_until(lambda: shows(kiosk, "entry.1") and is_page_at_left(), "an abandoned swipe to bring the page back")

    finger.land(kiosk.view("entry.1").point())
    kiosk.command("clock advance 1")
    finger.lift()
    top, title = kiosk.view("sheet").frame[1], kiosk.view("sheet.title").point()
    finger.pull(title, down=40)
    check(kiosk.view("sheet").frame[1] > top + 20, "the sheet to follow the finger")
    finger.lift()
    check_equal(kiosk.view("sheet").frame[1], top, "the top of a sheet that sprang back")
    finger.swipe(title, down=160)
    check(not shows(kiosk, "sheet"), "a swipe down to close the sheet")

    volume = kiosk.status()["volume"]
    for name in ("mini.volume", "volume.down", "popover.close"):
        finger.tap(name)
    check_equal(kiosk.status()["volume"], volume - 1, "the volume after one step")
    finger.swipe((4, 300), right=500)
    check(shows(kiosk, "artwork"), "a swipe from the edge to go back")


@scenario(slow=True)
def a_remote_and_a_knob_move_the_focus(guest: Guest) -> None:
    kiosk = start(guest, "--set ui.focus=knob")
    remote = InputDevice(guest, "gpio_ir_recv", keys=[KEY_ENTER, KEY_RIGHT])
    knob = InputDevice(guest, "rotary@11", relative_axes=[REL_X])
    for device in (remote, knob):
        device.wait_until_opened()

    def focus() -> str | None:
        ring = kiosk.views().get("focus")
        return ring.text if ring else None

    def expect_focus(name: str) -> None:
        wait_until(lambda: focus() == name, f"the focus on {name}")

    def click() -> str | None:
        before = focus()
        knob.send((EV_REL, REL_X, 1))
        wait_until(lambda: focus() != before, "the focus to move")
        return focus()

    volume = kiosk.status()["volume"]
    for name in ("play", "next"):
        remote.press(KEY_RIGHT)
        expect_focus(name)
    check(any(click() == "queue" for _ in range(5)), "the knob to reach the queue's button")
    remote.press(KEY_ENTER)
    expect_focus("entry.0")
    check(any(click() == "entry.1" for _ in range(5)), "the knob to reach the second entry")
    remote.press(KEY_ENTER)
    wait_until(lambda: place(kiosk)[0] == "2.wav", "the entry to play")
    remote.send((EV_KEY, KEY_ENTER, 1))
    wait_until(lambda: shows(kiosk, "artwork"), "holding the button to lead back")
    remote.send((EV_KEY, KEY_ENTER, 0))
    check_equal(kiosk.status()["volume"], volume, "the volume, which the knob no longer turns")
