"""Scripts/image, on a stand-in for Raspberry Pi OS, and the card that it makes, in QEMU's Raspberry Pi 3."""

import hashlib
import itertools
import json
import lzma
import subprocess
from pathlib import Path

from harness import Kiosk, View, check, check_equal, wait_until
from harness.builds import Builds
from harness.card import DATA, SYSTEM_A, Card
from harness.guest import CHECKOUT
from harness.images import get_image, get_key_directory, get_package, get_stand_in, run_script
from harness.pi import BOOT_SECONDS, CardMachine, VirtMachine, powered, switched_on
from harness.registry import host_scenario
from scenarios.owner_data import (
    TIMEOUT,
    check_knows_network,
    check_plays_with_owner_data,
    customise_like_imager,
    get_used_card,
    wait_for_boot,
)

KEPT_FOLDERS = ("/var/lib/tactus", "/var/cache/tactus", "/var/lib/tactus-system", "/srv/music")
GUIDE = ("language", "orientation", "output", "volume", "wifi", "zone", "name", "music")

# The part of Imager's older kind of customisation that makes a user.
FIRSTRUN = """#!/bin/sh
usermod -l ada pi
rm /boot/firstrun.sh
sed -i 's| systemd.run.*||' /boot/cmdline.txt
"""
RUN_FIRSTRUN = (
    " systemd.run=/boot/firstrun.sh systemd.run_success_action=reboot systemd.unit=kernel-command-line.target"
)
OLD_FIRMWARE = """Package: firmware-brcm80211
Status: install ok installed
Maintainer: Nobody <nobody@tactus.invalid>
Architecture: all
Version: 1:20260519-1~bpo13+1+rpt3
Description: placeholder for Wi-Fi firmware that no repository can upgrade
"""


def wait_for_player(pi: CardMachine) -> Kiosk:
    kiosk = wait_for_boot(pi)
    wait_until(lambda: len(pi.screen().colours()) > 50, "a picture", TIMEOUT)
    check_equal(pi.run("cat /sys/class/tty/tty0/active"), "tty7", "the console on the screen")
    return kiosk


def check_directories_are_on(pi: CardMachine, device: str) -> None:
    for folder in KEPT_FOLDERS:
        check_equal(pi.run(f"findmnt --noheadings --nofsroot --output SOURCE {folder}"), device, f"{folder}'s device")
    owners = pi.run(f"stat -c '%U:%G %a' {' '.join(KEPT_FOLDERS)}").splitlines()
    check_equal(owners, ["tactus:tactus 2755", "tactus:tactus 755", "root:root 700", "root:tactus 2775"], "the owners")


def check_has_grown(pi: CardMachine, card: Card, written: Card) -> None:
    partitions = card.partitions()
    for index in (0, 1, 3):
        check_equal(partitions[index], written.partitions()[index], f"partition {index + 1}")
    check_equal(partitions[2].end, card.file.stat().st_size, "the end of the data partition")
    check_directories_are_on(pi, pi.run("readlink /run/tactus-image/data"))
    free = int(pi.run("df --block-size=1 --output=avail /srv/music").split()[1])
    check(free > 0.95 * (partitions[2].end - partitions[2].start), f"room for music on all of it, not {free} bytes")


def settled_view(kiosk: Kiosk, name: str) -> View:
    """Waits until it shows, and has stopped sliding in."""

    def settled() -> View | None:
        view = kiosk.views().get(name)
        return view if view and view.visible and view == kiosk.views().get(name) else None

    return wait_until(settled, f"{name} to show", TIMEOUT)


@host_scenario
def wrong_inputs_are_refused(builds: Builds, folder: Path) -> None:
    good = get_stand_in()
    out = folder / "out"

    def refused(source: Path, word: str, *arguments: str) -> None:
        outcome = run_script("image", "--package", get_package(builds), "-o", out / "tactus.img.xz", *arguments, source)
        check(outcome.returncode == 1 and word in outcome.stderr, f"a refusal with '{word}', not: {outcome.stderr}")
        check_equal(list(out.glob("*")) + list(out.glob(".*")), [], "what is left behind")

    def with_file(path: str, text: str) -> Path:
        card = Card(good).written_to(folder / "changed.img", size="+0")
        card.put_file(SYSTEM_A, path, text.encode())
        return card.file

    refused(good, "no profile 'hifibery-dac'", "--profile", "hifibery-dac")
    refused(good, "not an arm64 package", "--package", __file__)
    refused(good, "must end in .img", "-o", str(out / "tactus.iso"))
    refused(good, "would replace the input", "-o", str(good))
    refused(Path(__file__), "not a card image")
    refused(with_file("/var/lib/dpkg/status", "Package: dpkg\nArchitecture: armhf\n"), "is for armhf")
    refused(with_file("/usr/lib/os-release", 'PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"\n'), "12 (bookworm)")
    refused(
        with_file("/var/lib/dpkg/status", Card(good).text(SYSTEM_A, "/var/lib/dpkg/status") + OLD_FIRMWARE), "too old"
    )
    with good.open("rb") as file:
        start = lzma.compress(file.read(4 << 20), preset=0)
    (folder / "short.img.xz").write_bytes(start)
    refused(folder / "short.img.xz", "cut short")
    (folder / "short.img.xz").write_bytes(start[:-40])
    refused(folder / "short.img.xz", "could not be unpacked")


@host_scenario
def it_holds_nothing_shared_or_open(builds: Builds, folder: Path) -> None:
    def weaknesses(card: Card) -> dict[str, bool]:
        enabled = card.names(SYSTEM_A, "/etc/systemd/system/multi-user.target.wants")
        passwords = [line.split(":")[1] for line in card.text(SYSTEM_A, "/etc/shadow").splitlines()]
        return {
            "a password": any(password[:1] not in ("!", "*") for password in passwords),
            "host keys": any(name.startswith("ssh_host_") for name in card.names(SYSTEM_A, "/etc/ssh")),
            "a machine id": card.text(SYSTEM_A, "/etc/machine-id") != "uninitialized\n",
            "SSH": "ssh.service" in enabled,
            "the wizard": "userconfig.service" in enabled,
            "the growing of the root": b"resize" in card.boot_file("cmdline.txt"),
        }

    card = get_image(builds)
    check(all(weaknesses(Card(get_stand_in())).values()), "the stand-in to have every weakness")
    check_equal([name for name, found in weaknesses(card).items() if found], [], "the image's weaknesses")
    check(b"dtoverlay=hifiberry-dac" in card.boot_file("config.txt"), "the profile to be applied")
    certificate = card.text(SYSTEM_A, "/usr/lib/tactus-image/certificate.pem")
    check_equal(certificate, (get_key_directory() / "certificate.pem").read_text(), "the trusted certificate")
    template = card.text(SYSTEM_A, "/usr/share/tactus/tactus.txt")
    check("wifi" in template.lower(), "the package to have a tactus.txt")
    check_equal(card.boot_file("tactus.txt").decode(), template, "tactus.txt")
    for kept in KEPT_FOLDERS:
        check_equal(card.names(SYSTEM_A, kept), set(), f"what the root has in {kept}")

    (system,) = json.loads(card.file.with_suffix(".rpi-imager-manifest").read_text())["os_list"]
    check_equal(system["url"], card.file.resolve().as_uri(), "the manifest's address")
    check_equal(system["init_format"], "cloudinit-rpi", "the manifest's kind of customisation")
    with card.file.open("rb") as file:
        check_equal(system["extract_sha256"], hashlib.file_digest(file, "sha256").hexdigest(), "the checksum")


@host_scenario
def accounts_are_merged_with_those_of_a_new_release(builds: Builds, folder: Path) -> None:
    """The release adds the account `new`, and gives `old` another id. The owner has renamed `pi`."""
    # The release's file, the owner's, and the expected result.
    files = {
        "passwd": (
            "old:x:101:101 new:x:100:100 pi:x:1000:1000",
            "old:x:100:100 ada:x:1000:1000 own:x:102:102",
            "old:x:101:101 new:x:100:100 ada:x:1000:1000 own:x:102:102",
        ),
        "group": (
            "audio:x:29:pi,new old:x:101: pi:x:1000:",
            "audio:x:30:ada old:x:100: ada:x:1000:",
            "audio:x:29:new,ada old:x:101: ada:x:1000:",
        ),
        "shadow": ("old:* new:* pi:!", "old:* ada:hash own:!", "old:* new:* ada:hash own:!"),
    }
    for index, directory in enumerate((folder / "system", folder / "owner")):
        directory.mkdir()
        for name, versions in files.items():
            (directory / name).write_text(versions[index].replace(" ", "\n") + "\n")
    (folder / "owner/shadow").chmod(0o640)
    for _ in range(2):
        script = CHECKOUT / "Board/image/root/usr/lib/tactus-image/merge-accounts"
        subprocess.run([script, folder / "system", folder / "owner"], check=True)
        for name, versions in files.items():
            check_equal((folder / "owner" / name).read_text().split(), versions[2].split(), name)
    check_equal((folder / "owner/shadow").stat().st_mode & 0o777, 0o640, "the mode of shadow")


@host_scenario
def a_new_card_reaches_music_by_touch(builds: Builds, folder: Path) -> None:
    """The agent only looks. All that is done is done through the touch panel."""
    card = get_image(builds).written_to(folder / "card.img")
    with switched_on(folder, card) as pi:
        kiosk = wait_for_player(pi)
        check_has_grown(pi, card, get_image(builds))
        check_equal(pi.attempt("systemctl is-active ssh.service ssh.socket").output.split(), ["inactive"] * 2, "SSH")
        check_equal(pi.run("cd /proc/net; tail -qn +2 tcp tcp6 udp udp6"), "", "the open ports")
        wait_until(lambda: "absolute pointer" in pi.run("journalctl -b -u tactus"), "the panel to be found", TIMEOUT)
        check(pi.succeeds("test -e /var/lib/tactus/guide.json"), "the guide to be waiting")

        for number, step in enumerate(GUIDE, 1):
            settled_view(kiosk, f"guide.{step}")
            button = settled_view(kiosk, "guide.next")
            pi.screen(f"{number}-{step}")
            pi.tap(*button.point())

        wait_until(lambda: kiosk.status()["state"] == "playing", "the demo album to play", TIMEOUT)
        frames = pi.record("usb").wait_for_sound()
        check(len(set(itertools.chain(*frames))) > 100, "the sound to be more than a click or a constant")
        pi.screen("playing")
        check(not pi.succeeds("test -e /var/lib/tactus/guide.json"), "the guide to be over")


@host_scenario
def imagers_settings_and_the_journal_survive_a_cut(builds: Builds, folder: Path) -> None:
    used_card, data = get_used_card(builds)
    card = used_card.written_to(folder / "card.img")
    with powered(VirtMachine(folder, card)) as machine:
        check_plays_with_owner_data(machine, data)
        check_equal(machine.run("systemctl --failed --no-legend"), "", "the failed units")
        check(not machine.succeeds("touch /usr/note"), "the system to be read-only")
        check(
            json.loads(machine.run("tactus setup read-only status --json"))["protected"],
            "the protection to be reported",
        )
        check_equal(machine.run("journalctl --boot --quiet --unit 'cloud-*' --grep . || true"), "", "cloud-init's log")
        check_equal(machine.run("ls /etc/netplan"), "", "the files that Pi OS would rewrite at each boot")
        # Nothing flushes the journal but the kernel, which writes a dirty page within 35 s.
        machine.run("logger before-the-cut; sleep 40", TIMEOUT)
    with powered(VirtMachine(folder, card)) as machine:
        check_plays_with_owner_data(machine, data)
        check_knows_network(machine)
        check(machine.succeeds("journalctl --boot=-1 --grep before-the-cut"), "the journal of the previous boot")
    check_equal(card.digest(SYSTEM_A), get_image(builds).digest(SYSTEM_A), "the digest of the system")


@host_scenario
def a_new_card_survives_cuts_and_damage(builds: Builds, folder: Path) -> None:
    card = get_image(builds).written_to(folder / "card.img")
    card.put_boot_file("firstrun.sh", FIRSTRUN)
    card.put_boot_file("cmdline.txt", card.boot_file("cmdline.txt").decode().strip() + RUN_FIRSTRUN + "\n")
    customise_like_imager(card)
    with powered(VirtMachine(folder, card)) as machine:
        machine.wait_for_restart()

    # cloud-init has started by then, and has not finished.
    initial_partitions = card.partitions()
    with powered(VirtMachine(folder, card)):
        wait_until(lambda: card.partitions() != initial_partitions, "the data partition to begin to grow", BOOT_SECONDS)

    with powered(VirtMachine(folder, card)) as machine:
        wait_for_player(machine)
        check_has_grown(machine, card, get_image(builds))
        check_equal(
            machine.run("hostname; systemctl is-enabled ssh").split(), ["kitchen", "enabled"], "Imager's settings"
        )
        check_knows_network(machine)
        check_equal(set(machine.run("getent group tactus | cut -d : -f 4").split(",")), {"ada", "grace"}, "the group")

    card.erase(DATA)
    with powered(VirtMachine(folder, card, kernel_arguments="cloud-init=disabled")) as machine:
        wait_for_player(machine)
        check_directories_are_on(machine, "tmpfs")
