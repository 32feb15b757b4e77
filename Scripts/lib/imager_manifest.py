"""Usage: imager_manifest.py CARD.img PACKED DESTINATION INIT_FORMAT

Prints a manifest for Raspberry Pi Imager 2, which offers its customisation only for an image that one describes.
"""

import datetime
import hashlib
import json
import sys
from pathlib import Path

BOARDS = {
    "Raspberry Pi 5": "pi5-64bit",
    "Raspberry Pi 4": "pi4-64bit",
    "Raspberry Pi 3 or Zero 2 W": "pi3-64bit",
}


def main() -> None:
    card, packed, destination = map(Path, sys.argv[1:4])
    with card.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    system = {
        "name": "Tactus",
        "description": "A touchscreen music player, on Raspberry Pi OS Lite (64-bit)",
        "icon": "",
        "url": destination.resolve().as_uri(),
        "release_date": datetime.datetime.now(datetime.UTC).date().isoformat(),
        "extract_size": card.stat().st_size,
        "extract_sha256": digest,
        "image_download_size": packed.stat().st_size,
        "init_format": sys.argv[4],
        "devices": list(BOARDS.values()),
    }
    devices = [
        {"name": name, "description": "", "tags": [tag], "matching_type": "inclusive"} for name, tag in BOARDS.items()
    ]
    print(json.dumps({"imager": {"devices": devices}, "os_list": [system]}, indent=2))


if __name__ == "__main__":
    main()
