"""USB sticks and network shares, with the installed package."""

import json
import struct
import subprocess
from pathlib import Path

from harness import Guest, Kiosk, check, check_equal, hear, put_tone, scenario, wait_for_tracks, wait_until

MOUNTS = "findmnt --list --noheadings --output TARGET | grep ^/run/media/tactus/"
HUD_WATCHER = Path(__file__).parents[1] / "guest/watch_hud.py"


def can_find(kiosk: Kiosk, title: str) -> bool:
    return bool(json.loads(kiosk.command(f"library search {title} --json"))["tracks"])


def fill_stick(guest: Guest, name: str, script: str) -> None:
    """Leaves the stick unplugged. udev is held back meanwhile, so that it does not mount a half-made stick."""
    guest.run("udevadm control --stop-exec-queue; modprobe usb-storage; modprobe sd_mod")
    guest.plug_stick(name)
    wait_until(lambda: guest.succeeds("test -b /dev/sda"), "the stick to appear")
    guest.run(f"echo 'start=2048' | sfdisk --quiet /dev/sda; {script}; sync")
    guest.unplug(name)
    wait_until(lambda: guest.succeeds("test ! -e /sys/block/sda"), "the stick to go")
    guest.run("udevadm control --start-exec-queue; udevadm settle")


def watch_for_hud(guest: Guest) -> None:
    guest.put(HUD_WATCHER, "/run/watch_hud.py")
    guest.run("python3 /run/watch_hud.py >/run/hud &")
    wait_until(lambda: guest.succeeds("grep watching /run/hud"), "the watch for a HUD to begin")


def put_song(guest: Guest, name: str) -> str:
    return put_tone(guest, f"/run/{name}.flac", seconds=300)


def use_stick(guest: Guest, name: str, formatter: str) -> None:
    copy = f"mount /dev/sda1 /mnt; cp {put_song(guest, name)} /mnt/Grüße-{name}.flac; umount /mnt"
    fill_stick(guest, name, f"{formatter} /dev/sda1; {copy}")
    play_from_stick(guest, name)


def play_from_stick(guest: Guest, name: str) -> None:
    kiosk = Kiosk(guest)
    before = (guest.folder / f"{name}.img").read_bytes()

    watch_for_hud(guest)
    guest.plug_stick(name)
    folder = wait_until(lambda: guest.attempt(MOUNTS).output, "the stick to be mounted")
    check(folder.endswith("/MY MUSIC"), f"a folder named after the label, not {folder}")
    options = set(guest.run(f"findmnt --noheadings --output OPTIONS '{folder}'").split(","))
    check(options >= {"ro", "nosuid", "nodev", "noexec"}, f"a safe mount, not {options}")
    wait_until(lambda: can_find(kiosk, name), "the stick's track in the library")
    wait_until(lambda: guest.succeeds("grep seen /run/hud"), "a HUD")

    # A Mac's drive spells the umlaut as two characters.
    track = f"'{folder}'/Gr*ße-{name}.flac"
    hear(kiosk, f"play {track}")
    guest.unplug(name)
    wait_until(lambda: not guest.succeeds(MOUNTS), "the mount to go")
    check_equal(kiosk.status()["queue"]["length"], 1, "the queue's length")

    guest.plug_stick(name)
    check_equal(wait_until(lambda: guest.attempt(MOUNTS).output, "the stick to return"), folder, "its folder")
    hear(kiosk, f"play {track}")
    guest.unplug(name)
    check(before == (guest.folder / f"{name}.img").read_bytes(), "nothing to be written to the stick")
    check_equal(guest.run("systemctl show --value -p NRestarts tactus"), "0", "the number of restarts")


@scenario(package=True)
def a_fat32_stick_comes_and_goes(guest: Guest) -> None:
    use_stick(guest, "fat", "mkfs.vfat -F 32 -n 'MY MUSIC'")


@scenario(package=True, slow=True)
def an_exfat_stick_comes_and_goes(guest: Guest) -> None:
    use_stick(guest, "exfat", "mkfs.exfat -L 'MY MUSIC'")


@scenario(package=True, slow=True)
def an_ext4_stick_comes_and_goes(guest: Guest) -> None:
    use_stick(guest, "ext", "mkfs.ext4 -q -L 'MY MUSIC'")


@scenario(package=True, slow=True)
def an_ntfs_stick_comes_and_goes(guest: Guest) -> None:
    use_stick(guest, "ntfs", "mkfs.ntfs --fast --quiet -L 'MY MUSIC'")


@scenario(package=True, slow=True)
def an_hfs_plus_stick_comes_and_goes(guest: Guest) -> None:
    """Debian's only free way to make one is inside a disc image for Macs."""
    song, image = guest.folder / "Grüße-hfs.flac", guest.folder / "disc.iso"
    song.write_bytes(guest.read(put_song(guest, "hfs")))
    song.chmod(0o600)
    options = ["-as", "mkisofs", "-quiet", "-hfsplus", "-apm-block-size", "512", "-uid", "501", "-V", "MY MUSIC"]
    subprocess.run(["xorriso", *options, "-o", str(image), str(song)], check=True, capture_output=True)
    disc = image.read_bytes()
    start, count = struct.unpack_from(">II", disc, disc.index(b"Apple_HFS") - 40)
    volume = guest.put(disc[start * 512 : (start + count) * 512], "/run/volume")
    fill_stick(guest, "hfs", f"echo start=2048,size={count} | sfdisk --quiet /dev/sda; cp {volume} /dev/sda1")
    play_from_stick(guest, "hfs")


@scenario(package=True, slow=True)
def a_stick_of_another_kind_is_named_on_the_screen(guest: Guest) -> None:
    fill_stick(guest, "minix", "mkfs.minix /dev/sda1")
    watch_for_hud(guest)
    guest.plug_stick("minix")
    wait_until(lambda: guest.succeeds("grep 'seen.*is minix, which cannot be read' /run/hud"), "a HUD that names it")
    check(not guest.succeeds(MOUNTS), "nothing to be mounted")


def is_online(kiosk: Kiosk) -> bool:
    return bool(json.loads(kiosk.command("share list --json"))["shares"][0]["online"])


@scenario(package=True, slow=True)
def an_smb_share_with_a_password(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    put_tone(guest, "/srv/nas/Shared.flac")
    samba = "[global]\nload printers = no\n[My Music]\npath = /srv/nas\nvalid users = member\n"
    guest.put(samba, "/etc/samba/smb.conf")
    guest.run("useradd -G tactus member; yes 'open, sesame' | head -2 | smbpasswd -s -a member; systemctl start smbd")
    add = "echo '{}' | tactus share add '//127.0.0.1/My Music' --user member"

    check("refused" in guest.attempt(add.format("wrong")).errors, "a wrong password to be named")
    check_equal(json.loads(kiosk.command("share list --json"))["shares"], [], "the shares")
    guest.run(add.format("open, sesame"))
    wait_for_tracks(kiosk, 1)
    hear(kiosk, "play /srv/shares/My-Music")
    check(not guest.succeeds("touch /srv/shares/My-Music/new"), "the share to be read-only")
    search = "grep -rs sesame /etc/tactus /etc/systemd /proc/mounts"
    check(guest.succeeds(search), "the password to be kept")
    check_equal(guest.attempt(f"runuser -u member -- {search}").output, "", "what another user finds of the password")

    guest.run("systemctl stop smbd")
    check(not is_online(kiosk), "a share whose server has stopped to be offline")
    check(kiosk.answers(), "the player to answer meanwhile")

    guest.run("sync")
    guest.cut_power()
    wait_until(kiosk.answers, "the player to start with no server")
    check(not is_online(kiosk), "the absent share to be offline")
    guest.run("systemctl is-system-running --wait || true")
    check("srv-shares" not in guest.run("systemd-analyze critical-chain"), "booting not to wait for the share")
    guest.run("systemctl start smbd")
    wait_until(lambda: is_online(kiosk), "the share to be found again", timeout=180)
    hear(kiosk, "play /srv/shares/My-Music")

    kiosk.command("share remove My-Music")
    check(not guest.succeeds(f"{search} || grep srv/shares /proc/mounts"), "no trace of the share")


@scenario(package=True, slow=True)
def an_nfs_share(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    put_tone(guest, "/srv/nas/Shared.flac")
    guest.run("echo '/srv/nas 127.0.0.1(ro,no_subtree_check)' >/etc/exports")
    check("offline" in kiosk.command("share add 127.0.0.1:/srv/nas"), "a share with no server yet to be kept")
    guest.run(r"printf '[nfsd]\ngrace-time=10\nlease-time=10\n' >/etc/nfs.conf; systemctl start nfs-server")
    wait_until(lambda: is_online(kiosk), "the share to be found", timeout=180)
    wait_for_tracks(kiosk, 1)
    hear(kiosk, "play /srv/shares/nas")
