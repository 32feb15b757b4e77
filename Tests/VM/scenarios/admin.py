"""What the player has root do, what outlasts a protected root, and the text file on the boot partition."""

import json
import random
from pathlib import Path
from typing import Any

from harness import AccessPoint, Guest, Kiosk, check, check_equal, hear, put_tone, scenario, wait_for_tracks, wait_until
from harness.background import Job
from scenarios.drives import MOUNTS, fill_stick, is_online
from scenarios.power import protect_root, restart
from scenarios.wifi import NAME, PASSWORD, join, listed, profiles, wifi

ASK = "python3 /run/ask_admin.py </run/request"
BOOT_FILE = "/boot/firmware/tactus.txt"


def ask(guest: Guest, kind: str, value: object = None, data: bytes = b"", **fields: object) -> Any:
    request = {kind: fields if value is None else {"_0": value}}
    header = json.dumps({"version": 1, "request": request, "size": len(data)})
    guest.put(Path(__file__).parents[1] / "guest/ask_admin.py", "/run/ask_admin.py")
    guest.put(header.encode() + b"\n" + data, "/run/request")
    return json.loads(guest.run(f"runuser -u tactus -- {ASK}"))


def have_done(guest: Guest, kind: str, value: object = None, **fields: Any) -> None:
    """Checks that the request succeeds. A new share that is offline counts as a success."""
    check_equal(ask(guest, kind, value, **fields).get("error"), None, f"the error of {kind}")


def add_boot_partition(guest: Guest) -> None:
    guest.plug_lossy_disk()
    guest.run("""
        mkfs.vfat /dev/vdb; mkdir /boot/firmware
        echo '/dev/vdb /boot/firmware vfat defaults 0 0' >>/etc/fstab; systemctl daemon-reload; mount /boot/firmware
        echo dtparam=audio=on >/boot/firmware/config.txt; echo rootwait >/boot/firmware/cmdline.txt; sync""")


@scenario(package=True, slow=True)
def only_the_player_is_heard_and_bad_requests_change_nothing(guest: Guest) -> None:
    requests: list[tuple[str, object, dict[str, Any]]] = [
        ("setName", "two\nlines", {}),
        ("setTimeZone", "../../../etc/hostname", {}),
        ("setCountry", "DE quiet", {}),
        ("applyProfile", None, {"name": "/usr/share/tactus/profiles/hdmi.conf"}),
        ("addShare", None, {"address": "//127.0.0.1/music,rw"}),
        ("saveToDrive", None, {"drive": "/etc", "name": "new", "contents": []}),
        ("somethingElse", None, {}),
    ]
    guest.run("touch /run/before")
    for kind, value, fields in requests:
        reply = ask(guest, kind, value, **fields)
        check("error" in reply, f"{kind} to be refused, not {reply}")
    check_equal(guest.run("find /etc -newer /run/before"), "", "what has changed")

    guest.run("useradd -G tactus member")
    check("PermissionError" in guest.attempt(f"runuser -u member -- {ASK}").errors, "another user to be kept out")
    guest.run("nsenter --mount --target $(systemctl show --value -p MainPID tactus) test -w /srv/music")


@scenario(package=True, slow=True)
def media_workers_have_their_own_seccomp_filter(guest: Guest) -> None:
    """The unit's SystemCallFilter must let a worker load the filter that denies it Unix sockets."""

    def count_filters(process_id: str) -> int:
        return int(guest.run(f"grep Seccomp_filters /proc/{process_id}/status").split()[1])

    player_id = guest.run("systemctl show --value -p MainPID tactus").strip()
    hear(Kiosk(guest), f"play {put_tone(guest, '/srv/music/Tone.flac')}")
    worker_id = guest.run(f"pgrep -P {player_id} -f 'tactus-media pla[y]'").strip()
    check_equal(count_filters(worker_id), count_filters(player_id) + 1, "the number of the worker's filters")
    open_memory = "runuser -u tactus -- head -c 0 /proc/{}/mem"
    guest.run(open_memory.format(worker_id))
    check(not guest.succeeds(open_memory.format(player_id)), "the player's memory to be closed to its own user")


@scenario(package=True, slow=True)
def settings_outlast_a_protected_root_and_its_end(guest: Guest) -> None:
    add_boot_partition(guest)
    put_tone(guest, "/srv/nas/Shared.flac")
    guest.put("[global]\nload printers = no\n[My Music]\npath = /srv/nas\n[Old]\npath = /mnt\n", "/etc/samba/smb.conf")
    guest.run("useradd member; yes 'open, sesame' | head -2 | smbpasswd -s -a member")
    login: dict[str, Any] = {"user": "member", "password": "open, sesame"}
    have_done(guest, "addShare", address="//127.0.0.1/Old", **login)
    have_done(guest, "protectRoot", True)
    restart(guest)
    check_equal(guest.run("tactus setup read-only status"), "The root is protected.", "the status")

    have_done(guest, "removeShare", name="Old")
    have_done(guest, "addShare", address="//127.0.0.1/My Music", **login)
    have_done(guest, "setName", "Küche")
    have_done(guest, "setTimeZone", "Asia/Tokyo")
    have_done(guest, "setCountry", "JP")
    guest.run("tactus setup apply waveshare-7")
    AccessPoint(guest).start(NAME, PASSWORD)
    wait_until(lambda: listed(guest, NAME), "the network to be listed")
    wait_until(lambda: not guest.succeeds("systemctl list-jobs | grep tactus-save"), "the earlier saves to end")
    # Joining also writes to /etc, which must not hide the new network from the units that watch for it.
    other_writes = Job(guest, "sh -c 'while touch /etc/other; do rm /etc/other; done'")
    join(guest, f"'{NAME}'", PASSWORD)
    other_writes.stop()
    wait_until(lambda: guest.succeeds("tar -tf /var/lib/tactus-system/*.gz | grep nmconnection"), "it to be saved")
    check(not guest.succeeds("journalctl --output=export | grep -a sesame"), "no password in the journal")
    check(not guest.succeeds("runuser -u tactus -- ls /var/lib/tactus-system"), "the archive to be root's alone")

    def restart_and_check() -> None:
        kiosk = restart(guest)
        guest.run("systemctl --no-block start smbd")
        router = AccessPoint(guest)
        router.start(NAME, PASSWORD)
        check_equal(guest.run("hostname; date +%Z").split(), ["kuche", "JST"], "the name and the zone")
        check_equal(guest.run("hostnamectl --pretty"), "Küche", "the name for people")
        guest.run("iw reg get | grep 'country JP'; grep regdom=JP /boot/firmware/cmdline.txt")
        check_equal(kiosk.command("config get display.panel"), "waveshare-7", "the panel")
        shares = json.loads(kiosk.command("share list --json"))["shares"]
        check_equal([share["name"] for share in shares], ["My-Music"], "the shares")
        wait_until(lambda: is_online(kiosk), "the share to be mounted", timeout=300)
        wait_for_tracks(kiosk, 1)
        wait_until(router.has_guest, "the network to be joined", timeout=180)
        check(not guest.succeeds("journalctl -b | grep 'ordering cycle'"), "the units to be in order")

    restart_and_check()
    have_done(guest, "protectRoot", False)
    restart_and_check()
    check_equal(guest.run("findmnt --noheadings --output FSTYPE /"), "ext4", "the root")
    check_equal(guest.run("ls /var/lib/tactus-system"), "", "what is left of the archive")


@scenario(package=True, slow=True)
def a_protected_root_is_not_written_when_state_has_its_own_partition(guest: Guest) -> None:
    guest.plug_lossy_disk()
    guest.run("""
        systemctl stop tactus
        mkfs.ext4 -q /dev/vdb; mkdir /data; mount /dev/vdb /data
        echo '/dev/vdb /data ext4 defaults 0 0' >>/etc/fstab
        for folder in /var/lib/tactus /var/cache/tactus /var/lib/tactus-system /srv/music; do
            cp -a --parents $folder /data
            echo "/data$folder $folder none bind 0 0" >>/etc/fstab
        done""")
    protect_root(guest)
    have_done(guest, "setName", "Attic")
    # The first protected boot replays the journal of the last writable one, so it is the next that is counted.
    restart(guest)
    check_equal(guest.run("hostname"), "attic", "the name")
    have_done(guest, "setName", "Cellar")
    check_equal(guest.run("awk '{print $5}' /sys/block/vda/stat"), "0", "the number of writes to the root")


def save(guest: Guest, drive: str, name: str, contents: bytes) -> Any:
    return ask(guest, "saveToDrive", None, contents, drive=drive, name=name, contents=[])


def save_on_stick(guest: Guest, name: str, formatter: str, checker: str) -> None:
    song = put_tone(guest, "/run/Song.flac", seconds=300)
    fill = f"mount /dev/sda1 /mnt; cp {song} /mnt; echo old >/mnt/report.txt; head -c 32M /dev/zero >/mnt/filler"
    fill_stick(guest, name, f"{formatter} /dev/sda1; {fill}; umount /mnt")
    guest.plug_stick(name)
    drive = wait_until(lambda: guest.attempt(MOUNTS).output, "the stick to be mounted")
    contents = random.Random(1).randbytes(100_000)
    hear(Kiosk(guest), f"play '{drive}/Song.flac'")
    if name == "ntfs":
        check("in use" in str(save(guest, drive, "report.txt", contents)["error"]), "a busy drive to be named")
        guest.run(f"tactus play {put_tone(guest, '/srv/music/Other.flac')}")
        wait_for_tracks(Kiosk(guest), 1)

    check_equal(save(guest, drive, "report.txt", contents), {"text": "report-2.txt"}, f"the reply on {name}")
    check_equal(guest.read(f"{drive}/report.txt"), b"old\n", "the older file")
    check("full" in str(save(guest, drive, "large", bytes(32 << 20))["error"]), "a full stick to be named")
    for view in ("OPTIONS", "FS-OPTIONS"):
        check("ro" in guest.run(f"findmnt -n -o {view} '{drive}'").split(","), "the stick to be read-only again")

    guest.unplug(name)
    wait_until(lambda: not guest.succeeds(MOUNTS), "the mount to go")
    guest.run("tactus stop")
    guest.plug_stick(name)
    wait_until(lambda: guest.succeeds(MOUNTS), "the stick to return")
    check(guest.read(f"{drive}/report-2.txt") == contents, "the file to be whole after the stick was pulled")
    check(not guest.succeeds(f"ls -A '{drive}' | grep -e large -e draft"), "nothing to be left of the large file")
    guest.run(f"systemctl stop tactus-drive@sda1; {checker} /dev/sda1")


@scenario(package=True, slow=True)
def saves_to_fat32(guest: Guest) -> None:
    save_on_stick(guest, "fat", "mkfs.vfat -F 32 -n 'MY MUSIC'", "fsck.vfat -n")


@scenario(package=True, slow=True)
def saves_to_exfat(guest: Guest) -> None:
    save_on_stick(guest, "exfat", "mkfs.exfat", "fsck.exfat -n")


@scenario(package=True, slow=True)
def saves_to_ext4(guest: Guest) -> None:
    save_on_stick(guest, "ext", "mkfs.ext4 -q", "e2fsck -fn")


@scenario(package=True, slow=True)
def saves_to_ntfs(guest: Guest) -> None:
    save_on_stick(guest, "ntfs", "mkfs.ntfs --fast --quiet", "ntfsfix -n")


@scenario(package=True, slow=True)
def the_boot_file_sets_a_box_up_once(guest: Guest) -> None:
    """The file is as Notepad saves "Unicode", and the network is out of range at first."""
    add_boot_partition(guest)
    text = guest.read("/usr/share/tactus/tactus.txt").decode()
    values = {"panel": "waveshare-7", "dac": "none such", "language": "de", "wifi_country": "de"}
    for key, value in (values | {"wifi_name": f"“{NAME}”", "wifi_password": PASSWORD}).items():
        text = text.replace(f"\n{key} =", f"\n{key} = {value}")
    guest.put(text.replace("\n", "\r\n").encode("utf-16"), BOOT_FILE)
    guest.run("systemctl enable NetworkManager; sync")

    def boots() -> int:
        return (guest.folder / "console.log").read_text(errors="replace").count("reboot: Restarting system")

    guest.cut_power()
    wait_until(boots, "a restart for the panel", timeout=400)
    guest.qemu.wait_for_agent()
    wait_until(lambda: guest.succeeds("systemctl is-active tactus-boot-file"), "the file to be read", timeout=300)
    kiosk = Kiosk(guest)
    settings = [kiosk.command(f"config get {key}") for key in ("display.panel", "ui.language")]
    check_equal(settings, ["waveshare-7", "de"], "the settings")
    check_equal(wifi(guest, "country").output, "DE", "the country")
    check("Problem: 'none such' is not one of" in guest.read(BOOT_FILE).decode(), "a note of the mistake")
    # Without its zeros, UTF-16 reads as ASCII.
    remains = guest.run("sync; tr -d '\\0' </dev/vdb | grep -ao -e sesame -e Problem | sort -u", timeout=180)
    check_equal(remains.split(), ["Problem"], "what the partition holds of the note and the password")
    check(not guest.succeeds("journalctl --output=export | grep -a sesame"), "no password in the journal")

    guest.run("systemctl stop NetworkManager")
    router = AccessPoint(guest)
    router.start(NAME, PASSWORD)
    wait_until(router.has_guest, "the stored network to be joined", timeout=180)

    have_done(guest, "applyProfile", name="pi-7")
    guest.run(f"printf 'wifi_name = %s\\nwifi_password = wrong sesame\\n' '{NAME}' >>{BOOT_FILE}")
    guest.run("systemctl restart tactus-boot-file", timeout=300)
    check("the password is wrong" in guest.read(BOOT_FILE).decode(), "a note of the wrong password")
    check_equal(len(profiles(guest)), 1, "the number of networks")
    guest.run("grep 'panel: pi-7' /etc/tactus/tactus.conf")
    check_equal(boots(), 1, "the number of restarts")
