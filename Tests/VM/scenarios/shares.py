"""Network shares whose server rejects the login, moves or differs from a default Samba, with the installed package."""

import json
from typing import Any

from harness import Guest, Kiosk, check, check_equal, hear, put_tone, scenario, wait_for_tracks, wait_until

ADD_SHARE = "echo '{password}' | tactus share add //127.0.0.1/music --user member"
# That of Windows 11.
LOCKOUT_THRESHOLD = 10
# The kernel sends this many logins within a second of a reconnect, before any program can react.
MAX_RECONNECT_LOGIN_COUNT = 4

# The units as version 0.2.0 wrote them.
RELEASED_MOUNT_UNIT = """# Written by `tactus share add`.
[Unit]
Description=Music on the share music

[Mount]
What=//127.0.0.1/music
Where=/srv/shares/music
Type=cifs
Options=ro,nosuid,nodev,noexec,soft,guest,iocharset=utf8,gid=tactus,file_mode=0440,dir_mode=0550
TimeoutSec=30
LazyUnmount=yes
"""
RELEASED_TIMER_UNIT = """# Written by `tactus share add`.
[Unit]
Description=Look for the share music

[Timer]
Unit=srv-shares-music.mount
OnActiveSec=1
OnUnitInactiveSec=30
AccuracySec=1

[Install]
WantedBy=timers.target
"""


def start_samba(guest: Guest, global_options: str = "", share_options: str = "guest ok = yes") -> None:
    if not guest.succeeds("test -e /srv/nas/Shared.flac"):
        put_tone(guest, "/srv/nas/Shared.flac", seconds=300)
    configuration = f"[global]\nload printers = no\n{global_options}\n[music]\npath = /srv/nas\n{share_options}\n"
    guest.put(configuration, "/etc/samba/smb.conf")
    guest.run("systemctl restart smbd")


def set_samba_password(guest: Guest, password: str) -> None:
    guest.run(f"id member || useradd member; yes '{password}' | head -2 | smbpasswd -s -a member")


def get_failed_login_count(guest: Guest) -> int:
    return int(guest.run("pdbedit -v -u member | grep 'Bad password count'").split(":")[1])


def get_share(guest: Guest) -> Any:
    return json.loads(guest.run("tactus share list --json"))["shares"][0]


def wait_until_online(guest: Guest) -> None:
    wait_until(lambda: get_share(guest)["online"], "the share to be online", timeout=400)


def wait_until_rejected(guest: Guest) -> None:
    """Polls the monitor's file, since `share list` probes a mounted share and so causes a login of its own."""
    wait_until(lambda: guest.succeeds("grep loginRejected /run/tactus-shares/music.json"), "a rejected login")
    check("refused" in get_share(guest)["reason"], "the rejection to be listed as the reason")


def check_add_fails(guest: Guest, address: str, expected: str) -> None:
    outcome = guest.attempt(f"tactus share add {address}")
    check(outcome.status != 0 and expected in outcome.errors, f"'{expected}', not: {outcome.output}{outcome.errors}")
    check_equal(json.loads(guest.run("tactus share list --json"))["shares"], [], "the shares")


@scenario(package=True, slow=True)
def a_changed_password_does_not_lock_the_account(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    start_samba(guest, share_options="valid users = member")
    set_samba_password(guest, "first")
    guest.run(f"pdbedit -P 'bad lockout attempt' -C {LOCKOUT_THRESHOLD}; systemctl enable smbd")
    guest.run(ADD_SHARE.format(password="first"))
    wait_for_tracks(kiosk, 1)
    hear(kiosk, "play /srv/shares/music")
    kiosk.command("pause")
    position = kiosk.status()["position"]

    # The kernel reconnects by itself, and the paused track keeps a file open.
    set_samba_password(guest, "second")
    guest.run("systemctl restart smbd")
    wait_until_rejected(guest)
    failed_login_count = get_failed_login_count(guest)
    check(0 < failed_login_count <= MAX_RECONNECT_LOGIN_COUNT, f"one round of logins, not {failed_login_count} logins")
    guest.run("sleep 40")
    check_equal(get_failed_login_count(guest), failed_login_count, "the failed logins after 40 s more")

    guest.run(ADD_SHARE.format(password="second"))
    wait_until_online(guest)
    status = kiosk.status()
    check_equal((status["state"], status["position"]), ("paused", position), "the player's state and position")
    hear(kiosk, "play")

    # The password changes while the box is off.
    set_samba_password(guest, "third")
    for _ in range(3):
        guest.run("sync")
        guest.cut_power()
        wait_until_rejected(guest)
    guest.run("sleep 35")
    check_equal(get_failed_login_count(guest), 1, "the failed logins after three boots")


@scenario(package=True, slow=True)
def guest_logins_and_old_dialects(guest: Guest) -> None:
    start_samba(guest, "server min protocol = NT1\nserver max protocol = NT1")
    check_add_fails(guest, "//127.0.0.1/music", "SMB 2.1")
    # As on Windows: a real account with an empty password, and no access for an anonymous session.
    start_samba(guest, share_options="valid users = guest")
    guest.run(r"id guest || useradd guest; printf '\n\n' | smbpasswd -s -a guest")
    check(not guest.succeeds("mount -t cifs -o guest //127.0.0.1/music /mnt"), "an anonymous mount to be refused")
    check_add_fails(guest, "//127.0.0.1/misspelt", "no such folder")
    guest.run("tactus share add //127.0.0.1/music")
    wait_for_tracks(Kiosk(guest), 1)


@scenario(package=True, slow=True)
def the_package_upgrades_released_units(guest: Guest) -> None:
    start_samba(guest)
    guest.put(RELEASED_MOUNT_UNIT, "/etc/systemd/system/srv-shares-music.mount")
    guest.put(RELEASED_TIMER_UNIT, "/etc/systemd/system/srv-shares-music.timer")
    guest.run("systemctl daemon-reload; systemctl enable --now srv-shares-music.timer")
    wait_until(lambda: guest.succeeds("grep 'shares/music.*,serverino' /proc/mounts"), "the released unit to mount")
    guest.run("DPKG_MAINTSCRIPT_PACKAGE=tactus /var/lib/dpkg/info/tactus.postinst configure 0.2.0")
    wait_until(lambda: guest.succeeds("systemctl is-active tactus-share@music"), "the monitor to start")
    wait_until_online(guest)
    check(not guest.succeeds("grep ,serverino /proc/mounts"), "the mount not to use the server's inode numbers")
    wait_for_tracks(Kiosk(guest), 1)


@scenario(package=True, slow=True)
def a_single_label_name_resolves_through_mdns(guest: Guest) -> None:
    guest.run("""
        ip link add lan type dummy; ip link set lan multicast on up; ip address add 192.0.2.1/24 dev lan
        printf '[server]\\nhost-name=nas\\nuse-ipv6=no\\n' >/etc/avahi/avahi-daemon.conf""")
    start_samba(guest)
    check(not guest.succeeds("pidof avahi-daemon"), "Avahi to be stopped at first")
    guest.run("tactus share add //nas/music")
    wait_until_online(guest)


@scenario(package=True, slow=True)
def an_nfs_server_moves_to_another_address(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    put_tone(guest, "/srv/nas/Shared.flac")
    guest.run(r"""
        ip address add 192.0.2.2/32 dev lo; echo '192.0.2.2 nas' >>/etc/hosts
        echo '/srv/nas *(ro,no_subtree_check)' >/etc/exports; chown 4242:4242 /srv/nas; chmod 750 /srv/nas
        printf '[nfsd]\ngrace-time=10\nlease-time=10\n' >/etc/nfs.conf; systemctl start nfs-server""")
    check_add_fails(guest, "nas:/srv/nas", "user mapping")
    guest.run("chmod 755 /srv/nas; tactus share add nas:/srv/nas")
    wait_for_tracks(kiosk, 1)

    guest.run("""
        ip address del 192.0.2.2/32 dev lo; ip address add 192.0.2.3/32 dev lo
        sed -i s/192.0.2.2/192.0.2.3/ /etc/hosts""")
    check(not get_share(guest)["online"], "the share to be offline at its old address")
    wait_until_online(guest)
    hear(kiosk, "play /srv/shares/nas")
