"""What Raspberry Pi Imager and an owner put on a card, for the scenarios that check that all of it is kept."""

import functools
from pathlib import Path

from harness import Kiosk, check, check_equal, counting_wav, wait_until
from harness.builds import Builds
from harness.card import Card
from harness.images import get_image
from harness.pi import BOOT_SECONDS, CardMachine, VirtMachine, powered
from scenarios.admin import have_done

TIMEOUT = 600
MUSIC_FILE = "/srv/music/Count.wav"
MUSIC_SECONDS = 120
# The image of commit f3c1f0b waits two minutes for a network.
NO_NETWORKD_WAIT = "systemd.mask=systemd-networkd-wait-online.service"

# As Imager 2 writes them.
USER_DATA = """#cloud-config
hostname: kitchen
manage_etc_hosts: true
users:
- name: grace
  groups: users,audio,sudo
  lock_passwd: false
  passwd: $5$tactus$Lr8vLdn4ZP8Xk1HnR1uV7X0S0yqTqfVb0b7pQmO0mZ5
  ssh_authorized_keys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA test]
runcmd:
- [systemctl, enable, --now, ssh]
"""
NETWORK_CONFIG = """network:
  version: 2
  wifis:
    renderer: NetworkManager
    wlan0:
      dhcp4: true
      optional: true
      access-points: {"Home": {password: "open sesame"}}
"""

# The machine has no file server, so a tmpfs replaces the share while it is added.
ADD_SHARE = """
    printf '#!/bin/sh\\nexec mount -t tmpfs tmpfs "$2"\\n' >/dev/shm/mount.cifs; chmod +x /dev/shm/mount.cifs
    mount --bind /dev/shm/mount.cifs /usr/sbin/mount.cifs
    echo secret | tactus share add --user grace smb://127.0.0.1/Albums"""
READ_OWNER_DATA = f"""
    hostname; grep ^127.0.1.1 /etc/hosts; cat /etc/machine-id /etc/machine-info; readlink /etc/localtime
    id --name --groups grace | tr ' ' '\\n' | sort; grep ^grace: /etc/shadow; ls /etc/systemd/system/*.wants/ssh.service
    sha256sum /etc/ssh/ssh_host_*_key /home/grace/.ssh/authorized_keys /var/lib/bluetooth/*/*/info
    sha256sum /etc/tactus/shares/*.credentials /srv/music/*.txt
    stat -c '%U:%G %a %s %n' /home/grace /var/lib/tactus {MUSIC_FILE}
    grep -rho 'open sesame' /etc/netplan /etc/NetworkManager/system-connections | uniq
    grep -h ^What= /etc/systemd/system/srv-shares-*.mount; grep -h ^dtoverlay /boot/firmware/config.txt
    grep 'Begin tactus' /etc/tactus/tactus.conf; grep -h Count.wav /var/lib/tactus/playlists/Kept.*
    tactus config get bluetooth.volume_max"""


def customise_like_imager(card: Card) -> None:
    card.put_boot_file("user-data", USER_DATA)
    card.put_boot_file("network-config", NETWORK_CONFIG)


def wait_for_boot(machine: CardMachine) -> Kiosk:
    """Waits until every unit has started, and the player answers."""
    machine.wait_for_agent()
    script = "until systemctl --quiet is-active multi-user.target; do sleep 2; done; systemctl is-system-running --wait"
    machine.attempt(script, timeout=BOOT_SECONDS)
    wait_until(lambda: not machine.run("systemctl list-jobs --no-legend"), "the boot to finish", BOOT_SECONDS)
    kiosk = Kiosk(machine)
    wait_until(kiosk.answers, "the player to answer", TIMEOUT)
    return kiosk


def restart(machine: CardMachine) -> None:
    machine.run("systemd-run --on-active=1 --timer-property=AccuracySec=1 systemctl reboot")
    machine.wait_for_restart()


def add_owner_data(machine: CardMachine) -> None:
    """Afterwards the music plays bit for bit, and resumes at every boot."""
    machine.put(counting_wav(MUSIC_SECONDS), MUSIC_FILE)
    have_done(machine, "setName", "Study")
    have_done(machine, "setTimeZone", "Asia/Tokyo")
    machine.run(
        f"""
        chmod 644 {MUSIC_FILE}; echo notes >/srv/music/notes.txt
        echo '[LinkKey]' | install -D -m 600 /dev/stdin /var/lib/bluetooth/00:00:00:00:00:01/00:00:00:00:00:02/info
        tactus setup apply hifiberry-dacplus
        {ADD_SHARE}
        rm -f /var/lib/tactus/guide.json; systemctl restart tactus
        tactus config set player.play_on_boot on; tactus config set bluetooth.volume_max 42
        tactus volume 100; tactus repeat one; tactus play {MUSIC_FILE}; tactus playlist save Kept""",
        TIMEOUT,
    )
    machine.record().wait_for_sound()


def read_owner_data(machine: CardMachine) -> list[str]:
    return machine.run(READ_OWNER_DATA, TIMEOUT).splitlines()


def check_knows_network(machine: CardMachine) -> None:
    get_password = "nmcli --show-secrets --get-values 802-11-wireless-security.psk connection show wlan0-Home"
    check_equal(machine.run(get_password), "open sesame", "the password of Imager's network in NetworkManager")


def check_plays_with_owner_data(machine: CardMachine, expected_data: list[str]) -> None:
    wait_for_boot(machine)
    check_music_and_owner_data(machine, expected_data)


def check_music_and_owner_data(machine: CardMachine, expected_data: list[str]) -> None:
    recording = machine.record()
    wait_until(recording.counted_runs, "the music to resume by itself, bit for bit", TIMEOUT)
    check_equal(read_owner_data(machine), expected_data, "the owner's data")
    check_equal(machine.attempt("ls -A /var/lib/tactus | grep unreadable").output, "", "the unreadable files")


@functools.cache
def get_used_card(builds: Builds) -> tuple[Card, list[str]]:
    """Returns a card that Imager has customised and an owner has used, and the result of `read_owner_data`."""
    directory = builds.scratch / "used"
    directory.mkdir(exist_ok=True)
    card = get_image(builds).written_to(directory / "card.img")
    return card, use_card(directory, card)


def use_card(directory: Path, card: Card, final_command: str = "true") -> list[str]:
    customise_like_imager(card)
    with powered(VirtMachine(directory, card, kernel_arguments=NO_NETWORKD_WAIT)) as machine:
        wait_for_boot(machine)
        add_owner_data(machine)
        data = read_owner_data(machine)
        check({"study", "open sesame", "tactus", "42"} <= set(data), f"the owner's data to be set, but it is {data}")
        machine.run(final_command)
        restart(machine)
    return data
