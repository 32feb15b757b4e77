"""The installed package: its service, its users, and its upgrade and removal."""

import json

from harness import (
    Guest,
    InputDevice,
    Kiosk,
    Touchscreen,
    check,
    check_equal,
    hear,
    put_tone,
    scenario,
    wait_for_tracks,
    wait_until,
)
from harness.builds import PACKAGE
from harness.scanout import wait_for_picture

RED = (170, 0, 0)
KEY_POWER = 116


def service(guest: Guest, name: str) -> str:
    return guest.run(f"systemctl show --value --property {name} tactus")


def wait_for_the_player(guest: Guest) -> None:
    wait_until(Kiosk(guest).answers, "the service to answer", timeout=300)
    wait_until(lambda: len(guest.screen().colours()) > 50, "the player on the display")


@scenario(package=True)
def plays_and_comes_back_after_a_kill_or_a_hang(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    track = put_tone(guest, "/srv/music/Long.flac", seconds=300)
    hear(kiosk, f"play {track}")
    for signal, place, verdict in (("KILL", 100, "signal"), ("STOP", 200, "watchdog")):
        kiosk.command(f"seek {place}")
        wait_until(lambda: kiosk.status()["position"] > place + 3, "playback to go on")  # noqa: B023
        first = service(guest, "MainPID")
        guest.run(f"kill -{signal} {first}")
        wait_until(lambda: service(guest, "MainPID") not in (first, "0"), "a restart")  # noqa: B023
        wait_for_the_player(guest)
        guest.run(f"journalctl -u tactus | grep \"Failed with result '{verdict}'\"")
        status = kiosk.status()
        check_equal(status["track"]["path"], track, "the track")
        check(place - 1 < status["position"] < place + 60, f"to resume after {place} s, not at {status['position']}")
        hear(kiosk)


@scenario(package=True, slow=True)
def a_restore_starts_the_player_again_in_place(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    track = put_tone(guest, "/srv/music/Long.flac", seconds=300)
    kiosk.command(f"playlist add Mine {track}")
    kiosk.command("backup /root/box.tactus")
    process = service(guest, "MainPID")
    kiosk.command("factory-reset --yes")
    check_equal(guest.run("ls /var/lib/tactus/playlists"), "", "the playlists after a reset")
    kiosk.command("restore /root/box.tactus")
    wait_for_the_player(guest)
    hear(kiosk, "playlist play Mine")
    check_equal((service(guest, "MainPID"), service(guest, "ActiveState")), (process, "active"), "the service")


@scenario(package=True, slow=True)
def boots_into_the_player_with_no_login(guest: Guest) -> None:
    guest.cut_power()
    wait_for_the_player(guest)
    check_equal(guest.run("who"), "", "those logged in")
    check_equal(guest.run(f"stat -c %U /proc/{service(guest, 'MainPID')}"), "tactus", "the player's user")
    check_equal(service(guest, "NRestarts"), "0", "the number of restarts")
    check("network" not in guest.run("systemctl list-dependencies --after --all tactus"), "no wait for a network")
    guest.run("systemctl is-system-running --wait || true; systemd-analyze security --threshold=40 tactus")

    guest.run(r"for tty in /dev/tty0 /dev/tty1; do printf '\033[41m\033[2Jtext' >$tty; done")
    check(RED not in guest.screen().colours(), "no console text to show through")
    guest.run("chvt 1")
    wait_until(lambda: guest.screen().pixel(400, 240) == RED, "the login console to get the display")
    guest.run("chvt 7")
    wait_for_the_player(guest)


@scenario(package=True, slow=True)
def a_group_member_works_over_ssh(guest: Guest) -> None:
    put_tone(guest, "/root/Album/Copied.flac")
    guest.run("""
        ssh-keygen -q -t ed25519 -N '' -f /root/.ssh/id_ed25519
        for user in member guest; do
            useradd --create-home $user
            install -D -m 644 /root/.ssh/id_ed25519.pub /home/$user/.ssh/authorized_keys
        done
        adduser member tactus
        systemctl start ssh
        echo "localhost $(cat /etc/ssh/ssh_host_ed25519_key.pub)" >/root/.ssh/known_hosts
        scp -r /root/Album member@localhost:/srv/music/
        ssh member@localhost tactus library scan""")
    wait_for_tracks(Kiosk(guest), 1)
    recording = guest.record()
    guest.run("ssh member@localhost 'tactus play /srv/music/Album && tactus config set volume.max 80'")
    recording.wait_for_sound()
    status = json.loads(guest.run("ssh member@localhost tactus status --json"))
    check_equal(status["track"]["title"], "Copied", "the title")
    check(guest.attempt("ssh member@localhost tactus screenshot -").data.startswith(b"\x89PNG"), "a screenshot")

    check("adduser" in guest.attempt("ssh guest@localhost tactus pause").errors, "an outsider to be told to join")
    check("sudo" in guest.attempt("ssh member@localhost tactus share add //localhost/x").errors, "to be told of sudo")


@scenario(package=True, slow=True)
def an_upgrade_keeps_everything_and_removal_returns_the_console(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    track = put_tone(guest, "/srv/music/Kept.flac")
    guest.run(r"printf '[ui]\nscale = 1.5\n' >>/etc/tactus/tactus.conf; tactus config set volume.max 60")
    hear(kiosk, f"play {track}")
    first = service(guest, "MainPID")
    guest.run(f"dpkg --install {PACKAGE}")
    wait_for_the_player(guest)
    check(service(guest, "MainPID") != first, "the new program to be running")
    check_equal([kiosk.command(f"config get {key}") for key in ("ui.scale", "volume.max")], ["1.5", "60"], "settings")
    check_equal(kiosk.status()["track"]["path"], track, "the track")

    guest.run(r"dpkg --remove tactus; printf '\033[41m\033[2J' >/dev/tty1")
    wait_until(lambda: guest.screen().pixel(400, 240) == RED, "the console to return")
    check(not guest.succeeds("pgrep -u tactus"), "no process to be left")
    guest.run(f"dpkg --purge tactus; test -e {track}; test ! -e /var/lib/tactus; test ! -e /etc/tactus")


@scenario(package=True, slow=True)
def setup_applies_a_profile_once(guest: Guest) -> None:
    guest.run("""
        truncate -s 32M /run/boot.img
        mkfs.vfat /run/boot.img
        mount --mkdir /run/boot.img /boot/firmware
        echo dtparam=audio=on >/boot/firmware/config.txt
        echo rootwait >/boot/firmware/cmdline.txt""")
    command = "tactus setup apply touch-display-2-7 hifiberry-dac quiet-boot"
    check("+ dtoverlay=hifiberry-dac" in guest.run(command), "the change to be shown")
    check_equal(guest.run("cat /boot/firmware/config.txt.backup-1"), "dtparam=audio=on", "the backup")
    check("Nothing to change" in guest.run(command), "a second run to change nothing")
    guest.run("systemctl restart tactus")
    display = Kiosk(guest).status()["display"]
    check_equal((display["width"], display["height"]), (480, 800), "the size that the profile's rotation gives")


@scenario(package=True, slow=True)
def only_the_player_may_power_off(guest: Guest) -> None:
    command = "systemd-run --wait --pipe --uid {} -p NoNewPrivileges=yes systemctl --no-ask-password poweroff"
    check(not guest.succeeds(command.format("nobody")), "another user to be refused")
    guest.run(f"({command.format('tactus')}) &")
    wait_until(lambda: guest.qemu.process.poll() is not None, "the machine to switch off")


@scenario(package=True, slow=True)
def a_remotes_power_key_is_standby_and_the_boards_shuts_down(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    guest.run("systemctl start systemd-logind")
    hear(kiosk, "play " + put_tone(guest, "/srv/music/Tone.flac", seconds=300))
    remote, button = (InputDevice(guest, name, keys=[KEY_POWER]) for name in ("Remote", "pwr_button"))
    held_by_logind = "ls -l /proc/$(pidof systemd-logind)/fd | grep -q '{}$'"
    wait_until(lambda: guest.succeeds(held_by_logind.format(button.node)), "logind to watch the board's button")
    check(not guest.succeeds(held_by_logind.format(remote.node)), "logind to leave the remote alone")

    remote.wait_until_opened()
    remote.press(KEY_POWER)
    wait_until(lambda: kiosk.status()["state"] == "paused", "the music to pause")
    wait_until(lambda: guest.screen().colours() == {(0, 0, 0)}, "a black screen")
    check(guest.attempt("systemctl is-system-running").output != "stopping", "the box to stay on")

    button.wait_until_opened()
    button.press(KEY_POWER)
    wait_until(lambda: guest.qemu.process.poll() is not None, "the machine to switch off")


@scenario(package=True, slow=True)
def a_worker_killed_for_memory_costs_only_itself(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    track = put_tone(guest, "/srv/music/Tone.flac", seconds=300)
    hear(kiosk, f"play {track}")
    player = service(guest, "MainPID")
    guest.run("echo f >/proc/sysrq-trigger")
    wait_until(lambda: guest.succeeds("dmesg | grep 'Killed process.*tactus-media'"), "the kernel to choose a worker")
    wait_until(lambda: guest.succeeds("journalctl -u tactus | grep 'OOM killer'"), "systemd to notice")
    hear(kiosk, f"play {track}")
    check_equal((service(guest, "MainPID"), service(guest, "NRestarts")), (player, "0"), "the player and its restarts")


@scenario(package=True, slow=True)
def systemd_leaves_the_backlight_to_the_player(guest: Guest) -> None:
    unit = "systemd-backlight@backlight:panel"
    for command, verdict in (("enable", "no"), ("disable", "yes")):
        guest.attempt(f"systemctl {command} tactus; systemctl daemon-reload; systemctl start {unit}")
        check_equal(guest.run(f"systemctl show --value -p ConditionResult {unit}"), verdict, f"after {command}, that")


@scenario(package=True, slow=True)
def the_display_and_touch_panel_come_and_go(guest: Guest) -> None:
    """As in `displays` and `touch`, but unprivileged and inside the service's sandbox."""
    kiosk = Kiosk(guest)
    kiosk.command("config set ui.auto_hide off")
    hear(kiosk, "play " + put_tone(guest, "/srv/music/Tone.flac", seconds=300))
    for state in ("paused", "playing"):
        panel = Touchscreen(guest)
        panel.wait_until_opened()
        panel.tap(*kiosk.view("play").point())
        wait_until(lambda: kiosk.status()["state"] == state, f"a tap to leave it {state}")  # noqa: B023
        panel.unplug()

    address = guest.run("basename $(readlink -f /sys/class/drm/card0/device | sed 's|/virtio[0-9]*$||')")
    guest.run(f"echo {address} >/sys/bus/pci/drivers/virtio-pci/unbind")
    wait_until(lambda: not kiosk.status()["display"]["device"], "the display to go")
    guest.record().wait_for_sound()
    kiosk.command("pause")
    guest.run(f"echo {address} >/sys/bus/pci/drivers/virtio-pci/bind")
    wait_for_picture(guest)

    guest.run("tactus config set display.device /dev/fb0; systemctl restart tactus")
    wait_until(lambda: "/dev/fb0" in (kiosk.status()["display"]["device"] or ""), "the framebuffer to be used")
    wait_for_picture(guest)
    check_equal(service(guest, "NRestarts"), "0", "the number of restarts")
