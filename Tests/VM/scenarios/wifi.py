"""Wi-Fi through NetworkManager, as the user `tactus`, against a router on a simulated radio."""

import json
import shlex
from typing import Any

from harness import AccessPoint, Guest, Kiosk, Touchscreen, check, check_equal, put_tone, scenario, wait_until
from harness.guest import Outcome
from scenarios.small_board import tap

NAME = "Küche 5"
PASSWORD = "open #sesame='1'"
PROFILES = "grep -rlx type=wifi /etc/NetworkManager/system-connections /run/NetworkManager/system-connections"


def wifi(guest: Guest, arguments: str, password: str = "", user: str = "tactus") -> Outcome:
    return guest.attempt(f"echo {shlex.quote(password)} | runuser -u {user} -- tactus wifi {arguments}", timeout=200)


def join(guest: Guest, arguments: str, password: str = "") -> None:
    outcome = wifi(guest, f"join {arguments}", password)
    check(outcome.status == 0, f"to join, not: {outcome.errors}")


def check_refusal(outcome: Outcome, words: str) -> None:
    check(outcome.status != 0 and words in outcome.errors, f"'{words}', not: {outcome.output}{outcome.errors}")


def listed(guest: Guest, name: str) -> Any:
    outcome = wifi(guest, "list --json")
    check(outcome.status == 0, f"a list, not: {outcome.errors}")
    return next((each for each in json.loads(outcome.output)["networks"] if each["name"] == name), None)


def profiles(guest: Guest) -> list[str]:
    return guest.attempt(PROFILES).output.splitlines()


def network_check(guest: Guest) -> Any:
    checks = json.loads(guest.attempt("tactus doctor --json").output)["checks"]
    return next(each for each in checks if each["name"] == "network")


@scenario(package=True, slow=True)
def joins_after_a_wrong_password_and_forgets(guest: Guest) -> None:
    check_refusal(wifi(guest, "list"), "needs NetworkManager")
    check_equal(network_check(guest)["status"], "ok", "the finding for a box that is offline")
    router = AccessPoint(guest)
    router.start(NAME, PASSWORD)
    network = wait_until(lambda: listed(guest, NAME), "the network to be listed")
    check(network["security"] == "password" and network["signal"] > 0, f"a password and a signal, in {network}")

    check_refusal(wifi(guest, f"join '{NAME}'", "short"), "8 to 63")
    check_refusal(wifi(guest, f"join '{NAME}'", "wrong sesame"), "the password is wrong")
    check_equal(profiles(guest), [], "what a failure leaves")
    join(guest, f"'{NAME}'", PASSWORD)
    check(router.has_guest(), "the guest to be on the network")
    check_equal(json.loads(wifi(guest, "status --json").output)["network"]["name"], NAME, "the network")
    check("on Wi-Fi" in network_check(guest)["detail"], "the doctor to see it")
    working = profiles(guest)
    guest.run("grep -r '^psk=open' /etc/NetworkManager/system-connections")

    check_refusal(wifi(guest, f"join '{NAME}'", "wrong sesame"), "the password is wrong")
    wait_until(router.has_guest, "the working profile to be used again")
    check_equal(profiles(guest), working, "the profiles")

    guest.run("useradd -G tactus member")
    check(NAME in wifi(guest, "list", user="member").output, "a member of the group to see the list")
    check_refusal(wifi(guest, f"forget '{NAME}'", user="member"), "sudo")
    check_refusal(wifi(guest, "country DE", user="member"), "sudo")
    check_equal(wifi(guest, f"forget '{NAME}'").errors, "", "the complaint")
    wait_until(lambda: not router.has_guest(), "the guest to leave")
    check_equal(profiles(guest), [], "the profiles")
    check(not guest.succeeds("journalctl --output=export | grep -a sesame"), "no password in the journal")


@scenario(package=True, slow=True)
def rejoins_after_a_failed_handshake(guest: Guest) -> None:
    router = AccessPoint(guest)
    router.start(NAME, PASSWORD)
    wait_until(lambda: listed(guest, NAME), "the network to be listed")
    join(guest, f"'{NAME}'", PASSWORD)
    check_equal(guest.run("iw dev wlan0 get power_save"), "Power save: off", "the radio's power saving")
    guest.run("/usr/sbin/NetworkManager --print-config | grep -x wifi.powersave=2")

    guest.run("systemctl stop tactus tactus-wifi")
    router.start(NAME, "another passphrase")
    no_secrets = "journalctl -u NetworkManager | grep no-secrets"
    wait_until(lambda: guest.succeeds(no_secrets), "NetworkManager to block autoconnect", timeout=200)
    router.start(NAME, PASSWORD)
    guest.run("nmcli device wifi list --rescan yes; sleep 20")
    check(not router.has_guest(), "NetworkManager alone to stay disconnected")
    guest.run("systemctl start tactus-wifi")
    wait_until(router.has_guest, "the monitor to reconnect", timeout=200)

    guest.run("nmcli device disconnect wlan0; sleep 35")
    check(not router.has_guest(), "a manual disconnect to be respected")
    guest.run("systemctl stop NetworkManager; systemctl start NetworkManager; systemctl is-active tactus-wifi")
    check(not guest.succeeds("journalctl --output=export | grep -a sesame"), "no password in the journal")


@scenario(package=True, slow=True)
def joins_hidden_open_and_wpa3_networks(guest: Guest) -> None:
    router = AccessPoint(guest)
    router.start("Attic", PASSWORD, hidden=True)
    check_refusal(wifi(guest, "join Attic", PASSWORD), "--hidden")
    check_refusal(wifi(guest, "join Cellar --hidden", PASSWORD), "not found")
    join(guest, "Attic --hidden", PASSWORD)
    check(router.has_guest(), "the guest to be on the hidden network")

    router.start("Cafe", None)
    wait_until(lambda: listed(guest, "Cafe"), "the open network to be listed")
    join(guest, "Cafe")
    check(router.has_guest(), "the guest to be on the open network")

    router.start("Modern", PASSWORD, kind="wpa3")
    wait_until(lambda: listed(guest, "Modern"), "the WPA3 network to be listed")
    check_refusal(wifi(guest, "join Modern", "wrong sesame"), "authentication failed")
    join(guest, "Modern", PASSWORD)
    check(router.has_guest(), "the guest to be on the WPA3 network")
    router.stop()
    check_refusal(wifi(guest, "join Modern", PASSWORD), "not found")
    check(listed(guest, "Attic")["known"], "a network that has gone to be still known")


@scenario(package=True, slow=True)
def a_country_switches_the_radio_on(guest: Guest) -> None:
    """Raspberry Pi OS starts so: blocked in the kernel, and off in NetworkManager."""
    router = AccessPoint(guest)
    guest.run("nmcli radio wifi off")
    check_refusal(wifi(guest, "list"), "until a country is chosen")
    check_refusal(wifi(guest, "country XX"), "not a country")
    check_equal(wifi(guest, "country de").output, "DE", "the country")
    guest.run("iw reg get | grep 'country DE'")
    router.start(NAME, PASSWORD)
    wait_until(lambda: listed(guest, NAME), "the network to be listed")


def scroll_to(kiosk: Kiosk, panel: Touchscreen, name: str) -> None:
    def is_in_reach() -> bool:
        view = kiosk.views().get(name)
        if view and view.visible and view.point()[1] < 400:
            return True
        panel.down(400, 300)
        for y in (270, 240, 210, 180, 180):
            panel.move(400, y)
        kiosk.status()  # The finger rests meanwhile, so the list is not flung.
        panel.up()
        return False

    wait_until(is_in_reach, f"{name} to come into view")


@scenario(package=True, slow=True)
def joins_by_touch_after_a_wrong_password(guest: Guest) -> None:
    kiosk, router, panel = Kiosk(guest), AccessPoint(guest), Touchscreen(guest)
    router.start(NAME, "opensesame")
    panel.wait_until_opened()
    kiosk.command(f"play {put_tone(guest, '/srv/music/Tone.flac')}; tactus pause; tactus config set ui.auto_hide off")

    def wait_for_text(words: str) -> None:
        wait_until(
            lambda: any(words in (view.text or "") for view in kiosk.views().values()), f"'{words}'", timeout=150
        )

    def type_and_join(letters: str) -> None:
        for key in [*letters, "done"]:
            tap(kiosk, panel, f"key.{key}")

    for name in ("library", "settings"):
        tap(kiosk, panel, name)
    scroll_to(kiosk, panel, "settings.wifi")
    tap(kiosk, panel, "settings.wifi")
    wait_for_text(NAME)
    guest.screen("networks")
    scroll_to(kiosk, panel, "item.0")
    tap(kiosk, panel, "item.0")
    type_and_join("opensesa")
    wait_for_text("The password is wrong")
    guest.screen("wrong")
    check_equal(profiles(guest), [], "what a failure leaves")

    type_and_join("me")
    wait_until(lambda: "key.done" not in kiosk.views(), "the keyboard to close", timeout=150)
    guest.screen("joined")
    check(router.has_guest(), "the guest to be on the network")
    check_equal(guest.run("ps -o user= -p $(systemctl show --value -p MainPID tactus)"), "tactus", "the player's user")
    check(not guest.succeeds("journalctl --output=export | grep -a opensesa"), "no password in the journal")
