"""The instructions that QEMU's Raspberry Pi 3 executes before the player's first frame and its first resumed sample."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import Kiosk, Picture, check, wait_until
from harness.builds import Builds
from harness.card import DATA, Card
from harness.guest import CHECKOUT
from harness.images import get_image, get_previous_image
from harness.pi import BOOT_SECONDS, HEIGHT, WIDTH, Pi, powered
from harness.registry import host_scenario
from harness.sound import HEADER_BYTES

# Each instruction takes 1 ns of the guest's time, and the time in which all four cores are idle is skipped.
COUNT_INSTRUCTIONS = ("-icount", "shift=0,sleep=off")
POLL_SECONDS = 0.2
SPLASH_FILE = CHECKOUT / "Board/image/root/usr/lib/tactus-image/splash.txt"
WRITE_TONE = """python3 -c '
import wave
with wave.open("/srv/music/Tone.wav", "wb") as file:
    file.setparams((2, 2, 48000, 0, "NONE", ""))
    file.writeframes((bytes([0, 16]) * 240 + bytes([0, 240]) * 240) * 200 * 30)'"""


@dataclass(frozen=True)
class Sample:
    """The state of the machine after `instruction_count` instructions, summed over its cores."""

    instruction_count: int
    screen: Picture
    has_sound: bool

    @property
    def shows_player(self) -> bool:
        """The console and the splash are mostly pure black, and the player's background is not."""
        return self.screen.rgb.count(0) < len(self.screen.rgb) / 2


@dataclass(frozen=True)
class BootCounts:
    first_frame: int
    first_sample: int


def prepare_card(image: Card, directory: Path) -> Card:
    """Returns a card that has finished its first boot, and was shut down while it played."""
    directory.mkdir()
    card = image.written_to(directory / "card.img")
    card.debugfs(DATA, "rm /state/guide.json", "-w")
    # With -icount, a busy host causes no timeout in the guest.
    with powered(Pi(directory, card, qemu_arguments=("-icount", "shift=0"))) as pi:
        pi.wait_for_agent()
        pi.attempt("systemctl is-system-running --wait", timeout=BOOT_SECONDS)
        kiosk = Kiosk(pi)
        wait_until(kiosk.answers, "the player to answer", BOOT_SECONDS)
        pi.run(WRITE_TONE)
        for command in ("config set player.play_on_boot on", "repeat all", "play /srv/music/Tone.wav"):
            pi.run(f"TACTUS_TIMEOUT=100 tactus {command}")
        pi.record("usb").wait_for_sound()
        pi.run("systemd-run --on-active=1 systemctl reboot")
        pi.wait_for_restart()
    return card


def sample_boot(card: Card, directory: Path) -> Iterator[Sample]:
    """Boots `card` with no agent, and pauses the machine for each sample."""
    pi = Pi(directory, card, qemu_arguments=COUNT_INSTRUCTIONS, has_agent=False)
    deadline = time.monotonic() + 2 * BOOT_SECONDS
    try:
        while True:
            check(time.monotonic() < deadline, f"the boot to finish within {2 * BOOT_SECONDS} s")
            time.sleep(POLL_SECONDS)
            pi.qemu.monitor("stop")
            pi.qemu.monitor("screendump", filename="screen.ppm")
            screen = Picture.from_ppm((directory / "screen.ppm").read_bytes())
            has_sound = bool((directory / "usb.wav").read_bytes()[HEADER_BYTES:].strip(b"\0"))
            yield Sample(pi.qemu.monitor("query-replay")["icount"], screen, has_sound)
            pi.qemu.monitor("cont")
    finally:
        pi.qemu.stop()


def measure_boot(card: Card, directory: Path) -> tuple[BootCounts, list[Sample]]:
    """Also returns each distinct screen before the first frame, which is saved as a PNG file."""
    early_samples: list[Sample] = []
    first_frame = first_sample = 0
    for sample in sample_boot(card, directory):
        if not first_frame and (not early_samples or sample.screen != early_samples[-1].screen):
            (directory / f"screen-{sample.instruction_count // 10**6:06}M.png").write_bytes(sample.screen.png())
            early_samples.append(sample)
        if sample.shows_player:
            first_frame = first_frame or sample.instruction_count
        if sample.has_sound:
            first_sample = first_sample or sample.instruction_count
        if first_frame and first_sample:
            break
    print(f"  {directory.name}: first frame {first_frame / 1e9:.2f} G, first sample {first_sample / 1e9:.2f} G")
    return BootCounts(first_frame, first_sample), early_samples[:-1]


def render_splash() -> Picture:
    rows = SPLASH_FILE.read_text().split()
    margin = bytes((WIDTH - len(rows)) // 2 * 3)
    band = b"".join(
        margin + bytes(round(int(level) * 255 / 7) for level in row for _ in range(3)) + margin for row in rows
    )
    padding = bytes((HEIGHT - len(rows)) // 2 * WIDTH * 3)
    return Picture(WIDTH, HEIGHT, padding + band + padding)


def check_only_splash_shows(samples: list[Sample]) -> None:
    """The screen is black, then has the splash, and keeps it until the first frame. A sample may catch either of those
    two partly drawn."""
    splash = render_splash()
    screens = [sample.screen for sample in samples]
    check(splash in screens, "the splash to appear")
    index = screens.index(splash)
    print(f"  splash {samples[index].instruction_count / 1e9:.2f} G")
    for sample in samples[:index]:
        drawn_bytes = sample.screen.rgb.rstrip(b"\0")
        check(splash.rgb.startswith(drawn_bytes), f"no text after {sample.instruction_count} instructions")
    for sample in samples[index + 1 :]:
        half = len(splash.rgb) // 2
        check(
            sample.screen.rgb[half:] == splash.rgb[half:], f"the splash after {sample.instruction_count} instructions"
        )


@host_scenario
def it_takes_half_the_instructions_and_shows_no_text(builds: Builds, directory: Path) -> None:
    previous, _ = measure_boot(prepare_card(get_previous_image(), directory / "previous"), directory / "previous")
    current, samples = measure_boot(prepare_card(get_image(builds), directory / "current"), directory / "current")
    check_only_splash_shows(samples)
    check(2 * current.first_frame <= previous.first_frame, f"half the instructions to the frame: {previous}, {current}")
    check(2 * current.first_sample <= previous.first_sample, f"half as many to the sample: {previous}, {current}")
