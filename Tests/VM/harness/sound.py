"""Sound to play, and QEMU's capture of what came out. Both are 48 kHz, 16-bit stereo."""

import array
import io
import itertools
import wave
from collections.abc import Iterable
from pathlib import Path

from harness.checks import wait_until

RATE = 48_000
HEADER_BYTES = 44
FRAME_BYTES = 4

Frame = tuple[int, int]


def wav(frames: Iterable[Frame]) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((2, 2, RATE, 0, "NONE", ""))
        writer.writeframes(array.array("h", itertools.chain.from_iterable(frames)).tobytes())
    return file.getvalue()


def counting_wav(seconds: int) -> bytes:
    """Every frame holds its own number, so a capture says exactly which part of the file was played."""
    return wav((number % 20_000 + 1, number // 20_000 + 1) for number in range(seconds * RATE))


def frame_number(frame: Frame) -> int:
    return (frame[1] - 1) * 20_000 + frame[0] - 1


def counted_runs(frames: Iterable[Frame], at_least: int = 2000) -> list[range]:
    """The stretches of a `counting_wav` that came out bit for bit, in order. Fades and silence are left out."""
    numbers = enumerate(map(frame_number, frames))
    groups = (list(group) for _, group in itertools.groupby(numbers, key=lambda pair: pair[1] - pair[0]))
    return [range(group[0][1], group[-1][1] + 1) for group in groups if len(group) >= at_least]


class Recording:
    """What a sound card has played since this was made. QEMU writes nothing while the card is stopped."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.start = max(path.stat().st_size, HEADER_BYTES) // FRAME_BYTES * FRAME_BYTES

    def frames(self) -> list[Frame]:
        with open(self.path, "rb") as file:
            file.seek(self.start)
            data = file.read()
        samples = array.array("h", data[: len(data) // FRAME_BYTES * FRAME_BYTES])
        return list(zip(samples[0::2], samples[1::2], strict=True))

    def wait_for_sound(self, seconds: float = 0.5) -> list[Frame]:
        """Returns all the frames, once that many seconds of them are not silence."""
        wait_until(lambda: sum(frame != (0, 0) for frame in self.frames()) >= seconds * RATE, f"{seconds} s of sound")
        return self.frames()

    def counted_runs(self, at_least: int = 2000) -> list[range]:
        return counted_runs(self.frames(), at_least)
