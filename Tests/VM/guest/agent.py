"""Runs inside the test machine, and answers the harness: one line of JSON in, one out."""

import fcntl
import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any

PORT = "/dev/virtio-ports/agent"


def run(script: str, timeout: float) -> dict[str, Any]:
    # Files rather than pipes, so that a program left in the background does not hold up the reply.
    with tempfile.TemporaryFile(dir="/run") as output, tempfile.TemporaryFile(dir="/run") as errors:
        shell = subprocess.Popen(["/bin/sh", "-ec", script], stdout=output, stderr=errors, start_new_session=True)
        try:
            shell.wait(timeout)
        except subprocess.TimeoutExpired:
            os.killpg(shell.pid, signal.SIGKILL)
            raise
        output.seek(0)
        errors.seek(0)
        return {"status": shell.returncode, "output": output.read().hex(), "errors": errors.read().hex()}


def open_uinput(requests: list[tuple[int, int | str]]) -> int:
    descriptor = os.open("/dev/uinput", os.O_WRONLY)
    for request, argument in requests:
        if isinstance(argument, str):
            fcntl.ioctl(descriptor, request, bytes.fromhex(argument))
        else:
            fcntl.ioctl(descriptor, request, argument)
    return descriptor


def write(descriptor: int, data: str) -> int:
    return os.write(descriptor, bytes.fromhex(data))


OPERATIONS: dict[str, Callable[..., object]] = {
    "ping": lambda: None,
    "run": run,
    "open_uinput": open_uinput,
    "write": write,
    "close": os.close,
}


def answer(line: bytes) -> dict[str, Any]:
    request: dict[str, Any] = {}
    try:
        request = json.loads(line)
        return {"id": request["id"], "result": OPERATIONS[request["operation"]](*request["arguments"])}
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        return {"id": request.get("id"), "error": str(error)}


def main() -> None:
    while not os.path.exists(PORT):
        time.sleep(0.1)
    port = os.open(PORT, os.O_RDWR)
    with open(port, "rb") as requests, open(port, "wb", closefd=False) as replies:
        while True:
            if line := requests.readline():
                replies.write(b"\n" + json.dumps(answer(line)).encode() + b"\n")
                replies.flush()
            else:
                time.sleep(0.05)  # The port reads as ended while the harness is away.


main()
