"""A card image on the host, read and written as a PC's card reader would."""

import hashlib
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

BOOT, SYSTEM_A, DATA, SYSTEM_B = 1, 2, 3, 4
"""The partitions' numbers."""


@dataclass(frozen=True)
class Partition:
    start: int
    end: int
    """Both in bytes."""


@dataclass(frozen=True)
class Card:
    file: Path

    def written_to(self, file: Path, size: str = "8G") -> "Card":
        """A larger card that holds this image. QEMU wants a power of two."""
        subprocess.run(["cp", "--sparse=always", self.file, file], check=True)
        subprocess.run(["truncate", "-s", size, file], check=True)
        return Card(file)

    def partitions(self) -> list[Partition]:
        table = json.loads(subprocess.check_output(["/usr/sbin/sfdisk", "--json", self.file]))["partitiontable"]
        return [Partition(part["start"] * 512, (part["start"] + part["size"]) * 512) for part in table["partitions"]]

    def digest(self, number: int) -> str:
        partition = self.partitions()[number - 1]
        digest = hashlib.sha256()
        with self.file.open("rb") as file:
            file.seek(partition.start)
            while left := partition.end - file.tell():
                digest.update(file.read(min(left, 1 << 22)))
        return digest.hexdigest()

    def erase(self, number: int) -> None:
        partition = self.partitions()[number - 1]
        extent = (f"--offset={partition.start}", f"--length={partition.end - partition.start}")
        subprocess.run(["fallocate", "--punch-hole", *extent, self.file], check=True)

    # The boot partition

    def mtools(self, tool: str, *arguments: str, data: bytes = b"") -> bytes:
        drive = f"{self.file}@@{self.partitions()[0].start}"
        return subprocess.check_output([tool, "-i", drive, *arguments], input=data)

    def boot_file(self, name: str) -> bytes:
        return self.mtools("mtype", f"::{name}")

    def put_boot_file(self, name: str, text: str) -> None:
        self.mtools("mcopy", "-o", "-", f"::{name}", data=text.encode())

    # The ext4 partitions, by their numbers

    def debugfs(self, number: int, request: str, *flags: str) -> str:
        volume = f"{self.file}?offset={self.partitions()[number - 1].start}"
        command = ["/usr/sbin/debugfs", *flags, "-R", request, volume]
        return subprocess.check_output(command, stderr=subprocess.DEVNULL).decode()

    def put_file(self, number: int, path: str, data: bytes) -> None:
        with tempfile.NamedTemporaryFile() as source:
            Path(source.name).write_bytes(data)
            self.debugfs(number, f"rm {path}", "-w")
            self.debugfs(number, f"write {source.name} {path}", "-w")

    # Files on ext4 or squashfs

    def unsquashfs(self, number: int, option: str, path: str) -> str | None:
        """Returns `None` if the partition is not a squashfs."""
        start = self.partitions()[number - 1].start
        with self.file.open("rb") as file:
            file.seek(start)
            if file.read(4) != b"hsqs":
                return None
        return subprocess.check_output(["unsquashfs", "-offset", str(start), option, self.file, path], text=True)

    def text(self, number: int, path: str) -> str:
        return self.unsquashfs(number, "-cat", path) or self.debugfs(number, f"cat {path}")

    def names(self, number: int, folder: str) -> set[str]:
        if listing := self.unsquashfs(number, "-ls", folder):
            paths = [Path(line.removeprefix("squashfs-root")) for line in listing.splitlines()]
            return {path.name for path in paths if path.parent == Path(folder)}
        rows = (line.split("/") for line in self.debugfs(number, f"ls -p {folder}").splitlines() if line)
        return {row[5] for row in rows if row[1] != "0"} - {".", ".."}
