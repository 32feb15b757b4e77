"""What the web remote costs the screen, the sound and the memory. Run it through Scripts/bench-web."""

import argparse
import contextlib
import http.client
import itertools
import math
import os
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

from connection import Connection
from processes import family, megabytes, running, tactus_command

PAGES = 20
TOUCH_RATE = 120
MEMORY_LIMIT = 20
# Of the frames that are drawn with no page open. Their number varies by about this much from run to run.
FRAME_TOLERANCE = 0.02


def request(port: int, token: str, path: str, size: int | None = None) -> http.client.HTTPResponse:
    """With a size, in megabytes, it is an upload."""
    connection = http.client.HTTPConnection("127.0.0.1", port)
    headers = {"Authorization": f"Bearer {token}", "Content-Length": str((size or 0) * 10**6)}
    body = itertools.repeat(bytes(10**6), size or 0)
    connection.request("PUT" if size else "GET", f"/api/v1/{path}", body, headers)
    return connection.getresponse()


def count_events(page: http.client.HTTPResponse) -> int:
    count = 0
    with contextlib.suppress(OSError, http.client.HTTPException):
        for line in page:
            count += line.startswith(b"data: ")
    return count


def open_pages(port: int, token: str) -> int:
    """Returns, once the server has ended, the fewest changes that a page heard."""
    with ThreadPoolExecutor(PAGES) as threads:
        return min(threads.map(count_events, [request(port, token, "events") for _ in range(PAGES)]))


def send_file(port: int, token: str, size: int) -> int:
    return request(port, token, "music/large.bin", size).status


def frame_rate(control: Connection, seconds: float) -> float:
    """While the volume is dragged. Like a panel, the finger reports by its own clock, however late the answers are."""
    views = {view["id"]: view["frame"] for view in control.call("ui")["views"]}
    x, y, width, height = views["volume.thumb"]
    x, y, reach = x + width / 2, y + height / 2, views["volume"][2] / 4
    control.call(f"touch down {x} {y} 0")
    start, frames = time.monotonic(), control.call("status")["display"]["frames"]
    for report in range(int(seconds * TOUCH_RATE)):
        time.sleep(max(0, start + report / TOUCH_RATE - time.monotonic()))
        # To and fro at one speed, so that every frame has something new to show.
        swing = math.asin(math.sin(2 * math.pi * report / TOUCH_RATE)) * 2 / math.pi
        control.call(f"touch move {x + reach * swing} {y} 0")
    rate = float(control.call("status")["display"]["frames"] - frames) / (time.monotonic() - start)
    control.call(f"touch up {x} {y} 0")
    return rate


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--binaries", type=Path)
    options = parser.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    # Phones have processors of their own. As threads here they would hold up the finger, and so its frames.
    phones = ProcessPoolExecutor(2, initializer=os.nice, initargs=(19,))
    with tempfile.TemporaryDirectory() as name, phones:
        folder = Path(name)
        (folder / "music").mkdir()
        (folder / "tactus.conf").write_text(f"[web]\nlisten = 127.0.0.1:{port}\n[ui]\nauto_hide = off\n")
        track = folder / "music/noise.flac"
        subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "anoisesrc=d=100", "-ac", "2", track], check=True)
        with running(tactus_command(options.binaries / "tactus", track.parent, folder)) as kiosk:
            control = Connection(folder / "control")
            token = control.call("web token bench owner")["token"]
            control.call("repeat all")
            control.call(f"play {track}")
            (server,) = (pid for pid in family(kiosk.pid) if Path(f"/proc/{pid}/comm").read_text() == "tactus-web\n")
            frame_rate(control, 3)
            alone = [frame_rate(control, 5) for _ in range(2)]

            pages = phones.submit(open_pages, port, token)
            start = time.monotonic()
            upload = phones.submit(send_file, port, token, options.megabytes)
            beside, shares = [], []
            while not upload.done():
                beside.append(frame_rate(control, 5))
                shares.append(megabytes(server, "smaps_rollup", "Pss"))
            peak = megabytes(server, "status", "VmHWM")
            underruns = control.call("status")["audio"]["underruns"]
            print(f"The upload was answered with {upload.result()} within {time.monotonic() - start:.0f} s.")
        print(f"Each of {PAGES} pages heard at least {pages.result()} changes.")

    ratio = (sum(beside) / len(beside)) / (sum(alone) / len(alone))
    print(f"Frames a second: {min(alone):.1f} to {max(alone):.1f} alone, {min(beside):.1f} to {max(beside):.1f} beside")
    print(f"Ratio {ratio:.3f}; {underruns} underruns; web process {max(shares):.1f} MB (PSS), {peak:.1f} MB (peak RSS)")
    is_light = ratio >= 1 - FRAME_TOLERANCE and underruns == 0 and max(shares) < MEMORY_LIMIT
    return 0 if is_light and upload.result() == 201 else 1


if __name__ == "__main__":
    sys.exit(main())
