"""The kiosk in the guest, driven through its command line."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from harness.checks import check, wait_until
from harness.guest import Guest
from harness.picture import Rect

LOG = "/run/kiosk.log"


@dataclass(frozen=True)
class View:
    frame: Rect
    visible: bool
    alpha: float
    value: float | None
    text: str | None
    hit: Rect | None

    def point(self, across: float = 0.5, down: float = 0.5) -> tuple[float, float]:
        x, y, width, height = self.frame
        return x + width * across, y + height * down


class Kiosk:
    def __init__(self, guest: Guest) -> None:
        """Talks to a kiosk that something else starts, such as the service."""
        self.guest = guest

    @staticmethod
    def start(guest: Guest, arguments: str = "") -> "Kiosk":
        """Starts `tactus run ARGUMENTS` as root, and waits until it answers."""
        guest.run(f"""
            rm -f /run/kiosk.status
            (set +e; tactus run {arguments} >>{LOG} 2>&1 & echo $! >/run/kiosk.pid; wait $!
             echo $? >/run/kiosk.status) &""")
        kiosk = Kiosk(guest)

        def answers() -> bool:
            check(not guest.succeeds("test -e /run/kiosk.status"), "the kiosk to keep running")
            return kiosk.answers()

        wait_until(answers, "the kiosk to answer")
        return kiosk

    def stop(self, signal: str = "TERM") -> int:
        """Ends what `start` started, and returns its exit status."""
        self.guest.run(f"kill -{signal} $(cat /run/kiosk.pid)")
        return int(wait_until(lambda: self.guest.attempt("cat /run/kiosk.status").output, "the kiosk to exit"))

    def log(self) -> str:
        return self.guest.attempt(f"cat {LOG}").output

    def answers(self) -> bool:
        return self.guest.succeeds("tactus status")

    def command(self, arguments: str) -> str:
        return self.guest.run(f"tactus {arguments}")

    def status(self) -> Any:
        return json.loads(self.command("status --json"))

    def wait_for(self, **wanted: object) -> Any:
        """Returns the first status that has these values."""

        def matching() -> Any:
            status = self.status()
            return status if all(status[key] == value for key, value in wanted.items()) else None

        return wait_until(matching, f"the status to have {wanted}")

    def views(self) -> dict[str, View]:
        def parse(view: Any) -> View:
            x, y, width, height = map(round, view["frame"])
            hit = tuple(view["hit"]) if view["hit"] else None
            return View((x, y, width, height), view["visible"], view["alpha"], view.get("value"), view.get("text"), hit)

        return {view["id"]: parse(view) for view in json.loads(self.command("ui --json"))["views"]}

    def view(self, name: str) -> View:
        views = self.views()
        check(name in views, f"a view named {name}")
        return views[name]

    def weight(self) -> tuple[float, int, int]:
        """Of the service's kiosk: its own memory in MB, its threads and its descriptors."""
        own = "awk '/^RssAnon/ { print $2 }' status; ls task | wc -l; ls fd | wc -l"
        counts = self.guest.run(f"cd /proc/$(systemctl show --value --property MainPID tactus); {own}").split()
        return int(counts[0]) / 1024, int(counts[1]), int(counts[2])

    def check_steady(self, what: str, work: Callable[[], None]) -> None:
        """Does the work twice, and fails if the second time leaves anything more behind."""
        # Transparent huge pages move the resident size by 2 MB at a time, with no allocation.
        self.guest.run("echo never >/sys/kernel/mm/transparent_hugepage/enabled")
        weights = []
        for _ in range(2):
            work()
            self.guest.run("sleep 8")
            weights.append(self.weight())
        (memory, threads, descriptors), after = weights
        print(f"  {what}: {memory:.1f} MB, then {after[0]:.1f} MB")
        check(
            after[0] < memory + 2 and after[1] <= threads and after[2] <= descriptors, f"no growth, but got {weights}"
        )
