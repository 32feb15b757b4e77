"""A disk with a write cache that a power cut empties, served to QEMU over NBD."""

import os
import random
import socket
import struct
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

BLOCK = 4096

# From the NBD project's doc/proto.md.
OLD_STYLE_MAGIC, REPLY_MAGIC = 0x00420281861253, 0x67446698
HAS_FLAGS, SEND_FLUSH = 1, 4
READ, WRITE, DISCONNECT, FLUSH = range(4)
REQUEST = struct.Struct(">IHHQQI")


class WriteCache:
    """A cut leaves each block as it was at the last flush or after any one write since, whatever became of the others.
    So writes are lost, torn and reordered, and only a flush makes them safe."""

    def __init__(self, descriptor: int, seed: int) -> None:
        self.descriptor = descriptor
        self.random = random.Random(seed)
        self.earlier_versions: dict[int, list[bytes]] = {}
        """What each block has held since the last flush, by its offset."""

    def write(self, data: bytes, offset: int) -> None:
        for start in range(offset // BLOCK * BLOCK, offset + len(data), BLOCK):
            self.earlier_versions.setdefault(start, []).append(os.pread(self.descriptor, BLOCK, start))
        os.pwrite(self.descriptor, data, offset)

    def flush(self) -> None:
        self.earlier_versions.clear()

    def lose_unflushed_writes(self) -> int:
        """Returns the number of blocks that were reverted."""
        lost_count = 0
        for offset, versions in self.earlier_versions.items():
            if version := self.random.choice([*versions, None]):
                os.pwrite(self.descriptor, version, offset)
                lost_count += 1
        self.flush()
        return lost_count


class LossyDisk:
    """An NBD server of one image, behind a `WriteCache`."""

    def __init__(self, image: Path, seed: int) -> None:
        self.lost_blocks = 0
        self.file = os.open(image, os.O_RDWR)
        self.cache = WriteCache(self.file, seed)
        self.has_power = True
        self.lock = threading.Lock()
        self.folder = tempfile.TemporaryDirectory()
        self.address = f"{self.folder.name}/nbd"
        self.listener = socket.create_server(self.address, family=socket.AF_UNIX)
        threading.Thread(target=self.serve, daemon=True).start()

    def cut_power(self) -> None:
        """Writes are ignored from now until `restore_power`."""
        with self.lock:
            self.has_power = False
            self.lost_blocks += self.cache.lose_unflushed_writes()

    def restore_power(self) -> None:
        self.has_power = True

    def serve(self) -> None:
        # QEMU is killed, so it may hang up at any point.
        with self.folder, self.listener, self.listener.accept()[0] as client, suppress(ConnectionError, struct.error):
            requests = client.makefile("rb")
            size = os.fstat(self.file).st_size
            client.sendall(struct.pack(">8sQQI124x", b"NBDMAGIC", OLD_STYLE_MAGIC, size, HAS_FLAGS | SEND_FLUSH))
            while header := requests.read(REQUEST.size):
                _, _, command, cookie, offset, length = REQUEST.unpack(header)
                if command == DISCONNECT:
                    break
                data = requests.read(length) if command == WRITE else b""
                with self.lock:
                    if command == WRITE and self.has_power:
                        self.cache.write(data, offset)
                    elif command == FLUSH:
                        self.cache.flush()
                    answer = os.pread(self.file, length, offset) if command == READ else b""
                client.sendall(struct.pack(">IIQ", REPLY_MAGIC, 0, cookie) + answer)
        os.close(self.file)
