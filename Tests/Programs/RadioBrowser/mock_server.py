"""Usage: mock_server.py PORT. A mock of Radio Browser's JSON API on loopback, with its stations' streams and logos.

`/test/move` moves every stream to a new path, `/test/outage` makes the API fail, and `/test/requests` lists the
requests so far. check_mock.py verifies the mock with an independent client.
"""

import collections
import contextlib
import http.server
import json
import math
import struct
import sys
import urllib.parse
import zlib
from typing import Any

Row = dict[str, Any]

PORT = int(sys.argv[1])
BASE_URL = f"http://127.0.0.1:{PORT}"
SAMPLE_RATE = 8000
# Name, stream, country code, language, tags and click count. Two stations share a stream, as real entries do.
STATIONS = [
    ("Harbour Jazz", "harbour", "GB", "english", "jazz,blues", 900),
    ("Harbour Jazz (copy)", "harbour", "GB", "english", "jazz", 5),
    ("Hafenwelle Jazz", "hafen", "DE", "german", "jazz", 40),
    ("Küstenfunk", "kueste", "DE", "german,english", "news,talk", 300),
    ("Rock & Quai", "quai", "FR", "french", "rock,smooth jazz", 700),
    ("Broken Jazz", "broken", "DE", "german", "jazz", 800),
]


class State:
    """The state that `/test/` changes."""

    stream_version = 1
    has_outage = False
    requests: list[str] = []


def make_station_row(index: int) -> Row:
    name, stream, country_code, language, tags, click_count = STATIONS[index]
    stream_url = f"{BASE_URL}/stream/{State.stream_version}/{stream}"
    time_fields = ("lastchangetime", "lastchecktime", "lastcheckoktime", "lastlocalchecktime", "clicktimestamp")
    return {
        "stationuuid": f"00000000-0000-4000-8000-{index:012}",
        "changeuuid": f"00000000-0000-4000-9000-{State.stream_version:012}",
        "name": name,
        "url": stream_url + ".pls",
        "url_resolved": stream_url,
        "homepage": "",
        "favicon": f"{BASE_URL}/logo/{index}",
        "tags": tags,
        "countrycode": country_code,
        "iso_3166_2": None,
        "state": "",
        "language": language,
        "languagecodes": "",
        "votes": 0,
        "codec": "WAV",
        "bitrate": 128,
        "hls": 0,
        "lastcheckok": int(stream != "broken"),
        "clickcount": click_count,
        "clicktrend": 0,
        "ssl_error": 0,
        "geo_lat": None,
        "geo_long": None,
        "has_extended_info": False,
        **{f"{field}_iso8601": "2024-01-01T00:00:00Z" for field in time_fields},
    }


def matches_search(row: Row, query: dict[str, str]) -> bool:
    def matches_field(parameter: str, values: list[str]) -> bool:
        term = query.get(parameter, "").lower()
        is_exact = query.get(f"{parameter}Exact") == "true"
        return not term or any(term == value if is_exact else term in value for value in values)

    return (
        matches_field("name", [row["name"].lower()])
        and matches_field("countrycode", [row["countrycode"].lower()])
        and matches_field("language", row["language"].split(","))
        and matches_field("tag", row["tags"].split(","))
    )


def query_api(path: str, query: dict[str, str]) -> list[Row] | None:
    """Returns the reply to `/json/PATH`, or None for an unknown `path`."""
    rows = [make_station_row(index) for index in range(len(STATIONS))]
    rows = [row for row in rows if row["lastcheckok"] or query.get("hidebroken") != "true"]
    if path == "stations/search":
        rows = [row for row in rows if matches_search(row, query)]
    elif path.startswith("stations/byuuid/"):
        rows = [row for row in rows if path.endswith("/" + row["stationuuid"])]
    elif path in ("languages", "tags"):
        field = "language" if path == "languages" else "tags"
        counts = collections.Counter(value for row in rows for value in row[field].split(","))
        rows = [{"name": name, "iso_639": None, "stationcount": count} for name, count in counts.items()]
    else:
        return None
    rows.sort(key=lambda row: row[query.get("order", "name")], reverse=query.get("reverse") == "true")
    return rows[int(query.get("offset", 0)) :][: int(query.get("limit", 100000))]


def make_logo(index: int) -> bytes:
    """Returns a PNG file of 64 by 64 pixels in a colour that depends on `index`."""

    def make_chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    pixel_row = b"\0" + bytes([220 - 40 * index, 60 + 30 * index, 120]) * 64
    header = make_chunk(b"IHDR", struct.pack(">IIBBBBB", 64, 64, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + make_chunk(b"IDAT", zlib.compress(pixel_row * 64)) + make_chunk(b"IEND", b"")


class Handler(http.server.BaseHTTPRequestHandler):
    """The handler of the API, the streams, the logos and `/test/`."""

    def do_GET(self) -> None:
        url = urllib.parse.urlsplit(self.path)
        section, _, rest = url.path[1:].partition("/")
        if section == "test":
            State.stream_version += rest == "move"
            State.has_outage |= rest == "outage"
            return self.send_body("application/json", json.dumps(State.requests).encode())
        State.requests.append(self.path)
        if section == "json" and State.has_outage:
            return self.send_error(503)
        if section == "json" and (rows := query_api(rest, dict(urllib.parse.parse_qsl(url.query)))) is not None:
            return self.send_body("application/json", json.dumps(rows).encode())
        if section == "logo":
            return self.send_body("image/png", make_logo(int(rest)))
        if section == "stream" and rest.startswith(f"{State.stream_version}/"):
            return self.send_stream()
        return self.send_error(404)

    def send_body(self, content_type: str, body: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def send_stream(self) -> None:
        """Sends an endless tone of 400 Hz as a mono WAV file."""
        samples = [int(8000 * math.sin(2 * math.pi * 400 * index / SAMPLE_RATE)) for index in range(SAMPLE_RATE)]
        self.send_response(200)
        self.send_header("icy-br", "128")
        self.end_headers()
        audio_format = struct.pack("<IHHIIHH", 16, 1, 1, SAMPLE_RATE, 2 * SAMPLE_RATE, 2, 16)
        with contextlib.suppress(ConnectionError):
            self.wfile.write(b"RIFF\xff\xff\xff\xffWAVEfmt " + audio_format + b"data\xff\xff\xff\xff")
            while True:
                self.wfile.write(struct.pack(f"<{SAMPLE_RATE}h", *samples))

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


http.server.ThreadingHTTPServer(("127.0.0.1", PORT), Handler).serve_forever()
