"""Booting takes most of a minute, so each kind of machine boots once and every scenario starts from its snapshot."""

import contextlib
import fcntl
import hashlib
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness.checks import check_equal, wait_until
from harness.guest import Guest
from harness.hardware import Hardware
from harness.lossy_disk import LossyDisk

SETTLE = """
    systemctl is-system-running --wait || true
    udevadm settle
    modprobe -a evdev snd-usb-audio usb-storage sd_mod || true
    sync
"""


@contextlib.contextmanager
def running(
    folder: Path, image: Path, hardware: Hardware, snapshot: Path | None, lossy: bool = False
) -> Iterator[Guest]:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "host").mkdir(parents=True)
    (folder / "image").symlink_to(image)
    backing = ["-F", "qcow2", "-b", snapshot / "disk.qcow2"] if snapshot else ["-F", "raw", "-b", image / "disk"]
    subprocess.run(["qemu-img", "create", "-q", "-f", "qcow2", *map(str, backing), folder / "disk.qcow2"], check=True)
    if lossy:
        subprocess.run(["qemu-img", "convert", folder / "disk.qcow2", folder / "disk.raw"], check=True)
    lossy_disk = LossyDisk(folder / "disk.raw", seed=1) if lossy else None
    guest = Guest(folder, hardware, snapshot / "memory" if snapshot else None, lossy_disk)
    try:
        guest.qemu.wait_for_agent()
        guest.run(f"date -s @{time.time():.0f}")
        if snapshot and hardware.sound_card:
            guest.run("amixer -q set Master 100% unmute")  # At any other level QEMU changes the samples.
        yield guest
    finally:
        guest.qemu.stop()
        (folder / "disk.raw").unlink(missing_ok=True)


def save(guest: Guest) -> None:
    guest.qemu.monitor("migrate-set-parameters", **{"max-bandwidth": 1 << 40})
    guest.qemu.monitor("migrate", uri="exec:cat >memory")

    def outcome() -> str | None:
        status: str = guest.qemu.monitor("query-migrate")["status"]
        return status if status in ("completed", "failed") else None

    check_equal(wait_until(outcome, "the snapshot to be saved", timeout=300), "completed", "the snapshot")


def snapshot_of(image: Path, hardware: Hardware) -> Path:
    version = subprocess.check_output([hardware.command()[0], "--version"])
    key = hashlib.sha256(repr((hardware.command(), SETTLE, version)).encode()).hexdigest()[:12]
    folder = image / f"snapshot-{key}"
    with open(image / f"snapshot-{key}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".complete").exists():
            print("Booting a new kind of machine, once.", flush=True)
            with running(folder, image, hardware, snapshot=None) as guest:
                guest.run(SETTLE, timeout=600)
                save(guest)
            (folder / ".complete").touch()
    return folder
