"""Music servers, added and played by touch with the installed package. The real servers run in the guest itself."""

from harness import Finger, Guest, Kiosk, check, scenario, wait_for_tracks, wait_until, wav
from harness.background import Job
from scenarios.sound import counting

MUSIC_DIRECTORY = "/srv/served"
# The frames of each track. They continue from one to the next, and neither length is a multiple of a FLAC block.
TRACK_FRAMES = [range(100_003), range(100_003, 200_000)]
SUPYSONIC_CONFIGURATION = """[base]
database_uri = sqlite:////run/supysonic/supysonic.db
"""
MINIDLNA_CONFIGURATION = f"""media_dir=A,{MUSIC_DIRECTORY}
db_dir=/run/minidlna-test
log_dir=/run/minidlna-test
network_interface=lan0
port=8200
friendly_name=Attic
inotify=no
"""


def put_album(guest: Guest) -> None:
    guest.run(f"mkdir -p {MUSIC_DIRECTORY}/Tides; tactus volume 100")
    for number, frames in enumerate(TRACK_FRAMES, start=1):
        source = guest.put(wav(counting(frames)), "/tmp/track.wav")
        tags = f"-TTITLE=Wave{number} -TARTIST=Coast -TALBUM=Tides -TTRACKNUMBER={number}"
        guest.run(f"flac --silent {tags} -o {MUSIC_DIRECTORY}/Tides/{number}.flac {source}")


def open_servers_page(finger: Finger) -> None:
    finger.open_settings("library", "music")
    finger.see("list")
    finger.scroll_to("servers")
    finger.tap("servers")


def play_album_and_check_samples(guest: Guest, finger: Finger) -> None:
    kiosk = Kiosk(guest)
    wait_for_tracks(kiosk, len(TRACK_FRAMES))
    while "tab.albums" not in kiosk.views():
        finger.tap("back")
    finger.tap("tab.albums", "Tides")
    recording = guest.record()
    # QEMU's card drops sound when the host is busy, so the album repeats until one round is complete.
    kiosk.command("repeat all")
    finger.tap("Wave1")
    album_frames = range(TRACK_FRAMES[-1].stop)
    wait_until(lambda: album_frames in recording.counted_runs(), "every frame of the album in order", timeout=300)


@scenario(package=True, slow=True)
def an_album_plays_by_touch_from_supysonic(guest: Guest) -> None:
    put_album(guest)
    guest.run("mkdir /run/supysonic")
    guest.put(SUPYSONIC_CONFIGURATION, "/etc/supysonic")
    guest.run(
        f"""
        supysonic-cli user add ada --password sesame
        supysonic-cli folder add music {MUSIC_DIRECTORY}
        supysonic-cli folder scan --foreground""",
        timeout=600,
    )
    Job(guest, "supysonic-server --host 127.0.0.1 --port 4533")
    wait_until(lambda: ":4533 " in guest.run("ss -Hltn"), "Supysonic to listen", timeout=300)

    finger = Finger(guest)
    open_servers_page(finger)
    finger.tap("servers.add")
    for row, text in (("address", "localhost:4533"), ("user", "ada"), ("password", "sesame")):
        finger.tap(row)
        finger.type(text)
        finger.tap("key.done")
    finger.tap("save")
    finger.see("servers.0")
    play_album_and_check_samples(guest, finger)
    journal = guest.run("journalctl --unit=tactus")
    check("sesame" not in journal and b"sesame".hex() not in journal, "no password in the journal")


@scenario(package=True, slow=True)
def an_album_plays_by_touch_from_minidlna(guest: Guest) -> None:
    put_album(guest)
    # The machine has no network, so SSDP needs an interface, from which nothing can leave.
    guest.run("""
        mkdir /run/minidlna-test
        ip link add lan0 type veth peer name peer0
        ip address add 10.99.0.2/24 dev lan0
        ip link set peer0 up
        ip link set lan0 up
        ip route add default dev lan0""")
    configuration = guest.put(MINIDLNA_CONFIGURATION, "/run/minidlna-test.conf")
    Job(guest, f"minidlnad -S -f {configuration} -P /run/minidlna-test.pid >>/run/minidlna-test/minidlna.log 2>&1")
    wait_until(lambda: guest.succeeds("grep finished /run/minidlna-test/minidlna.log"), "minidlna to finish its scan")

    finger = Finger(guest)
    open_servers_page(finger)
    finger.tap("servers.found.0")
    finger.see("servers.0")
    play_album_and_check_samples(guest, finger)
