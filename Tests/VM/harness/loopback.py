"""The kernel's loopback card, which gives back what is played to it, at any rate and unchanged."""

import array

from harness.background import Job
from harness.checks import wait_until
from harness.guest import Guest
from harness.sound import Frame

FILE = "/var/tmp/loopback.raw"


class Loopback:
    def __init__(self, guest: Guest, sample: str = "S16_LE", rate: int = 44_100) -> None:
        """The card then takes only this format, in stereo."""
        self.guest = guest
        self.start = 0
        guest.run("modprobe snd-aloop; udevadm settle")
        self.recorder = Job(
            guest, f"arecord -q -D hw:Loopback,1 -f {sample} -r {rate} -c 2 -B 4000000 -F 50000 -t raw {FILE}"
        )
        wait_until(
            lambda: guest.succeeds("grep -q RUNNING /proc/asound/Loopback/pcm1c/sub0/status"), "arecord to begin"
        )

    def forget(self) -> None:
        self.start = int(self.guest.run(f"stat -c %s {FILE}")) // 8 * 8

    def data(self, most: int = 2_000_000) -> bytes:
        """The latest of what has come since `forget`."""
        end = int(self.guest.run(f"stat -c %s {FILE}")) // 8 * 8
        start = max(self.start, end - most)
        return self.guest.attempt(f"tail -c +{start + 1} {FILE} | head -c {end - start}").data

    def listen(self, seconds: float) -> list[Frame]:
        """The next frames of 16 bits."""
        self.forget()
        self.guest.run(f"sleep {seconds}")
        samples = array.array("h", self.data())
        return list(zip(samples[0::2], samples[1::2], strict=True))

    def close(self) -> None:
        self.recorder.stop()
