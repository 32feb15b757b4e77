"""Stands in for the AirPlay receiver at its two pipes, and for the service that starts it."""

import base64
import os
import socketserver
import threading
from contextlib import suppress
from pathlib import Path

from albums import Album
from subject import Subject, wait_until

PIPES = Path("/run/tactus-airplay")
# A tenth of a second.
SAMPLE_BYTES = 17640


class AgreeableAdmin(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        self.rfile.read()
        self.wfile.write(b"{}\n")


def lay_out_services() -> None:
    """Scripts/soak gives the test a /run of its own."""
    PIPES.mkdir()
    for name in ("sound", "metadata"):
        os.mkfifo(PIPES / name)
    server = socketserver.UnixStreamServer("/run/tactus-admin", AgreeableAdmin)
    threading.Thread(target=server.serve_forever, daemon=True).start()


def item(code: str, data: bytes = b"") -> bytes:
    head = f"<item><type>73736e63</type><code>{code.encode().hex()}</code><length>{len(data)}</length>\n"
    return head.encode() + b'<data encoding="base64">\n' + base64.b64encode(data) + b"</data></item>\n"


def switch(kiosk: Subject, is_on: bool) -> None:
    def open_pipes() -> set[Path]:
        paths = set()
        for link in Path(f"/proc/{kiosk.process.pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                paths.add(link.readlink())
        return paths.intersection(PIPES.iterdir())

    kiosk.call("config", "set", "airplay.enabled", "on" if is_on else "off")
    wait_until(lambda: len(open_pipes()) == (2 if is_on else 0), "the receiver's pipes to be opened or closed")


def play(kiosk: Subject, album: Album, says_goodbye: bool) -> None:
    """One song, until it is heard. Without a goodbye, it ends as a receiver that has crashed would."""
    title = f"Sent {album.number}"

    def is_heard() -> bool:
        sound.write(os.urandom(SAMPLE_BYTES))
        status = kiosk.call("status")
        shown = (status["track"] or {}).get("title")
        return (status["source"], status["state"], shown) == ("airplay", "playing", title)

    with (PIPES / "metadata").open("wb") as metadata, (PIPES / "sound").open("wb", buffering=0) as sound:
        song = item("mdst") + item("minm", title.encode()) + item("mden")
        metadata.write(item("pbeg") + song + item("PICT", album.cover()[1]))
        metadata.flush()
        wait_until(is_heard, "the phone to be heard")
        wait_until(lambda: is_heard() and kiosk.shows_cover(album.colour), "the phone's cover")
        if says_goodbye:
            metadata.write(item("pend"))
    wait_until(lambda: kiosk.call("status")["source"] != "airplay", "the queue to get the sound back")
