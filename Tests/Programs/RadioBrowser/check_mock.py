"""Usage: check_mock.py. Verifies mock_server.py with Home Assistant's client, from `pip install radios==0.3.2`."""

import asyncio
import importlib
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

# They are imported by name, since the type checker runs without them.
aiohttp = importlib.import_module("aiohttp")
radios = importlib.import_module("radios")
# After a failed request the client would look up the public servers in DNS.
del radios.radio_browser.DNSResolver


class LoopbackSession:
    """An HTTP session that sends every request of the client to the mock on `port`."""

    def __init__(self, session: Any, port: int) -> None:
        self.session = session
        self.port = port

    async def request(self, method: str, url: Any, params: dict[str, Any] | None = None, **options: Any) -> Any:
        mock_url = url.with_scheme("http").with_host("127.0.0.1").with_port(self.port)
        return await self.session.request(method, mock_url, params=params, **options)


async def check_mock(port: int) -> None:
    async with aiohttp.ClientSession() as session:
        client = radios.RadioBrowser(user_agent="check", session=LoopbackSession(session, port), _host="127.0.0.1")
        stations = await client.search(name="jazz", hide_broken=True, order=radios.Order.CLICK_COUNT, reverse=True)
        assert [station.name for station in stations] == ["Harbour Jazz", "Hafenwelle Jazz", "Harbour Jazz (copy)"]
        assert (stations[0].country_code, stations[0].tags, stations[0].bitrate) == ("GB", ["jazz", "blues"], 128)
        assert await client.station(uuid=stations[1].uuid) == stations[1]
        assert await client.station(uuid="absent") is None
        assert [language.name for language in await client.languages()] == ["English", "French", "German"]
        tags = await client.tags(order=radios.Order.STATION_COUNT, reverse=True, limit=1)
        assert [tag.name for tag in tags] == ["jazz"]


def wait_until_listening(port: int) -> None:
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError(f"the mock does not listen on port {port}")


with socket.create_server(("127.0.0.1", 0)) as listener:
    free_port = listener.getsockname()[1]
with subprocess.Popen([sys.executable, Path(__file__).with_name("mock_server.py"), str(free_port)]) as mock:
    try:
        wait_until_listening(free_port)
        asyncio.run(check_mock(free_port))
    finally:
        mock.terminate()
print("The client accepts the mock's replies.")
