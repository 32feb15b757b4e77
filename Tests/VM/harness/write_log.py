"""The log of a disk's writes and flushes that QEMU's `blklogwrites` driver makes, and power cuts at any point of it."""

import os
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness.card import Card
from harness.lossy_disk import WriteCache

# The format is that of Linux's dm-log-writes: a superblock, and then each entry in a sector, followed by its data.
SECTOR_SIZE = 512
ENTRY_HEADER = struct.Struct("<QQQ")
FLUSH_FLAG = 1


@dataclass(frozen=True)
class LogEntry:
    is_flush: bool
    disk_offset: int
    log_offset: int
    size: int


class WriteLog:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.entries: list[LogEntry] = []
        file_size = file.stat().st_size
        offset = SECTOR_SIZE
        with file.open("rb") as log:
            while offset + SECTOR_SIZE <= file_size:
                sector, sector_count, flags = ENTRY_HEADER.unpack(os.pread(log.fileno(), ENTRY_HEADER.size, offset))
                entry = LogEntry(
                    bool(flags & FLUSH_FLAG), sector * SECTOR_SIZE, offset + SECTOR_SIZE, sector_count * SECTOR_SIZE
                )
                offset = entry.log_offset + entry.size
                # QEMU is killed, so the last entries may be incomplete.
                if offset > file_size or not (entry.is_flush or entry.size):
                    break
                self.entries.append(entry)

    def read_data(self, entry: LogEntry) -> bytes:
        with self.file.open("rb") as log:
            return os.pread(log.fileno(), entry.size, entry.log_offset)

    def find_writes(self, card: Card, partition_number: int) -> list[int]:
        """Returns the indices of the entries that write to the partition."""
        partition = card.partitions()[partition_number - 1]
        return [
            index
            for index, entry in enumerate(self.entries)
            if entry.size and partition.start <= entry.disk_offset < partition.end
        ]

    def replay_until_cut(self, initial_card: Card, entry_count: int, output_file: Path) -> tuple[Card, int]:
        """Returns the card after a power cut that follows `entry_count` entries, and the number of lost blocks."""
        subprocess.run(["cp", "--sparse=always", initial_card.file, output_file], check=True)
        with output_file.open("r+b") as disk:
            cache = WriteCache(disk.fileno(), seed=entry_count)
            for entry in self.entries[:entry_count]:
                if entry.is_flush:
                    cache.flush()
                else:
                    cache.write(self.read_data(entry), entry.disk_offset)
            return Card(output_file), cache.lose_unflushed_writes()
