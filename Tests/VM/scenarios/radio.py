"""Radio from the installed package, with the guest's own FFmpeg, TLS and resolver. The servers are on loopback."""

import subprocess
import tempfile
from pathlib import Path

from harness import Guest, Kiosk, check, hear, scenario, wait_until
from harness.background import Job
from harness.guest import CHECKOUT

ICECAST_CONFIGURATION = """<icecast>
  <hostname>localhost</hostname>
  <listen-socket><port>8000</port><bind-address>127.0.0.1</bind-address></listen-socket>
  <authentication><source-password>test</source-password></authentication>
  <logging><accesslog>-</accesslog><errorlog>-</errorlog></logging>
  <paths><webroot>/usr/share/icecast2/web</webroot><adminroot>/usr/share/icecast2/admin</adminroot></paths>
  <security><changeowner><user>nobody</user><group>nogroup</group></changeowner></security>
</icecast>"""
# FFmpeg's output options, by file name.
ENCODINGS = {
    "tone.mp3": "-b:a 64k -write_xing 0 -id3v2_version 0",
    "tone.opus": "",
    "tone.aac": "",
    "tone.flac": "",
    "tone.m3u8": "-c:a aac -f hls -hls_time 2 -hls_list_size 0",
}


def put_media(guest: Guest) -> None:
    with tempfile.TemporaryDirectory() as directory:
        for name, options in ENCODINGS.items():
            command = f"ffmpeg -v error -f lavfi -i sine=r=48000 -t 30 -ac 2 {options} {name}"
            subprocess.run(command.split(), cwd=directory, check=True)
        guest.put(Path(directory), "/srv/radio")
    for name in ("radio_server.py", "icecast_source.py"):
        guest.put(CHECKOUT / "Tests/VM/guest" / name, f"/opt/{name}")
    guest.run("tactus volume 100")


def wait_for_port(guest: Guest, port: int) -> None:
    wait_until(lambda: f":{port} " in guest.run("ss -Hltn"), f"port {port} to be open")


def check_problem(kiosk: Kiosk, url: str, expected: str) -> None:
    errors = kiosk.guest.attempt(f"tactus play {url}").errors
    wait_until(lambda: expected in errors + kiosk.command("status"), f"'{expected}' as the error of {url}")


@scenario(package=True, slow=True)
def a_station_plays_through_a_restart_of_icecast(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    put_media(guest)
    guest.put(ICECAST_CONFIGURATION, "/run/icecast.xml")

    def start_broadcast(title: str) -> Job:
        server = Job(guest, "icecast2 -c /run/icecast.xml")
        wait_for_port(guest, 8000)
        Job(guest, f"python3 /opt/icecast_source.py /srv/radio/tone.mp3 '{title}'")
        wait_until(lambda: "admin/metadata" in server.output() + server.errors(), "the source to send its title")
        return server

    def wait_for_title(title: str) -> None:
        wait_until(lambda: title in kiosk.status()["track"]["title"], f"the title '{title}'")
        guest.record().wait_for_sound(1)

    server = start_broadcast("Größe")
    kiosk.command("radio add Harbour http://localhost:8000/live")
    kiosk.command("radio play Harbour")
    wait_for_title("Größe")
    server.stop()
    start_broadcast("After")
    wait_for_title("After")


@scenario(package=True, slow=True)
def recordings_and_hls_play_and_errors_name_their_cause(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    put_media(guest)
    guest.run("""
        cd /srv/radio
        cp tone.m3u8 no-extension
        printf '[playlist]\\nFile1=http://localhost:8001/absent\\nFile2=http://localhost:8001/tone.mp3\\n' >tone.pls
        echo '<html><body>Welcome</body></html>' >page.html
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout server.key -out server.crt \\
            -subj /CN=localhost -addext subjectAltName=DNS:localhost""")
    Job(guest, "python3 /opt/radio_server.py /srv/radio")
    wait_for_port(guest, 8001)

    for name in (*ENCODINGS, "no-extension", "tone.pls"):
        kiosk.command("stop")
        kiosk.command(f"play http://localhost:8001/{name}")
        wait_until(lambda: kiosk.status()["position"] > 0.5, f"{name} to play")
        guest.record().wait_for_sound(0.3)
    kiosk.command("play http://localhost:8001/tone.flac")
    kiosk.command("seek 20")
    wait_until(lambda: 20.5 < kiosk.status()["position"] < 30, "the recording to play on after the seek")

    check_problem(kiosk, "http://localhost:8001/absent", "404")
    check_problem(kiosk, "http://localhost:8001/page.html", "audio")
    check_problem(kiosk, "https://localhost:8443/tone.mp3", "certificate")
    guest.run("cp /srv/radio/server.crt /usr/local/share/ca-certificates/; update-ca-certificates", timeout=600)
    guest.run("systemctl restart tactus")
    wait_until(kiosk.answers, "the kiosk to answer")
    hear(kiosk, "play https://localhost:8443/tone.m3u8")
    check("crashed" not in kiosk.command("logs"), "no worker to have crashed")
