"""Changes the track in each of the ways that people do, and checks that the new track and its cover really came."""

import random
from collections import Counter

from albums import SECONDS, Album
from subject import Subject, wait_until

# A screenshot costs more than the change that it checks.
SCREENSHOT_INTERVAL = 13


class Changes:
    def __init__(self, kiosk: Subject, chance: random.Random) -> None:
        self.kiosk, self.chance = kiosk, chance
        self.counts: Counter[str] = Counter()

    def change_to(self, album: Album) -> None:
        self.kiosk.return_to_now_playing()
        ways = {self.by_socket: 8, self.by_command: 2, self.by_mpd: 4, self.by_touch: 5, self.by_running_out: 1}
        way = self.chance.choices(list(ways), list(ways.values()))[0]
        way(album)
        self.expect(album)
        self.counts[way.__name__] += 1

    def expect(self, album: Album) -> None:
        path = str(self.kiosk.music / album.track)

        def is_playing() -> bool:
            status = self.kiosk.call("status")
            is_current = (status["track"] or {}).get("path") == path
            return is_current and status["state"] == "playing" and status["position"] > 0

        wait_until(is_playing, f"{album.track} to play")
        wait_until(lambda: self.kiosk.views()["artwork"]["text"] == path, f"the cover of {album.track}")
        for step in (0.25, 3.5):  # Into the fade, and then past it and any HUD.
            self.kiosk.call("clock", "advance", step)
        if album.number % SCREENSHOT_INTERVAL == 0:
            wait_until(lambda: self.kiosk.shows_cover(album.colour), f"the pixels of the cover of {album.track}")

    def by_socket(self, album: Album) -> None:
        self.kiosk.call("play", self.kiosk.music / album.track)

    def by_command(self, album: Album) -> None:
        self.kiosk.command("play", self.kiosk.music / album.track)

    def by_mpd(self, album: Album) -> None:
        with self.kiosk.client("mpd") as client:
            client.ask(f'command_list_begin\nclear\nadd "{album.track}"\nplay\ncommand_list_end')

    def by_touch(self, album: Album) -> None:
        self.queue_next(album)
        self.kiosk.show_controls()
        self.kiosk.call("touch", "view", "next")

    def by_running_out(self, album: Album) -> None:
        self.queue_next(album)
        self.kiosk.call("seek", SECONDS - 0.1)

    def queue_next(self, album: Album) -> None:
        status = self.kiosk.call("status")
        if status["state"] != "playing" or status["position"] > SECONDS - 20:
            self.by_socket(Album(0))
        self.kiosk.call("repeat", "off")
        self.kiosk.call("queue", "next", self.kiosk.music / album.track)
