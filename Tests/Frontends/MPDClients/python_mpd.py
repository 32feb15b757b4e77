"""Drives Tactus with python3-mpd, as home automation does. Usage: python_mpd.py PORT MUSIC-FOLDER"""

import asyncio
import importlib
import sys
from pathlib import Path

# The package has no type annotations.
mpd = importlib.import_module("mpd")
mpd_asyncio = importlib.import_module("mpd.asyncio")


def browse_and_play(port: int, cover: bytes) -> None:
    client = mpd.MPDClient()
    client.connect("127.0.0.1", port)
    assert {"albumart", "readpicture", "seekcur"} <= set(client.commands())
    assert {"albumartist": "Various", "album": "Birds"} in client.list("album", "group", "albumartist")
    assert client.find("title", 'It\'s "Deep"')[0]["file"] == "Tern/Salt/3.flac"

    client.command_list_ok_begin()
    client.add("Tern")
    client.play(1)
    client.pause(1)
    client.seekcur(42)
    client.status()
    status = client.command_list_end()[-1]
    assert (status["state"], status["time"], status["song"]) == ("pause", "42:300", "1"), status
    assert client.currentsong()["title"] == "Slack Tide"

    assert client.albumart("Tern/Salt/1.flac")["binary"] == cover
    assert client.readpicture("Mixed Bag/wren.flac") == {"type": "image/png", "binary": cover}
    assert client.readpicture("Tern/Salt/1.flac") == {}


async def follow_changes(port: int) -> None:
    client = mpd_asyncio.MPDClient()
    await client.connect("127.0.0.1", port)
    change = asyncio.ensure_future(anext(client.idle(["mixer"])))
    await asyncio.sleep(0)
    await client.setvol(23)
    assert "mixer" in await asyncio.wait_for(change, 60)
    assert (await client.status())["volume"] == "23"


if __name__ == "__main__":
    browse_and_play(int(sys.argv[1]), (Path(sys.argv[2]) / "Tern/Salt/cover.png").read_bytes())
    asyncio.run(follow_changes(int(sys.argv[1])))
