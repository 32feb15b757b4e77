"""The plug is the off switch."""

import json
import random
import time
from collections.abc import Callable

from harness import Guest, Hardware, Kiosk, check, check_equal, hear, put_tone, scenario, wait_for_tracks, wait_until
from harness.lossy_disk import LossyDisk
from harness.registry import options

QUICK_TO_BOOT = Hardware(
    processors=1, kernel_arguments="modprobe.blacklist=ata_generic,ata_piix,floppy,i2c_piix4,parport_pc,pcspkr,psmouse"
)
BOOK = "/srv/music/Book.flac"
TRACKS_PER_SCAN = 100
SAVES = """
    while :; do
        for n in 80 90; do
            tactus config set volume.max $n & tactus playlist save --replace Kept &
            tactus volume $n; wait
        done
    done & echo $! >/run/saves.pid"""


def restart(guest: Guest) -> Kiosk:
    guest.cut_power()
    guest.run("until test -S /run/tactus/control; do sleep 1; done", timeout=300)
    kiosk = Kiosk(guest)
    wait_until(kiosk.answers, "the service to answer")
    return kiosk


def survive_cuts(guest: Guest, disk: LossyDisk | None, cut_and_start: Callable[[Guest], object] = restart) -> None:
    """Each cut comes during playback. One in three also interrupts a scan, and one in three a stream of saves."""
    kiosk, chance, tracks = Kiosk(guest), random.Random(1), 2
    put_tone(guest, BOOK, seconds=300)
    short = put_tone(guest, "/srv/music/Short.flac", seconds=1)
    guest.run(
        f"sync; tactus config set volume.max 90; tactus library scan; tactus play {BOOK}; tactus playlist save Kept"
    )
    for cut in range(options.cuts):
        place = 50 + cut % 2 * 120
        kiosk.command(f"seek {place}")
        hear(kiosk)
        wait_until(lambda: kiosk.status()["position"] > place + 3, "playback to go on")  # noqa: B023
        if cut % 3 == 1:
            copies = " ".join(f"{number}.flac" for number in range(TRACKS_PER_SCAN))
            guest.run(f"""
                rm -rf /srv/music/{cut - 6}
                mkdir /srv/music/{cut}; cd /srv/music/{cut}; tee {copies} <{short} >/dev/null; sync -f .""")
            guest.run("tactus library scan &")
            tracks = min(tracks + TRACKS_PER_SCAN, 2 + 2 * TRACKS_PER_SCAN)
        if cut % 3 == 2:
            guest.run(SAVES)
        reached = kiosk.status()["position"]
        time.sleep(chance.uniform(0, 1.5))

        cut_and_start(guest)
        status = kiosk.status()
        check_equal(status["track"]["path"], BOOK, f"the track after cut {cut + 1}")
        check(abs(status["position"] - reached) < 30, f"to resume near {reached} s, not at {status['position']} s")
        check(kiosk.command("config get volume.max") in ("80", "90"), "the old setting or the new")
        check(BOOK in guest.run("cat /var/lib/tactus/playlists/Kept.*"), "the playlist to be whole")
        kiosk.command("library scan")
        wait_for_tracks(kiosk, tracks)
        check_equal(guest.run("systemctl show --value -p NRestarts tactus"), "0", "the number of restarts")
        check_equal(guest.attempt("ls -A /var/lib/tactus | grep unreadable").output, "", "the files set aside")
        lost = disk and disk.lost_blocks
        print(f"  cut {cut + 1}: {reached - status['position']:.1f} s behind; {lost} blocks lost so far", flush=True)
    hear(kiosk)


def protect_root(guest: Guest) -> None:
    guest.run("tactus setup read-only")
    restart(guest)
    check_equal(guest.run("tactus setup read-only status"), "The root is protected.", "the status")


@scenario(QUICK_TO_BOOT, slow=True, programs=False, lossy_disk=True)
def the_disk_keeps_only_what_was_flushed(guest: Guest) -> None:
    write = "yes | dd of=/root/{} bs=4k count=200 iflag=fullblock oflag=direct conv=notrunc"
    guest.run(f"head -c 800k /dev/zero | tee /root/flushed >/root/cached; {write.format('flushed')}; sync")
    guest.run(write.format("cached"))
    guest.cut_power()
    check(0 not in guest.read("/root/flushed"), "what was flushed to be whole")
    blocks = guest.read("/root/cached")[::4096]
    check(b"\0y" in blocks, "a block to be lost though a later one was written")


@scenario(QUICK_TO_BOOT, package=True, slow=True, lossy_disk=True)
def cuts_on_a_writable_root(guest: Guest) -> None:
    survive_cuts(guest, guest.lossy_disk)


@scenario(QUICK_TO_BOOT, package=True, slow=True, lossy_disk=True)
def cuts_on_a_protected_root(guest: Guest) -> None:
    protect_root(guest)
    survive_cuts(guest, guest.lossy_disk)


@scenario(QUICK_TO_BOOT, package=True, slow=True)
def cuts_of_the_state_disk(guest: Guest) -> None:
    """The same to that disk as a cut of the whole machine, without the wait for a boot. So it suits a long run."""
    disk = guest.plug_lossy_disk()
    start = "mount -o noatime /dev/vdb /var/lib/tactus; systemctl start tactus"
    guest.run(f"systemctl stop tactus; mkfs.ext4 -q /dev/vdb; {start}")

    def cut_and_start(guest: Guest) -> None:
        disk.cut_power()
        guest.run("""
            test ! -e /run/saves.pid || { kill $(cat /run/saves.pid); rm /run/saves.pid; }
            systemctl stop tactus
            until umount /var/lib/tactus; do sleep 0.2; done
            while test -e /sys/fs/ext4/vdb; do sleep 0.2; done
            blockdev --flushbufs /dev/vdb""")
        disk.restore_power()
        guest.run(start)

    survive_cuts(guest, disk, cut_and_start)


@scenario(package=True, slow=True)
def protection_keeps_only_state_and_music_and_can_be_undone(guest: Guest) -> None:
    protect_root(guest)
    check(not guest.succeeds("touch /media/root-ro/etc/new"), "the card's system to be read-only")
    guest.run("touch /etc/forgotten /srv/music/kept; tactus config set volume.max 55; tactus setup read-only off")
    kiosk = restart(guest)
    guest.run("test ! -e /etc/forgotten; test -e /srv/music/kept")
    check_equal(kiosk.command("config get volume.max"), "55", "the setting")
    check_equal(guest.run("findmnt --noheadings --output FSTYPE /"), "ext4", "the root")


@scenario(package=True, slow=True)
def plays_with_nothing_writable_and_warns_of_state_in_ram(guest: Guest) -> None:
    track = put_tone(guest, "/srv/music/Tone.flac")
    guest.run("systemctl stop tactus; rm -r /var/lib/tactus/*; sed -i s/defaults/ro/ /etc/fstab; sync")
    kiosk = restart(guest)
    check(not guest.succeeds("touch /var/lib/tactus/new"), "the state folder to be read-only")
    hear(kiosk, f"play {track}")

    guest.run("systemctl stop tactus; mount -t tmpfs state /var/lib/tactus; systemctl start tactus")
    checks = json.loads(guest.attempt("tactus doctor --json").output)["checks"]
    check(any(each["status"] == "warn" and "RAM" in each["detail"] for each in checks), f"a warning, in {checks}")
