"""The running machine, as a scenario sees it."""

import shlex
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness.checks import Skip, check, wait_until
from harness.hardware import Hardware
from harness.lossy_disk import LossyDisk
from harness.picture import Picture
from harness.qemu import Qemu
from harness.sound import Recording

CHECKOUT = Path(__file__).resolve().parents[3]


def corpus(name: str) -> Path:
    """A file or folder of the public test corpus. Skips the scenario where that is absent."""
    path = CHECKOUT.parent / "shared/corpus" / name
    if not path.exists():
        raise Skip(f"{path} is absent")
    return path


@dataclass(frozen=True)
class Outcome:
    status: int
    data: bytes
    errors: str

    @property
    def output(self) -> str:
        return self.data.decode(errors="replace").strip()


class Guest:
    def __init__(self, folder: Path, hardware: Hardware, snapshot: Path | None, lossy_disk: LossyDisk | None) -> None:
        self.folder = folder
        """On the host. It holds the logs and captures, and is kept when the scenario fails."""
        self.hardware = hardware
        incoming = ["-incoming", f"exec:cat {shlex.quote(str(snapshot))}"] if snapshot else []
        self.lossy_disk = lossy_disk
        disk = f"format=raw,file=nbd:unix:{lossy_disk.address}" if lossy_disk else "file=disk.qcow2,cache=unsafe"
        self.qemu = Qemu(folder, [*hardware.command(), "-drive", f"if=none,id=root,{disk}", *incoming])

    # Commands and files

    def attempt(self, script: str, timeout: float = 120) -> Outcome:
        """Runs `sh -e` as root, and returns however it ends."""
        reply = self.qemu.agent("run", script, timeout, timeout=timeout + 60)
        errors = bytes.fromhex(reply["errors"]).decode(errors="replace")
        return Outcome(reply["status"], bytes.fromhex(reply["output"]), errors)

    def succeeds(self, script: str) -> bool:
        return self.attempt(script).status == 0

    def run(self, script: str, timeout: float = 120) -> str:
        """Runs a script that must succeed, and returns its output."""
        outcome = self.attempt(script, timeout)
        check(outcome.status == 0, f"`{script}` to succeed, not {outcome.status}:\n{outcome.output}{outcome.errors}")
        return outcome.output

    def read(self, path: str) -> bytes:
        outcome = self.attempt(f"cat {shlex.quote(path)}")
        check(outcome.status == 0, f"{path} to be readable: {outcome.errors}")
        return outcome.data

    def put(self, source: Path | bytes | str, path: str) -> str:
        """Copies a file, a folder or the given content to `path` in the guest, and returns `path`."""
        with tempfile.TemporaryDirectory(dir=self.folder / "host") as parcel:
            item = Path(parcel) / "item"
            if not isinstance(source, Path):
                item.write_bytes(source.encode() if isinstance(source, str) else source)
            elif source.is_dir():
                shutil.copytree(source, item)
            else:
                shutil.copy(source, item)
            self.run(f"""
                mkdir -p /run/host {shlex.quote(str(Path(path).parent))}
                mount -t 9p -o ro,trans=virtio,msize=512000 host /run/host
                trap 'umount /run/host' EXIT
                cp -rT /run/host/{Path(parcel).name}/item {shlex.quote(path)}""")
        return path

    # What QEMU sees and hears

    def screen(self, name: str = "screen", head: int | None = None) -> Picture:
        """What is really scanned out. It is also saved as NAME.png in `folder`."""
        self.qemu.monitor("screendump", filename="screen.ppm", **({"device": "display", "head": head} if head else {}))
        picture = Picture.from_ppm((self.folder / "screen.ppm").read_bytes())
        (self.folder / f"{name}.png").write_bytes(picture.png())
        return picture

    def record(self, output: str = "card") -> Recording:
        """What the built-in card, or with "usb" the USB one, plays from now on."""
        return Recording(self.folder / f"{output}.wav")

    # Plugging and unplugging

    def plug(self, driver: str, name: str, **properties: object) -> None:
        """Adds a QEMU device, such as `plug("usb-audio", "dac", audiodev="usb")`."""
        self.qemu.monitor("device_add", driver=driver, id=name, **properties)

    def unplug(self, name: str) -> None:
        self.qemu.monitor("device_del", id=name)
        wait_until(
            lambda: all(device["name"] != name for device in self.qemu.monitor("qom-list", path="/machine/peripheral")),
            f"{name} to be gone",
        )

    def plug_stick(self, name: str, megabytes: int = 64) -> None:
        """Adds a USB stick with the content of NAME.img in `folder`, which is blank if it does not exist."""
        image = self.folder / f"{name}.img"
        subprocess.run(["truncate", "-s", f">{megabytes}M", image], check=True)
        node = f"stick{time.monotonic_ns()}"
        file = {"driver": "file", "filename": str(image), "locking": "off"}
        self.qemu.monitor("blockdev-add", driver="raw", file=file, **{"node-name": node})
        self.plug("usb-storage", name, drive=node, serial=name, removable=True)

    def plug_lossy_disk(self) -> LossyDisk:
        """Adds a blank second disk, which becomes /dev/vdb."""
        image = self.folder / "second.img"
        subprocess.run(["truncate", "-s", "256M", image], check=True)
        disk = LossyDisk(image, seed=1)
        server = {"type": "unix", "path": disk.address}
        self.qemu.monitor("blockdev-add", driver="nbd", server=server, **{"node-name": "second"})
        self.plug("virtio-blk-pci", "second", drive="second")
        wait_until(lambda: self.succeeds("test -b /dev/vdb"), "the disk to appear")
        return disk

    def cut_power(self) -> None:
        """Resets the machine with no warning, so that all it had not written is lost, and waits for it to boot."""
        # The disk goes first, since QEMU flushes it on stopping.
        if self.lossy_disk:
            self.lossy_disk.cut_power()
        self.qemu.monitor("stop")
        self.qemu.monitor("system_reset")
        if self.lossy_disk:
            self.lossy_disk.restore_power()
        self.qemu.monitor("cont")
        self.qemu.wait_for_agent()
