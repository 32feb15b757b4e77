"""A client of the control socket, or of a server of the MPD protocol."""

import json
import socket
import time
from pathlib import Path
from typing import Any


class Refusal(Exception):
    """The server answered with an error."""


class Connection:
    def __init__(self, path: Path, timeout: float | None = None) -> None:
        """With a `timeout`, a server that is silent for so many seconds raises TimeoutError."""
        with socket.socket(socket.AF_UNIX) as connection:
            deadline = time.monotonic() + (timeout or 120)
            while connection.connect_ex(str(path)) != 0:
                if time.monotonic() > deadline:
                    raise TimeoutError(f"nothing listens on {path}")
                time.sleep(0.001)
            connection.settimeout(timeout)
            self.stream = connection.makefile("rwb")
        # The bytes that came with the last reply.
        self.attachment = b""

    def close(self) -> None:
        self.stream.close()

    def send(self, line: str) -> None:
        self.stream.write(line.encode() + b"\n")
        self.stream.flush()

    def receive(self) -> bytes:
        if not (line := self.stream.readline()):
            raise ConnectionError("the server hung up")
        return line

    def call(self, line: str) -> Any:
        """A request of the control protocol."""
        self.send(line)
        while (reply := json.loads(self.receive())).get("more"):
            pass
        if not reply["ok"]:
            raise Refusal(f"{line}: {reply['error']}")
        self.attachment = self.stream.read(reply["bytes"])
        return reply["result"]

    def ask(self, line: str) -> list[bytes]:
        """A command of the MPD protocol."""
        self.send(line)
        lines = []
        while (reply := self.receive()) != b"OK\n":
            if reply.startswith(b"ACK"):
                raise Refusal(f"{line}: {reply.decode()}")
            if reply.startswith(b"binary: "):
                self.attachment = self.stream.read(int(reply.split()[1]))
            lines.append(reply)
        return lines
