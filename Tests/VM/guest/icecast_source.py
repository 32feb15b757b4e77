"""Usage: icecast_source.py FILE.mp3 TITLE. Loops a 64 kbit/s file, as /live of the Icecast on loopback."""

import base64
import itertools
import socket
import sys
import time
import urllib.parse
import urllib.request
from pathlib import Path

BYTES_PER_SECOND = 8000

audio = Path(sys.argv[1]).read_bytes()
authorization = "Basic " + base64.b64encode(b"source:test").decode()
connection = socket.create_connection(("127.0.0.1", 8000))
connection.sendall(f"PUT /live HTTP/1.1\r\nAuthorization: {authorization}\r\nContent-Type: audio/mpeg\r\n\r\n".encode())
connection.recv(4096)
update_url = f"http://127.0.0.1:8000/admin/metadata?mount=/live&mode=updinfo&charset=UTF-8&song={urllib.parse.quote(sys.argv[2])}"
start = time.monotonic()
for second, offset in enumerate(itertools.cycle(range(0, len(audio), BYTES_PER_SECOND))):
    connection.sendall(audio[offset : offset + BYTES_PER_SECOND])
    time.sleep(max(0, start + second - time.monotonic()))
    if second == 2:
        urllib.request.urlopen(urllib.request.Request(update_url, headers={"Authorization": authorization}))
