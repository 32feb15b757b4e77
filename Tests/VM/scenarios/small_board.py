"""A board like the Zero 2 W: Cortex-A53, 512 MB and no swap."""

from harness import (
    AccessPoint,
    Finger,
    Guest,
    Hardware,
    Kiosk,
    Touchscreen,
    View,
    check,
    check_equal,
    corpus,
    scenario,
    wait_until,
)
from harness.background import Job
from harness.music import wait_for_scan
from harness.wifi import ADDRESSES, IN_ROUTER

SMALL_BOARD = Hardware(architecture="arm64", megabytes=512)


def tap(kiosk: Kiosk, panel: Touchscreen, name: str) -> None:
    """Waits for the view with that id or text to come to rest first."""

    def find() -> View | None:
        return next((view for id, view in kiosk.views().items() if name in (id, view.text)), None)

    def resting_place() -> tuple[float, float] | None:
        view = find()
        return view.point() if view and view.visible and view.alpha == 1 and view == find() else None

    panel.tap(*wait_until(resting_place, f"{name} to show"))


def check_nothing_crashed(kiosk: Kiosk) -> None:
    check_equal(kiosk.guest.run("grep oom_kill /proc/vmstat"), "oom_kill 0", "the kernel's count")
    check_equal(kiosk.guest.run("systemctl show --value -p NRestarts tactus"), "0", "the number of restarts")
    check("crashed" not in kiosk.command("logs"), "no worker to have crashed")


@scenario(SMALL_BOARD, slow=True, package=True)
def scans_and_plays_real_music_by_touch(guest: Guest) -> None:
    check("0xd03" in guest.run("grep -m 1 'CPU part' /proc/cpuinfo"), "a Cortex-A53")
    kiosk = Kiosk(guest)
    guest.put(corpus("flac"), "/srv/music/Excerpts")
    guest.put(corpus("tags"), "/srv/music/Tagged")
    guest.run("chmod -R a+rX /srv/music; tactus config set ui.auto_hide off; tactus volume 100; tactus library scan")
    tracks = wait_for_scan(kiosk, range(100, 1000))
    panel = Touchscreen(guest)
    panel.wait_until_opened()

    recording = guest.record()
    for name in ("library", "Folders", "Excerpts", "page.play"):
        tap(kiosk, panel, name)
    check(len(set(recording.wait_for_sound(2))) > 10_000, "music to be heard")
    check("Excerpts" in kiosk.status()["track"]["path"], "the folder that was tapped to play")
    guest.screen("playing")

    # Every format, and the hard cases among them.
    for name in ("subset-28-*", "subset-43-*", "subset-57-*", "uncommon-05-*", "uncommon-08-*"):
        recording = guest.record()
        kiosk.command(f"play /srv/music/Excerpts/{name}")
        recording.wait_for_sound(0.2)
    kiosk.command("play /srv/music/Tagged")
    guest.run('until tactus status --json | grep -q \'"state": *"stopped\'; do sleep 1; tactus next || :; done', 900)

    unit = "/sys/fs/cgroup/system.slice/tactus.service"
    check_nothing_crashed(kiosk)
    print(
        f"  {tracks} tracks; the unit's peak, cache included, was {int(guest.run(f'cat {unit}/memory.peak')) >> 20} MB"
    )


@scenario(SMALL_BOARD, slow=True, package=True)
def plays_from_a_share_through_restarts_of_the_access_point_and_the_server(guest: Guest) -> None:
    """The server is behind the access point, so every sample crosses the simulated Wi-Fi."""
    kiosk, finger, router = Kiosk(guest), Finger(guest), AccessPoint(guest)
    for path in sorted(corpus("flac").glob("subset-0*")):
        guest.put(path, f"/srv/nas/{path.name}")
    guest.put("[global]\nload printers = no\n[records]\npath = /srv/nas\nvalid users = member\n", "/etc/samba/smb.conf")
    guest.run("chmod -R a+rX /srv/nas; useradd member; yes sesame | head -2 | smbpasswd -s -a member")

    def start_server() -> Job:
        guest.run(f"{IN_ROUTER} ip link set lo up; mkdir -p /run/samba")
        server = Job(guest, f"{IN_ROUTER} setsid smbd --foreground --no-process-group --debug-stdout")

        def is_listening() -> bool:
            check(not guest.succeeds(f"test -e {server.name}.status"), f"smbd to keep running: {server.output()}")
            return ":445 " in guest.run(f"{IN_ROUTER} ss -Hltn")

        wait_until(is_listening, "the server to listen")
        return server

    def wait_for_music() -> None:
        kiosk_plays = 'tactus status --json | grep \'"state": *"playing\''
        recording = guest.record()
        wait_until(lambda: guest.succeeds(kiosk_plays) and len(set(recording.frames())) > 10_000, "music", timeout=300)
        # More than the 5 s that the player buffers.
        guest.record().wait_for_sound(8)
        check("/srv/shares/records/" in kiosk.status()["track"]["path"], "a track of the share to play")

    def wait_for_silence() -> None:
        def is_silent() -> bool:
            recording = guest.record()
            guest.run("sleep 5")
            return set(recording.frames()) <= {(0, 0)}

        wait_until(is_silent, "the buffered music to run out", timeout=300)

    def drop_cached_files() -> None:
        guest.run("echo 1 >/proc/sys/vm/drop_caches")

    router.start("Home", "open sesame")
    server = start_server()
    wait_until(lambda: "Home" in guest.attempt("tactus wifi list").output, "the network to be listed")
    guest.run("echo 'open sesame' | tactus wifi join Home", timeout=200)
    guest.run(f"echo sesame | tactus share add //{ADDRESSES}1/records --user member")
    guest.run("tactus config set ui.auto_hide off; tactus volume 100; tactus repeat all")
    wait_for_scan(kiosk, range(5, 6))
    finger.tap("library", "Folders", "records", "page.play")
    wait_for_music()

    # While it starts, the access point fails a handshake, after which NetworkManager alone would never try again.
    router.start("Home", "another passphrase")
    drop_cached_files()
    wait_until(lambda: guest.succeeds("journalctl -u NetworkManager | grep no-secrets"), "a failure", timeout=300)
    wait_for_silence()
    guest.screen("offline")
    router.start("Home", "open sesame")
    wait_until(router.has_guest, "Wi-Fi to return with no command", timeout=300)
    wait_for_music()

    server.stop()
    drop_cached_files()
    wait_for_silence()
    start_server()
    wait_for_music()

    finger.tap("play")
    kiosk.wait_for(state="paused")
    finger.tap("next", "play")
    guest.screen("recovered")
    check_nothing_crashed(kiosk)
