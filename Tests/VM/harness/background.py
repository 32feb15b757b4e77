"""Commands that run in the guest while a scenario goes on."""

import itertools
import json
from typing import Any

from harness.checks import wait_until
from harness.guest import Guest


class Job:
    numbers = itertools.count()

    def __init__(self, guest: Guest, command: str) -> None:
        self.guest = guest
        self.command = command
        self.name = f"/run/job{next(self.numbers)}"
        guest.run(f"""
            : >{self.name}.out
            (set +e; {command} >{self.name}.out 2>{self.name}.err & echo $! >{self.name}.pid; wait $!
             echo $? >{self.name}.status) &""")

    def output(self) -> str:
        return self.guest.run(f"cat {self.name}.out")

    def errors(self) -> str:
        return self.guest.attempt(f"cat {self.name}.err").output

    def reports(self) -> list[Any]:
        """What a command with --json has printed so far."""
        return [json.loads(line) for line in self.output().splitlines() if line.endswith("}")]

    def wait(self) -> int:
        """Returns its exit status."""
        return int(wait_until(lambda: self.guest.attempt(f"cat {self.name}.status").output, f"`{self.command}` to end"))

    def stop(self) -> int:
        self.guest.run(f"kill $(cat {self.name}.pid)")
        return self.wait()


class TouchWatch(Job):
    """The touches that reach the kiosk from now on."""

    def __init__(self, guest: Guest) -> None:
        super().__init__(guest, "tactus touch watch --json")
        wait_until(self.reports, "the watch to begin")

    def steps(self, phase: str) -> list[Any]:
        return [report for report in self.reports() if report.get("phase") == phase]
