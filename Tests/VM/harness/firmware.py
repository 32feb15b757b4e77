"""The choice of boot files that a Raspberry Pi's firmware makes. QEMU does not run the firmware."""

import re
from dataclasses import dataclass

from harness.card import Card


@dataclass(frozen=True)
class Firmware:
    """It follows Raspberry Pi's documentation of `tryboot`, `os_prefix` and `cmdline`, without conditional filters."""

    card: Card
    is_tryboot: bool = False

    def get_setting(self, name: str, default: str = "") -> str:
        text = self.card.boot_file("tryboot.txt" if self.is_tryboot else "config.txt").decode()
        values: list[str] = re.findall(rf"(?m)^{name}=(\S*)", text)
        return values[-1] if values else default

    def read_os_file(self, name: str) -> bytes:
        return self.card.boot_file(name if name.startswith("/") else self.get_setting("os_prefix") + name)

    def read_command_line(self) -> str:
        return self.read_os_file(self.get_setting("cmdline", "cmdline.txt")).decode().strip()

    def get_slot(self) -> str:
        return self.get_setting("os_prefix").rstrip("/").upper()
