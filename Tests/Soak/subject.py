"""The kiosk under test, and the ways to reach it."""

import io
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from connection import Connection, Refusal
from PIL import Image  # type: ignore[import-not-found]
from processes import family, tactus_command

# Seconds without an answer or an effect that count as a hang.
TIMEOUT = 60
PANEL = (800, 480)
# What JPEG and WebP may do to a flat colour.
COLOUR_TOLERANCE = 6


class Breach(Exception):
    """Tactus has failed the test."""


def wait_until(condition: Callable[[], object], what: str, timeout: float = TIMEOUT) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise Breach(f"waited {timeout} s for {what}")
        time.sleep(0.01)


class Subject:
    def __init__(self, tactus: Path, music: Path, folder: Path, process: subprocess.Popen[bytes]) -> None:
        self.tactus, self.music, self.folder, self.process = tactus, music, folder, process
        self.control = Connection(folder / "control", TIMEOUT)

    def call(self, *words: object) -> Any:
        return self.control.call(" ".join(quote(str(word)) for word in words))

    def command(self, *words: object) -> None:
        """Through the real command line."""
        line = [str(word) for word in (self.tactus, *words, "--socket", self.folder / "control")]
        done = subprocess.run(line, capture_output=True, env=os.environ | {"TACTUS_TIMEOUT": str(TIMEOUT)})
        if done.returncode != 0:
            raise Breach(f"{line[1:]} ended with {done.returncode}: {done.stderr.decode(errors='replace')}")

    def client(self, socket: str) -> closing[Connection]:
        return closing(Connection(self.folder / socket, TIMEOUT))

    def views(self) -> dict[str, Any]:
        return {view["id"]: view for view in self.call("ui")["views"] if view["visible"]}

    def pixel(self, x: int, y: int) -> tuple[int, ...]:
        self.call("screenshot")
        return tuple(Image.open(io.BytesIO(self.control.attachment)).getpixel((x, y))[:3])

    def shows_cover(self, colour: tuple[int, ...]) -> bool:
        self.call("clock", "advance", 3.5)
        x, y, width, height = self.views()["artwork"]["frame"]
        shown = self.pixel(x + width // 2, y + height // 3)
        return all(abs(a - b) <= COLOUR_TOLERANCE for a, b in zip(shown, colour, strict=True))

    def return_to_now_playing(self) -> None:
        def step_back() -> bool:
            self.call("screen", "on")
            self.call("clock", "advance", 1)
            views = self.views()
            way_back = next((name for name in ("sheet.close", "popover.close", "mini", "back") if name in views), None)
            if way_back:
                with suppress(Refusal):  # Music that was chosen a moment ago may have closed the page.
                    self.call("touch", "view", way_back)
            return way_back is None

        wait_until(step_back, "the way back to now playing")

    def show_controls(self) -> None:
        if self.views().get("next", {"alpha": 0})["alpha"] < 1:
            self.choose("artwork")

    def choose(self, name: str) -> None:
        """Taps a view once it has come, and lets what follows settle."""

        def has_come() -> bool:
            self.call("clock", "advance", 0.1)
            return name in self.views()

        wait_until(has_come, f"{name} to show")
        self.call("touch", "view", name)
        self.call("clock", "advance", 0.5)

    def workers(self) -> dict[int, str]:
        """The mode of each child, by its id. One that is dead and not yet reaped has none."""
        modes = {}
        for pid in family(self.process.pid)[1:]:
            with suppress(FileNotFoundError, ProcessLookupError):
                words = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
                modes[pid] = words[1] if len(words) > 1 else ""
        return modes

    def wait_for_scans(self) -> None:
        # A scan takes only idle time, so a busy machine may hold it up for long.
        wait_until(lambda: not self.call("library", "status")["scanning"], "a scan to end", 15 * TIMEOUT)


@contextmanager
def started(tactus: Path, music: Path, folder: Path) -> Iterator[Subject]:
    """On the manual clock, so that a fade or an idle hour takes no time. Sound keeps to the real one."""
    (folder / "arrivals").mkdir()
    # Each change waits to be heard, so a short buffer makes a short run.
    settings = [f"mpd.listen = {folder}/mpd", "library.cover_cache_mb = 64", "audio.buffer = 40"]
    # Random taps must not reach the public radio directory.
    settings.append("radio.directory_url = off")
    (folder / "tactus.conf").write_text("\n".join(settings))
    command = tactus_command(tactus, music, folder)
    command.insert(command.index(music) + 1, folder / "arrivals")
    # With nothing on its PATH, no stray touch can have it power this machine off.
    environment = os.environ | {"PATH": str(folder / "no-programs")}
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen([*command, "--clock", "manual"], stdout=log, stderr=log, env=environment)
    try:
        yield Subject(tactus, music, folder, process)
    finally:
        process.kill()
        process.wait()
