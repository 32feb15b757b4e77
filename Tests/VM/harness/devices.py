"""Input devices made through uinput, which reach the kiosk by way of the kernel, udev and libinput."""

import itertools
import shlex
import struct
from collections.abc import Mapping, Sequence

from harness.checks import wait_until
from harness.guest import Guest

# From linux/input-event-codes.h and linux/uinput.h.
EV_SYN, EV_KEY, EV_REL, EV_ABS = 0, 1, 2, 3
BTN_TOUCH = 0x14A
ABS_X, ABS_Y, ABS_MT_SLOT, ABS_MT_POSITION_X, ABS_MT_POSITION_Y, ABS_MT_TRACKING_ID = 0, 1, 0x2F, 0x35, 0x36, 0x39
INPUT_PROP_DIRECT = 1
BUS_VIRTUAL = 6
UI_DEV_CREATE, UI_DEV_SETUP, UI_ABS_SETUP = 0x5501, 0x405C5503, 0x401C5504
UI_SET_EVBIT, UI_SET_KEYBIT, UI_SET_RELBIT, UI_SET_PROPBIT = 0x40045564, 0x40045565, 0x40045566, 0x4004556E

Event = tuple[int, int, int]


class InputDevice:
    """Any evdev device: keys, a rotary encoder, a panel. It exists once udev has announced it."""

    def __init__(
        self,
        guest: Guest,
        name: str,
        keys: Sequence[int] = (),
        relative_axes: Sequence[int] = (),
        absolute_axes: Mapping[int, tuple[int, int]] | None = None,
        properties: Sequence[int] = (),
    ) -> None:
        kinds = {EV_KEY: keys, EV_REL: relative_axes, EV_ABS: absolute_axes}
        requests: list[tuple[int, int | str]] = [(UI_SET_EVBIT, kind) for kind, codes in kinds.items() if codes]
        requests += [(UI_SET_KEYBIT, key) for key in keys]
        requests += [(UI_SET_RELBIT, axis) for axis in relative_axes]
        requests += [(UI_SET_PROPBIT, bit) for bit in properties]
        for axis, (lowest, highest) in (absolute_axes or {}).items():
            requests.append((UI_ABS_SETUP, struct.pack("H6i", axis, 0, lowest, highest, 0, 0, 0).hex()))
        requests.append((UI_DEV_SETUP, struct.pack("4H80sI", BUS_VIRTUAL, 1, 1, 1, name.encode(), 0).hex()))
        self.guest = guest
        self.descriptor: int = guest.qemu.agent("open_uinput", [*requests, (UI_DEV_CREATE, 0)])
        names = guest.run(f"udevadm settle; grep -lxF {shlex.quote(name)} /sys/class/input/event*/device/name")
        self.node = "/dev/input/" + names.splitlines()[-1].split("/")[4]

    def wait_until_opened(self) -> None:
        """Waits for `tactus` to open the device. Events sent before then are lost."""
        script = f"for pid in $(pidof tactus); do ls -l /proc/$pid/fd; done | grep -q '{self.node}$'"
        wait_until(lambda: self.guest.succeeds(script), f"the kiosk to open {self.node}")

    def send(self, *events: Event) -> None:
        """Sends one batch of (type, code, value), closed by SYN_REPORT."""
        data = b"".join(struct.pack("2qHHi", 0, 0, *event) for event in (*events, (EV_SYN, 0, 0)))
        self.guest.qemu.agent("write", self.descriptor, data.hex())

    def press(self, key: int) -> None:
        self.send((EV_KEY, key, 1), (EV_SYN, 0, 0), (EV_KEY, key, 0))

    def unplug(self) -> None:
        self.guest.qemu.agent("close", self.descriptor)


class Touchscreen(InputDevice):
    """A multitouch panel whose coordinates are the pixels of the unrotated display."""

    def __init__(self, guest: Guest, width: int = 800, height: int = 480, name: str = "Test touchscreen") -> None:
        x, y = (0, width - 1), (0, height - 1)
        axes = {ABS_X: x, ABS_Y: y, ABS_MT_POSITION_X: x, ABS_MT_POSITION_Y: y}
        axes |= {ABS_MT_SLOT: (0, 9), ABS_MT_TRACKING_ID: (0, 65535)}
        super().__init__(guest, name, keys=[BTN_TOUCH], absolute_axes=axes, properties=[INPUT_PROP_DIRECT])
        self.contacts = itertools.count(1)
        self.fingers: set[int] = set()

    def down(self, x: float, y: float, finger: int = 0) -> None:
        self.send(*self.landing(x, y, finger))

    def move(self, x: float, y: float, finger: int = 0) -> None:
        self.send((EV_ABS, ABS_MT_SLOT, finger), *self.position(x, y))

    def up(self, finger: int = 0) -> None:
        self.send(*self.lifting(finger))

    def tap(self, x: float, y: float) -> None:
        # In one write, so that a stalled emulator cannot turn it into a long press.
        self.send(*self.landing(x, y, 0), (EV_SYN, 0, 0), *self.lifting(0))

    def landing(self, x: float, y: float, finger: int) -> list[Event]:
        self.fingers.add(finger)
        contact = [(EV_ABS, ABS_MT_SLOT, finger), (EV_ABS, ABS_MT_TRACKING_ID, next(self.contacts))]
        return [*contact, *self.position(x, y), (EV_KEY, BTN_TOUCH, 1)]

    def lifting(self, finger: int) -> list[Event]:
        self.fingers.discard(finger)
        touching = int(bool(self.fingers))
        return [(EV_ABS, ABS_MT_SLOT, finger), (EV_ABS, ABS_MT_TRACKING_ID, -1), (EV_KEY, BTN_TOUCH, touching)]

    @staticmethod
    def position(x: float, y: float) -> list[Event]:
        values = {ABS_MT_POSITION_X: x, ABS_MT_POSITION_Y: y, ABS_X: x, ABS_Y: y}
        return [(EV_ABS, axis, round(value)) for axis, value in values.items()]


class CardReader(InputDevice):
    """The common USB reader, which poses as a keyboard and types a card's number and Enter."""

    ENTER = 28

    def __init__(self, guest: Guest) -> None:
        # udev takes it for a keyboard only if it has all of the first 31 keys.
        super().__init__(guest, "Test card reader", keys=range(1, 64))

    def show(self, number: str) -> None:
        keys = [2 + "1234567890".index(digit) for digit in number] + [self.ENTER]
        self.send(*(event for key in keys for down in (1, 0) for event in ((EV_KEY, key, down), (EV_SYN, 0, 0))))
