"""Stands in for the AirPlay receiver at its two pipes, for many short sessions, each with a cover of its own.

Usage: airplay_sessions.py COUNT COVER
"""

import base64
import os
import sys
import time
from pathlib import Path


def item(code: str, data: bytes = b"") -> bytes:
    head = f"<item><type>73736e63</type><code>{code.encode().hex()}</code><length>{len(data)}</length>\n"
    return head.encode() + b'<data encoding="base64">\n' + base64.b64encode(data) + b"</data></item>\n"


cover = Path(sys.argv[2]).read_bytes()
for number in range(int(sys.argv[1])):
    with open("/run/tactus-airplay/metadata", "wb") as metadata, open("/run/tactus-airplay/sound", "wb") as sound:
        song = item("mdst") + item("minm", f"Song {number}".encode()) + item("mden")
        metadata.write(item("pbeg") + song + item("PICT", cover + os.urandom(100_000)))
        metadata.flush()
        sound.write(os.urandom(70_000))
        time.sleep(0.3)
    time.sleep(0.1)
