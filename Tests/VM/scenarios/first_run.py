"""What an owner does by touch alone, with the installed package."""

import json

from harness import Finger, Guest, check, check_equal, put_tone, scenario, wait_for_tracks, wait_until
from harness.builds import PACKAGE
from scenarios.admin import add_boot_partition
from scenarios.drives import MOUNTS, fill_stick

GUIDE = "/var/lib/tactus/guide.json"


def setting(guest: Guest, name: str) -> str:
    return guest.run(f"tactus config get {name}")


@scenario(package=True, slow=True)
def the_guide_outlasts_a_power_cut_and_ends_with_music(guest: Guest) -> None:
    guest.run(f"dpkg --purge tactus; dpkg --install {PACKAGE}; sync", timeout=600)
    finger = Finger(guest)
    finger.tap("language.de")
    finger.see("Willkommen")
    finger.tap("language.en", "guide.next", "guide.next")
    guest.run("amixer -q set Master 100% unmute")
    recording = guest.record()
    finger.tap("tone")
    check(max(max(frame) for frame in recording.wait_for_sound()) < 1100, "the tone to be quiet")
    finger.tap("guide.next", "cap.60", "guide.next")
    finger.see("Wi-Fi cannot be set here")

    guest.cut_power()
    finger = Finger(guest)
    finger.see("guide.wifi")
    check_equal(setting(guest, "volume.max"), "60", "the cap")
    finger.tap("guide.next", "region.Australia", "zone.Australia/Perth", "Kitchen", "guide.next")
    wait_until(lambda: guest.run("hostname; date +%z").split() == ["kitchen", "+0800"], "the name and the zone")
    recording = guest.record()
    finger.tap("guide.next")
    wait_until(lambda: finger.kiosk.status()["state"] == "playing", "the demo album to play", timeout=900)
    recording.wait_for_sound()
    guest.screen("end")

    guest.run(f"dpkg --install {PACKAGE}", timeout=600)
    wait_until(finger.kiosk.answers, "the upgraded player to answer")
    check(not guest.succeeds(f"test -e {GUIDE}") and "guide.next" not in finger.kiosk.views(), "no guide any more")


@scenario(package=True, slow=True, lossy_disk=True)
def a_copy_from_a_stick_leaves_only_whole_files_after_a_power_cut(guest: Guest) -> None:
    tone = put_tone(guest, "/run/tone.flac", seconds=2)
    songs = f"for n in $(seq 24); do (cat {tone}; head -c 2M /dev/urandom) >/mnt/Salt/$n.flac; done"
    fill = f"mount /dev/sda1 /mnt; mkdir /mnt/Salt; {songs}; (cd /mnt; md5sum Salt/*) >/root/sums; umount /mnt"
    fill_stick(guest, "stick", f"mkfs.vfat -n HOLIDAY /dev/sda1; {fill}")
    copied = "find /srv/music -type f | wc -l"

    def begin() -> Finger:
        wait_until(lambda: guest.succeeds(MOUNTS), "the stick to be mounted")
        finger = Finger(guest)
        finger.open_settings("library", "music")
        finger.tap("music.stick.0")
        finger.see("sheet.confirm")
        return finger

    guest.plug_stick("stick")
    finger = begin()
    # So slowly that the cut comes in the middle.
    guest.run("systemctl set-property --runtime tactus 'IOReadBandwidthMax=/dev/sda 1M'; sysctl -q vm.drop_caches=1")
    finger.tap("sheet.confirm")
    wait_until(lambda: int(guest.run(copied)) >= 3, "the copy to be under way")
    guest.screen("copying")
    guest.cut_power()
    count = int(guest.run(copied))
    check(0 < count < 24, f"some of the 24 files, not {count}")
    whole = guest.run("cd /srv/music/HOLIDAY; md5sum --check --ignore-missing /root/sums")
    check_equal(whole.count(": OK"), count, "the number of files that are whole")

    finger = begin()
    finger.tap("sheet.confirm")
    wait_until(lambda: guest.run(copied) == "24", "the rest to be copied", timeout=300)
    guest.run("cd /srv/music/HOLIDAY; md5sum --check /root/sums")
    guest.unplug("stick")
    wait_for_tracks(finger.kiosk, 24)


@scenario(package=True, slow=True)
def a_report_and_a_backup_go_to_a_stick_and_the_backup_comes_back(guest: Guest) -> None:
    fill_stick(guest, "stick", "mkfs.exfat -L SPARE /dev/sda1")
    guest.plug_stick("stick")
    folder = wait_until(lambda: guest.attempt(MOUNTS).output, "the stick to be mounted")
    guest.run("tactus config set volume.max 55; tactus config set box.name Attic")

    def wait_for_file(pattern: str) -> None:
        saved = f"ls {folder}/{pattern}; findmnt --noheadings --output OPTIONS {folder} | grep ^ro,"
        wait_until(lambda: guest.succeeds(saved), f"{pattern} on a stick that is read-only again", timeout=600)

    finger = Finger(guest)
    finger.open_settings("box", "health")
    finger.see("health.space", timeout=300)
    finger.scroll_to("health.report")
    guest.screen("health")
    finger.tap("health.report", "sheet.drive.0")
    wait_for_file("tactus-report-*.tar.gz")
    doctor = json.loads(guest.run(f"tar -xOzf {folder}/tactus-report-*.tar.gz tactus-report/doctor.json"))
    check(len(doctor["checks"]) > 5, "the doctor's findings in the report")
    check("Started" in guest.run(f"tar -xOzf {folder}/tactus-report-*.tar.gz tactus-report/journal.txt"), "its journal")
    finger.tap("back")
    finger.scroll_to("settings.backup")
    finger.tap("settings.backup", "backup.save", "sheet.drive.0")
    wait_for_file("*.tactus")

    guest.run("tactus config set volume.max 90; tactus config set box.name Cellar")
    wait_until(lambda: guest.run("hostname") == "cellar", "the new name")
    finger.tap("item.0", "sheet.confirm")
    wait_until(lambda: guest.run("hostname") == "attic", "the old name to come back", timeout=300)
    check_equal(setting(guest, "volume.max"), "55", "the cap")


@scenario(package=True, slow=True)
def a_new_panel_is_undone_unless_it_is_kept(guest: Guest) -> None:
    add_boot_partition(guest)

    def applied() -> list[str]:
        profiles = json.loads(guest.run("tactus setup list --json"))["profiles"]
        return [profile["name"] for profile in profiles if profile["applied"]]

    def choose_and_restart(finger: Finger) -> None:
        finger.open_settings("box", "hardware")
        finger.tap("hardware.panel", "profile.hdmi", "sheet.confirm")
        finger.see("sheet.cancel")
        check_equal(applied(), ["hdmi"], "the profiles")
        guest.cut_power()

    choose_and_restart(Finger(guest))
    # The restart that follows is held back, since it would cut the harness off.
    guest.run("systemctl mask --runtime reboot.target")
    wait_until(lambda: not applied(), "the profile to be undone", timeout=400)

    guest.run("systemctl restart tactus")
    choose_and_restart(Finger(guest))
    Finger(guest).tap("sheet.confirm")
    wait_until(lambda: guest.succeeds("test ! -e /var/lib/tactus/panel-trial.json"), "the trial to end")
    check_equal(applied(), ["hdmi"], "the profiles")
