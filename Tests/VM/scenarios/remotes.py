"""The web remote and the announcing of MPD, from the installed package. The machine has no way out."""

import json

from harness import Guest, Kiosk, check, check_equal, put_tone, scenario, wait_for_tracks, wait_until

REQUEST = """
import http.client, sys
method, path, token = sys.argv[1:]
connection = http.client.HTTPConnection("127.0.0.1", 8080)
body = open("/run/song.flac", "rb").read() if method == "PUT" else None
connection.request(method, path, body, {"Authorization": "Bearer " + token})
print(connection.getresponse().status)
"""
# Long addresses with no header, which libmicrohttpd mishandles from 1.0.0 to 1.0.6.
HEADERLESS_REQUESTS = r"""
import contextlib, itertools, socket
for length, query in itertools.product(range(14_000, 33_000, 500), (b"?b", b"?a=1&&b", b"?a=1", b"?&")):
    with socket.create_connection(("127.0.0.1", 8080), timeout=20) as connection, contextlib.suppress(ConnectionError):
        connection.sendall(b"GET /" + b"a" * length + query + b" HTTP/1.1\r\n\r\n")
        connection.recv(100)
"""


@scenario(package=True, slow=True)
def the_web_remote_starts_with_its_setting_and_takes_music(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    put_tone(guest, "/run/song.flac", 5)
    check(not guest.succeeds("pidof tactus-web"), "no web server at first")
    kiosk.command("config set web.listen 0.0.0.0:8080")
    token = json.loads(kiosk.command("web token test --json"))["token"]

    def status_of(method: str, path: str, token: str) -> str:
        return guest.run(f"python3 -c '{REQUEST}' {method} {path} {token}")

    check_equal(status_of("GET", "/words-de.json", "none"), "200", "the answer for the page's words")
    check_equal(status_of("GET", "/api/v1/status", "none"), "401", "the answer to a stranger")
    check_equal(status_of("PUT", "/api/v1/music/New/a.flac", token), "201", "the answer to an upload")
    check_equal(
        guest.run("stat -c '%G %a' /srv/music/New /srv/music/New/a.flac").split(),
        ["tactus", "775", "tactus", "664"],
        "its modes",
    )
    wait_for_tracks(kiosk, 1)
    guest.run("systemctl restart tactus")
    check_equal(status_of("GET", "/api/v1/status", token), "200", "the answer after a restart")
    server_id = guest.run("pidof tactus-web")
    guest.run(f"python3 -c '{HEADERLESS_REQUESTS}'", timeout=600)
    check_equal(guest.attempt("pidof tactus-web").output, server_id, "the server's process after malformed requests")
    kiosk.command("config set web.listen off")
    wait_until(lambda: not guest.succeeds("pidof tactus-web"), "the web server to end")


@scenario(package=True, slow=True)
def mpd_is_announced_while_it_listens(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    guest.run("ip link set lo up multicast on")

    def is_announced() -> bool:
        return ";6601;" in guest.attempt("avahi-browse --terminate --resolve --parsable _mpd._tcp").output

    kiosk.command("config set mpd.password secret")
    kiosk.command("config set mpd.listen 0.0.0.0:6601")
    for action in ("start", "restart"):
        guest.run(f"systemctl {action} avahi-daemon")
        wait_until(is_announced, f"the box to be found after a {action} of Avahi")
    kiosk.command("config set mpd.listen 127.0.0.1:6601")
    wait_until(lambda: not is_announced(), "it to be withdrawn once only the box can reach it")
