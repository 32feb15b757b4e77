"""One QEMU process, with its two channels: the monitor, and the agent inside the guest."""

import itertools
import json
import socket
import subprocess
import time
from pathlib import Path
from typing import Any

from harness.checks import Failure, wait_until


class Channel:
    """Lines of JSON, where a reply carries its request's id."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.socket, self.far_end = socket.socketpair()
        self.received = b""
        self.ids = itertools.count()

    def qemu_arguments(self) -> list[str]:
        return ["-chardev", f"socket,id={self.name},fd={self.far_end.fileno()}"]

    def ask(self, request: dict[str, Any], timeout: float) -> dict[str, Any]:
        identity = next(self.ids)
        deadline = time.monotonic() + timeout
        self.socket.settimeout(timeout)
        self.socket.sendall(json.dumps({**request, "id": identity}).encode() + b"\n")
        while True:
            try:
                reply: dict[str, Any] = json.loads(self.read_line(deadline))
            except ValueError:
                continue  # A power cut leaves half a line.
            if reply.get("id") != identity:
                continue
            if "error" in reply:
                raise Failure(f"the {self.name} refused {request}: {reply['error']}")
            return reply

    def read_line(self, deadline: float) -> bytes:
        while b"\n" not in self.received:
            self.socket.settimeout(max(deadline - time.monotonic(), 0.001))
            if not (data := self.socket.recv(1 << 20)):
                raise ConnectionError("QEMU has exited")
            self.received += data
        line, _, self.received = self.received.partition(b"\n")
        return line


class Qemu:
    def __init__(self, folder: Path, command: list[str]) -> None:
        self.monitor_channel = Channel("monitor")
        self.agent_channel = Channel("agent")
        channels = (self.monitor_channel, self.agent_channel)
        for channel in channels:
            command = command + channel.qemu_arguments()
        self.process = subprocess.Popen(
            [*command, "-mon", "monitor,mode=control"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            pass_fds=[channel.far_end.fileno() for channel in channels],
        )
        for channel in channels:
            channel.far_end.close()
        self.monitor("qmp_capabilities")

    def monitor(self, command: str, **arguments: object) -> Any:
        return self.monitor_channel.ask({"execute": command, "arguments": arguments}, timeout=120)["return"]

    def agent(self, operation: str, *arguments: object, timeout: float = 120) -> Any:
        return self.agent_channel.ask({"operation": operation, "arguments": arguments}, timeout)["result"]

    def agent_answers(self) -> bool:
        try:
            self.agent("ping", timeout=2)
        except TimeoutError:
            return False
        return True

    def wait_for_agent(self) -> None:
        wait_until(self.agent_answers, "the guest to boot", timeout=600)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.monitor_channel.socket.close()
        self.agent_channel.socket.close()
