"""Plays a counting signal to an AirPlay receiver with pyatv, and takes remote commands as a phone does.

Usage: airplay_sender.py PORT COVER [--plain] [--password WORD]

It prints each command that it is sent. A number written to /run/sender.volume, from -30 to 0, becomes its volume.
"""

import argparse
import array
import asyncio
import importlib
import signal
import subprocess
from pathlib import Path
from typing import Any

VOLUME = Path("/run/sender.volume")
REMOTE_PORT = 3689


def pyatv(name: str) -> Any:
    """Only the guest has it."""
    return importlib.import_module(f"pyatv.{name}")


class Counting:
    """As `counting_wav`, in network order."""

    duration = 600

    def __init__(self) -> None:
        self.number = 0
        self.ramp = array.array("h", list(range(1, 20_001)) * 2)

    async def readframes(self, count: int) -> bytes:
        lap, start = divmod(self.number, 20_000)
        samples = array.array("h", [lap + 1]) * (2 * count)
        samples[0::2] = self.ramp[start : start + count]
        for index in range(20_000 - start, count):
            samples[2 * index + 1] += 1
        samples.byteswap()
        self.number += count
        return samples.tobytes()


def alac(samples: bytes) -> bytes:
    """A stereo frame that is not compressed: 23 bits of header, the samples, and an end tag."""
    bits = ((1 << 20 | 1) << 8 * len(samples) | int.from_bytes(samples, "big")) << 3 | 7
    return (bits << 6).to_bytes(len(samples) + 4, "big")


async def answer_remote(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    command = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode().removeprefix("/ctrl-int/1/")
    # A phone refuses the questions that only iTunes can answer.
    is_question = command.startswith(("getproperty", "playstatusupdate", "getspeakers"))
    if not is_question:
        print(command, flush=True)
    if "device-volume=" in command:
        VOLUME.write_text(command.rpartition("=")[2])
    writer.write(b"HTTP/1.1 %d X\r\nContent-Length: 0\r\n\r\n" % (400 if is_question else 204))
    writer.close()


async def follow_volume(client: Any) -> None:
    while True:
        await asyncio.sleep(0.2)
        if VOLUME.exists() and (level := VOLUME.read_text()):
            VOLUME.unlink()
            await client.set_volume(float(level))


async def play(options: argparse.Namespace) -> None:
    rtsp = pyatv("support.rtsp")
    session = rtsp.RtspSession(await pyatv("support.http").http_connect("127.0.0.1", options.port))
    context = pyatv("protocols.raop.protocols").StreamContext()
    context.password = options.password
    protocol = pyatv("protocols.raop.protocols.airplayv1").AirPlayV1(context, session)
    if not options.plain:
        rtsp.ANNOUNCE_PAYLOAD = rtsp.ANNOUNCE_PAYLOAD.replace("L16/44100/2", "AppleLossless")
        send = protocol.send_audio_packet
        protocol.send_audio_packet = lambda transport, header, audio: send(transport, header, alac(audio))
    client = pyatv("protocols.raop.stream_client").StreamClient(
        session, context, protocol, pyatv("settings").Settings()
    )
    song = pyatv("interface").MediaMetadata(
        title="Counting <b>", artist="A sender", album="Numbers", artwork=options.cover.read_bytes()
    )
    remote = await asyncio.start_server(answer_remote, "127.0.0.1", REMOTE_PORT)
    notice = subprocess.Popen(
        ["avahi-publish", "-s", f"iTunes_Ctrl_{session.dacp_id}", "_dacp._tcp", str(REMOTE_PORT)],
        stdout=subprocess.DEVNULL,
    )
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, client.stop)
    try:
        await client.initialize({"et": "0", "md": "0,1,2"})
        volume = asyncio.create_task(follow_volume(client))
        await client.send_audio(Counting(), song, volume=100)
        volume.cancel()
    finally:
        notice.terminate()
        remote.close()


parser = argparse.ArgumentParser()
parser.add_argument("port", type=int)
parser.add_argument("cover", type=Path)
parser.add_argument("--plain", action="store_true", help="send the samples as pyatv does, which crashes some receivers")
parser.add_argument("--password")
asyncio.run(play(parser.parse_args()))
