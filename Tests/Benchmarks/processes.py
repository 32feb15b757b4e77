"""How to start a kiosk that needs no device, and what a process holds, from /proc."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def tactus_command(tactus: Path, music: Path, folder: Path) -> list[str | Path]:
    command: list[str | Path] = [tactus, "run", music, "--display", "memory:800x480", "--audio", "none"]
    command += ["--config", folder / "tactus.conf", "--state-dir", folder / "state", "--socket", folder / "control"]
    return command


@contextmanager
def running(command: list[str | Path]) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def threads(pid: int) -> list[Path]:
    return list(Path(f"/proc/{pid}/task").iterdir())


def family(pid: int) -> list[int]:
    """The process, and then its children."""
    members = [pid]
    for thread in threads(pid):
        with suppress(FileNotFoundError, ProcessLookupError):  # The thread has just ended.
            members += map(int, (thread / "children").read_text().split())
    return members


def megabytes(pid: int, table: str, *fields: str) -> float:
    """The sum of some fields of a table such as smaps_rollup."""
    rows = [line.split() for line in Path(f"/proc/{pid}/{table}").read_text().splitlines()]
    return sum(int(row[1]) for row in rows if row[0].removesuffix(":") in fields) / 1024


def pss(pid: int) -> float:
    return megabytes(pid, "smaps_rollup", "Pss")
