"""What the kiosk and its workers hold, and how much more they may come to hold."""

import re
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from processes import megabytes, threads
from subject import Breach, Subject, wait_until

GROWTH_LIMIT_MB = 5
# After the kiosk has returned its freed memory, and before an idle cover worker exits.
REST_SECONDS = 5


@dataclass(frozen=True)
class Weight:
    pid: int
    megabytes: float
    threads: int
    descriptors: Counter[str]


Weights = dict[str, Weight]


def descriptors(pid: int) -> Counter[str]:
    """By what they lead to, so that a failure can name a leak."""
    targets: Counter[str] = Counter()
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            targets[re.sub(r":\[\d+\]$", "", str(link.readlink()))] += 1
    return targets


def own_megabytes(pid: int) -> float:
    """Without pages of code and fonts. The kernel drops those when it likes, which would hide a leak."""
    return megabytes(pid, "status", "RssAnon", "RssShmem", "VmSwap")


def weigh_process(pid: int) -> Weight:
    """The least of a few readings, since a checkpoint or a departing client holds things for a moment."""
    readings = []
    for _ in range(5):
        readings.append((own_megabytes(pid), len(threads(pid)), descriptors(pid)))
        time.sleep(0.1)
    sizes, thread_counts, held = zip(*readings, strict=True)
    return Weight(pid, min(sizes), min(thread_counts), min(held, key=Counter.total))


def weigh(kiosk: Subject) -> Weights:
    """Soon after a change, when there should be one worker for sound and one for covers."""
    time.sleep(REST_SECONDS)
    wait_until(lambda: sorted(kiosk.workers().values()) == ["covers", "play"], "just two workers to be left", 5)
    pids = {mode: pid for pid, mode in kiosk.workers().items()} | {"kiosk": kiosk.process.pid}
    return {name: weigh_process(pids[name]) for name in ("kiosk", "play", "covers")}


def check_growth(before: Weights, after: Weights) -> None:
    # A worker that has shrunk does not excuse a kiosk that has grown.
    growth = sum(max(0, after[name].megabytes - before[name].megabytes) for name in before)
    breaches = [f"memory grew by {growth:.1f} MB"] if growth >= GROWTH_LIMIT_MB else []
    for name in before:
        if after[name].threads > before[name].threads:
            breaches.append(f"the {name} process has more threads")
        if after[name].descriptors.total() > before[name].descriptors.total():
            gained = ", ".join(after[name].descriptors - before[name].descriptors)
            breaches.append(f"the {name} process has more descriptors ({gained})")
    if breaches:
        raise Breach(", and ".join(breaches))
