"""AirPlay from the installed package, with pyatv as the sender. The machine has no network but its own loopback."""

import json
import shutil

from harness import Finger, Guest, Kiosk, Picture, check, check_equal, put_tone, scenario, wait_until
from harness.background import Job
from harness.builds import cached_folder
from harness.guest import CHECKOUT
from harness.loopback import Loopback
from harness.sound import counted_runs

COVER = (30, 90, 220)
UNIT = "tactus-airplay"


def prepare(guest: Guest) -> None:
    pyatv_directory = cached_folder(f"pyatv_folder {guest.hardware.architecture}")
    archive = shutil.make_archive(str(guest.folder / "pyatv"), "tar", pyatv_directory)
    guest.put(guest.folder / archive, "/opt/pyatv.tar")
    (guest.folder / archive).unlink()
    guest.put(CHECKOUT / "Tests/VM/guest/airplay_sender.py", "/opt/airplay_sender.py")
    guest.put(Picture(64, 64, bytes(COVER) * 64 * 64).png(), "/opt/cover.png")
    guest.run("tar -C /opt -xf /opt/pyatv.tar; ip link set lo up multicast on; tactus config set ui.auto_hide off")
    # The first import compiles pyatv for the guest's Python, which takes minutes under emulation.
    guest.run("PYTHONPATH=/opt python3 -c 'import pyatv.protocols.raop.stream_client'", timeout=600)


def send(guest: Guest, options: str = "") -> Job:
    wait_until(lambda: ":5050 " in guest.run("ss -Hltn"), "the receiver to listen")
    return Job(guest, f"PYTHONPATH=/opt python3 /opt/airplay_sender.py 5050 /opt/cover.png {options}")


def receiver(guest: Guest) -> str:
    return guest.run(f"systemctl show --value --property MainPID {UNIT}")


def threads(guest: Guest) -> str:
    return guest.run("cat /proc/$(systemctl show --value --property MainPID tactus)/task/*/comm || true")


@scenario(package=True, slow=True)
def a_sender_takes_over_within_the_cap_and_gives_back(guest: Guest) -> None:
    prepare(guest)
    kiosk, finger, card = Kiosk(guest), Finger(guest), Loopback(guest)
    for setting in ("audio.device Loopback", "volume.control software", "audio.buffer 200ms", "box.name Küche"):
        kiosk.command(f"config set {setting}")
    ports = guest.run("ss -Hltun")
    check_equal(ports, "", "the open ports at first")
    finger.open_settings("wifi", "wireless")
    finger.tap("settings.airplay", "mini")
    browse = "avahi-browse --terminate --resolve --parsable _raop._tcp"
    wait_until(lambda: "K\\195\\188che" in guest.attempt(browse).output, "the box to appear under its name")
    kiosk.command(f"play {put_tone(guest, '/srv/music/Local.flac', 300)}")
    kiosk.command("seek 100")
    kiosk.command("volume 20")

    # It connects at full volume.
    sender = send(guest)
    status = kiosk.wait_for(source="airplay", state="playing")
    check_equal((status["volume"], status["audio"]["delay"]), (20, 0.3), "the volume and the delay")
    for text in ("Counting <b>", "A sender"):
        finger.see(text)
    check_equal(finger.see("source").text, "AirPlay", "the mark")
    check_equal(kiosk.status()["duration"], 600, "the length")

    def shows_cover() -> bool:
        pixel = guest.screen("playing").pixel(*kiosk.view("artwork").point())
        return all(abs(found - wanted) < 8 for found, wanted in zip(pixel, COVER, strict=True))

    wait_until(shows_cover, "the sender's cover on the screen")
    wait_until(lambda: "device-volume=-24" in sender.output(), "the sender to be told our volume")
    kiosk.command("volume 100")
    wait_until(lambda: sum(map(len, counted_runs(card.listen(3), 300))) > 2.9 * 44_100, "its samples at the card")
    kiosk.command("config set volume.max 50")
    guest.run("sleep 3; echo -6 >/run/sender.volume")
    kiosk.wait_for(volume=40)
    guest.run("echo 0 >/run/sender.volume")
    kiosk.wait_for(volume=50)
    peak = max(left for left, _ in card.listen(2))
    check(2400 < peak <= 2501, f"its loudest sample, 20000, to be held to the cap of 2500, not {peak}")
    finger.tap("next")
    wait_until(lambda: "nextitem" in sender.output(), "Next to reach the sender")

    finger.tap("resume")
    status = kiosk.wait_for(source="queue", state="playing")
    check(
        100 < status["position"] < 200 and "pause" in sender.output(), "the queue to go on, and the sender to be paused"
    )
    sender.stop()

    # The receiver dies in mid-song, and then again while the queue plays.
    sender = send(guest)
    kiosk.wait_for(source="airplay", state="playing")
    guest.run(f"kill -KILL {receiver(guest)}")
    kiosk.wait_for(source="queue", state="paused")
    check_equal(set(card.listen(2)[44_100:]), {(0, 0)}, "the sound once the sender is lost")
    guest.attempt(f"kill $(cat {sender.name}.pid)")
    sender.wait()
    kiosk.command("play")
    first = wait_until(lambda: receiver(guest).strip("0") and receiver(guest), "the receiver to start again")
    guest.run(f"kill -KILL {first}")
    wait_until(lambda: receiver(guest) not in (first, "0"), "the receiver to start again")
    check_equal(kiosk.status()["state"], "playing", "the queue's state")
    sender = send(guest)
    kiosk.wait_for(source="airplay", state="playing")
    sender.stop()
    kiosk.wait_for(source="queue", state="paused")

    kiosk.command("config set airplay.enabled off")
    wait_until(lambda: not guest.succeeds("pidof shairport-sync avahi-daemon"), "the programs to end")
    check("airplay" not in threads(guest) and not guest.run("ss -Hltun"), "no thread and no port to be left")


@scenario(package=True, slow=True)
def the_password_and_the_policy_hold_and_the_owners_receiver_is_left_alone(guest: Guest) -> None:
    prepare(guest)
    kiosk = Kiosk(guest)
    guest.put('general = { name = "Mine"; output_backend = "stdout"; };\n', "/etc/shairport-sync.conf")
    own = "systemctl show --property MainPID,ActiveState shairport-sync; cat /etc/shairport-sync.conf"
    before = guest.run(f"systemctl enable --now avahi-daemon shairport-sync; {own}")
    kiosk.command("""config set airplay.password 'sé"same'""")
    kiosk.command("config set airplay.enabled on")
    check(send(guest).wait() != 0 and send(guest, "--password wrong").wait() != 0, "strangers to be refused")
    pid = receiver(guest)
    confinement = guest.run(
        f"grep -E '^(CapEff|NoNewPrivs|Seccomp):' /proc/{pid}/status | cut -f2; ps -o user:20= -p {pid}"
    )
    check_equal(confinement.split(), ["0000000000000000", "1", "2", UNIT], "its confinement")
    guest.run(f"grep -E '^Max data size +134217728 ' /proc/{pid}/limits")
    check_equal(guest.run(f"ls -A /proc/{pid}/root/var/lib/tactus"), "", "what it sees of the player's files")

    sender = send(guest, """--password 'sé"same'""")
    kiosk.wait_for(source="airplay", state="playing")
    kiosk.command("config set mpd.listen 127.0.0.1:6600")
    kiosk.command("config set web.listen 127.0.0.1:8080")
    token = json.loads(kiosk.command("web token test --json"))["token"]

    def answer(port: int, request: str) -> str:
        return guest.attempt(
            f"bash -c 'exec 3<>/dev/tcp/127.0.0.1/{port}; printf \"{request}\" >&3; timeout 3 cat <&3'"
        ).output

    song = answer(6600, r"currentsong\nalbumart airplay: 0\n")
    check(all(part in song for part in ("Title: Counting <b>", "Name: AirPlay", "PNG")), f"MPD to show it, not {song}")
    state = answer(8080, rf"GET /api/v1/events HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n\r\n")
    check('"source":"airplay"' in state and '"cover":"airplay:' in state, f"the web remote to show it, not {state}")
    kiosk.command("config set ui.visitor_folder /srv/music")
    kiosk.command("config set ui.visitor_holds_network on")
    kiosk.command("config set ui.visitor on")
    kiosk.wait_for(source="queue")
    sender.stop()

    kiosk.command("config set airplay.enabled off")
    wait_until(lambda: receiver(guest) == "0", "our receiver to end")
    check_equal(guest.run(own), before, "the owner's receiver")
    guest.run("systemctl is-active avahi-daemon")


@scenario(package=True, slow=True)
def its_programs_stay_off_when_installed_and_are_named_when_absent(guest: Guest) -> None:
    # This is what their packages do as they are installed.
    units = "shairport-sync.service avahi-daemon.service bluetooth.service bluealsa.service bluealsa-aplay.service"
    units += " rpcbind.service rpcbind.socket"
    guest.run(
        f"export DPKG_MAINTSCRIPT_PACKAGE=test; deb-systemd-helper purge {units}; deb-systemd-helper enable {units}"
    )
    guest.attempt(f"deb-systemd-invoke start {units}")
    check_equal(guest.attempt(f"systemctl is-enabled {units}").output.split(), ["disabled"] * 7, "their units")
    check_equal(guest.run("ss -Hltun"), "", "the open ports")

    guest.run("rm /usr/bin/shairport-sync; tactus config set ui.auto_hide off")
    finger = Finger(guest)
    finger.open_settings("wifi", "wireless")
    wait_until(lambda: "Install shairport-sync" in (finger.see("settings.airplay").text or ""), "the switch to say so")
    guest.run("tactus config set airplay.enabled on")
    checks = json.loads(guest.attempt("tactus doctor --json").output)["checks"]
    check(any("apt install shairport-sync" in (one["fix"] or "") for one in checks), "the doctor to say so")


@scenario(package=True, slow=True)
def many_sessions_leave_nothing_behind(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    guest.put(CHECKOUT / "Tests/VM/guest/airplay_sessions.py", "/opt/airplay_sessions.py")
    guest.put(Picture(64, 64, bytes(COVER) * 64 * 64).png(), "/opt/cover.png")
    guest.run("tactus config set audio.device none; tactus config set airplay.enabled on")
    wait_until(lambda: "airplay" in threads(guest), "the pipes to be read")
    guest.run(f"systemctl stop {UNIT}")
    watch = Job(guest, "tactus status --watch --json")

    def run_sessions() -> None:
        guest.run("python3 /opt/airplay_sessions.py 100 /opt/cover.png", timeout=600)

    kiosk.check_steady("100 sessions and 100 more", run_sessions)
    heard = {status["track"]["title"] for status in watch.reports() if status["state"] == "playing"}
    check(len(heard) > 90, f"nearly every song to have played, not {len(heard)}")
