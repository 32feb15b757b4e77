"""All that befalls the kiosk between two changes of track."""

import os
import random
import shutil
import signal
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress

import phone
from albums import COUNT, WORDS, Album
from connection import Refusal
from generated_library import flac
from subject import PANEL, Subject, wait_until

ARRIVALS_KEPT = 20
CROWD = 4


class Traffic:
    def __init__(self, kiosk: Subject, chance: random.Random) -> None:
        self.kiosk, self.chance = kiosk, chance
        self.counts: Counter[str] = Counter()

    def stir(self, kills_any_worker: bool, has_phones: bool) -> None:
        odds: dict[Callable[[], None], float] = {
            self.touch: 0.3,
            self.run_command: 0.1,
            self.serve_mpd_client: 0.3,
            self.shape_sound: 0.05,
            self.drag_equaliser: 0.02,
            self.play_from_phone: 0.05 if has_phones else 0,
            self.drop_client: 0.02,
            self.idle: 0.01,
            self.rescan: 0.005,
            self.kill_worker: 0.15 if kills_any_worker else 0,
        }
        for action, likelihood in odds.items():
            if self.chance.random() < likelihood:
                action()

    def any_album(self) -> Album:
        return Album(self.chance.randrange(COUNT))

    def touch(self) -> None:
        """A few gestures, most of them aimed at something, so that they lead deep into the pages."""
        if self.chance.random() < 0.5 and "library" in self.kiosk.views():
            self.kiosk.call("touch", "view", "artwork")
            self.kiosk.call("clock", "advance", 0.5)
            self.kiosk.call("touch", "view", self.chance.choice(["library", "library", "queue"]))
        self.wander()

    def wander(self) -> None:
        for _ in range(self.chance.randint(1, 8)):
            self.kiosk.call("clock", "advance", self.chance.uniform(0.05, 0.6))
            views = self.kiosk.views()
            # The settings reach beyond the kiosk, to this machine's sound cards and its power.
            if any(name.startswith("settings.") for name in views):
                return
            targets = [view["hit"] for view in views.values() if view["hit"]]
            self.gesture(self.chance.choice([*targets, (0, 0, *PANEL)]))

    def gesture(self, area: tuple[int, int, int, int]) -> None:
        left, top, width, height = area
        x, y = left + self.chance.random() * width, top + self.chance.random() * height
        kind = self.chance.choice(["tap", "tap", "tap", "hold", "drag", "drag"])
        self.kiosk.call("touch", "down", x, y)
        if kind == "hold":
            self.kiosk.call("clock", "advance", 0.7)
        if kind == "drag":
            across, down = self.chance.uniform(-60, 60), self.chance.uniform(-60, 40)
            for _ in range(self.chance.randint(2, 6)):
                x, y = x + across, y + down
                self.kiosk.call("clock", "advance", 0.02)
                self.kiosk.call("touch", "move", x, y)
        self.kiosk.call("touch", "cancel" if self.chance.random() < 0.05 else "up", x, y)
        self.counts["gestures"] += 1

    def run_command(self) -> None:
        track, word = self.kiosk.music / self.any_album().track, self.chance.choice(WORDS)
        commands: list[list[object]] = [
            ["status", "--json"],
            ["queue"],
            ["queue", "add", track.parent.parent],
            ["volume", self.chance.randint(0, 100)],
            ["mute"],
            ["shuffle"],
            ["pause"],
            ["stop"],
            ["hud", word, self.chance.random()],
            ["library", "search", word],
            ["library", "albums", track.parent.parent.name],
            ["playlist", "add", "Soak", track],
            ["logs"],
            ["config", "reload"],
        ]
        self.kiosk.command(*self.chance.choice(commands))
        self.counts["commands"] += 1

    def shape_sound(self) -> None:
        """Each stage comes and goes, and so do the meters."""
        choices = {
            "audio.eq": ["off", "warm", f"peak {self.chance.randint(20, 20000)} 6 1"],
            "audio.bass": ["0", "-6", "9"],
            "audio.mono": ["on", "off"],
            "audio.crossfade": ["off", "0.05s"],
        }
        name = self.chance.choice(list(choices))
        self.kiosk.call("config", "set", name, self.chance.choice(choices[name]))
        # They take the place of the cover, which every change of track looks for.
        for meters in (self.chance.choice(["vu", "spectrum"]), "off"):
            self.kiosk.call("config", "set", "ui.meters", meters)
            self.kiosk.call("clock", "advance", 0.5)
        self.counts["changes to the sound"] += 1

    def drag_equaliser(self) -> None:
        def step_towards_it() -> bool:
            """From wherever it is: the library opens where it was left, and closes when chosen music starts."""
            views = self.kiosk.views()
            if "eq.curve" in views:
                self.gesture(views["eq.curve"]["hit"])
                return True
            way = ("settings.equaliser", "settings", "back")
            step = next((name for name in way if name in views), None)
            if step is None:
                self.kiosk.return_to_now_playing()
                self.kiosk.show_controls()
            with suppress(Refusal):
                self.kiosk.call("touch", "view", step or "library")
            self.kiosk.call("clock", "advance", 0.5)
            return False

        self.kiosk.return_to_now_playing()
        wait_until(step_towards_it, "the way to the equaliser")
        self.wander()
        self.counts["visits to the equaliser"] += 1

    def play_from_phone(self) -> None:
        self.kiosk.return_to_now_playing()
        phone.switch(self.kiosk, is_on=True)
        phone.play(self.kiosk, self.any_album(), says_goodbye=self.chance.random() < 0.7)
        phone.switch(self.kiosk, is_on=self.chance.random() < 0.8)
        self.counts["AirPlay sessions"] += 1

    def serve_mpd_client(self) -> None:
        track, word = self.any_album().track, self.chance.choice(WORDS)
        picture = "readpicture" if track.suffix in (".flac", ".mp3") else "albumart"
        commands = [
            "status",
            "currentsong",
            "playlistinfo",
            "stats",
            "listplaylists",
            "idle\nnoidle",
            f"setvol {self.chance.randint(0, 100)}",
            f'search any "{word} {self.chance.randrange(100)}"',
            f'list album artist "{track.parts[0]}"',
            f'lsinfo "{track.parts[0]}"',
            f'add "{track.parts[0]}"',
            f'{picture} "{track}" 0',
        ]
        with self.kiosk.client("mpd") as client:
            for command in self.chance.sample(commands, 3):
                client.ask(command)
                self.counts["MPD commands"] += 1

    def drop_client(self) -> None:
        """One that hangs up while it is being answered."""
        requests = [("mpd", "listallinfo"), ("mpd", "idle"), ("control", "status watch"), ("control", "screenshot")]
        socket, request = self.chance.choice(requests)
        with self.kiosk.client(socket) as client:
            client.send(request)
            client.stream.read(100 if request == "listallinfo" else 1)
        self.counts["dropped clients"] += 1

    def serve_crowd(self) -> None:
        """SQLite keeps a descriptor for each reader of the largest crowd so far, which must not be left to chance."""
        with ExitStack() as clients:
            for _ in range(CROWD):
                client = clients.enter_context(self.kiosk.client("mpd"))
                client.send("listallinfo")
                client.stream.read(100)

    def idle(self) -> None:
        """Long enough for the screen to blank."""
        self.kiosk.call("clock", "advance", 3600)
        self.counts["idle hours"] += 1

    def rescan(self) -> None:
        """One album arrives, one is retagged and one goes. Half of the time, the scanner is killed at its work."""
        number, arrivals = self.counts["rescans"], self.kiosk.folder / "arrivals"
        for album, title in ((number, f"arrived{number}x"), (number - 1, f"retagged{number}x")):
            (arrivals / str(album)).mkdir(exist_ok=True)
            (arrivals / str(album) / "1.flac").write_bytes(flac([title, "Guest", str(album), "1", "2001", "Folk"]))
        shutil.rmtree(arrivals / str(number - ARRIVALS_KEPT), ignore_errors=True)
        self.kiosk.command("library", "scan", "--no-wait")
        if self.chance.random() < 0.5:
            self.kill("scan")

        def is_catalogued() -> bool:
            self.kiosk.wait_for_scans()
            titles = [f"arrived{number}x", f"retagged{number}x", f"arrived{number - 1}x"]
            with self.kiosk.client("mpd") as client:
                found = [any(b"file: " in line for line in client.ask(f"find title {title}")) for title in titles]
            tracks = self.kiosk.call("library", "status")["tracks"]
            return found == [True, True, False] and tracks == COUNT + min(number + 2, ARRIVALS_KEPT)

        wait_until(is_catalogued, "a rescan to find what changed")
        self.counts["rescans"] += 1

    def kill_worker(self) -> None:
        if self.chance.random() < 0.5:  # Then it is in the middle of a job.
            self.kiosk.call("play", self.kiosk.music / self.any_album().track)
        self.kill(self.chance.choice(["play", "covers"]))

    def kill(self, mode: str) -> None:
        doomed = {pid for pid, its_mode in self.kiosk.workers().items() if its_mode == mode}
        for pid in doomed:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
                self.counts[f"killed {mode} workers"] += 1
        wait_until(lambda: doomed.isdisjoint(self.kiosk.workers()), f"a dead {mode} worker to be reaped")
