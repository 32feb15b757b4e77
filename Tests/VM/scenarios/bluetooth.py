"""Bluetooth from the installed package, between two virtual adapters. The second plays the phone or the headphones."""

import array
import itertools
import json
import time
from collections.abc import Sequence

from harness import Finger, Guest, Kiosk, check, check_equal, put_tone, scenario, wait_until
from harness.background import Job
from harness.guest import CHECKOUT
from harness.loopback import Loopback


def bluez(guest: Guest, verb: str, path: str, rest: str) -> str:
    return guest.attempt(f"busctl {verb} org.bluez /org/bluez/{path} org.bluez.{rest}").output


def address(guest: Guest, adapter: str) -> str:
    return wait_until(lambda: bluez(guest, "get-property", adapter, "Adapter1 Address"), "the adapter").split('"')[1]


def is_discoverable(guest: Guest) -> bool:
    return bluez(guest, "get-property", "hci0", "Adapter1 Discoverable") == "b true"


def wait_for_adapter_power(guest: Guest, expected: str) -> None:
    wait_until(lambda: bluez(guest, "get-property", "hci0", "Adapter1 Powered") == expected, f"Powered = {expected}")


def make_adapters(guest: Guest) -> bool:
    """Under emulation, btvirt may be too late with its first answer to the kernel."""
    if guest.hardware.architecture == "arm64":
        guest.run("modprobe hci_uart")
        script = guest.put(CHECKOUT / "Tests/VM/guest/serial_adapters.py", "/opt/serial_adapters.py")
        adapters = Job(guest, f"python3 {script}")
        wait_until(lambda: guest.succeeds("test -e /sys/class/bluetooth/hci1"), "the adapters to be attached")
    else:
        guest.run("modprobe hci_vhci")
        adapters = Job(guest, "btvirt -l2")
    are_ready = guest.run("sleep 4; hciconfig | grep -c 'BD Address: 00:AA' || true") == "2"
    if not are_ready:
        adapters.stop()
    return are_ready


def switch_on(guest: Guest, peer_profile: str) -> tuple[Kiosk, Finger]:
    """Leaves the page of Bluetooth devices open."""
    guest.put(CHECKOUT / "Tests/VM/guest/bluetooth_peer.py", "/opt/bluetooth_peer.py")
    policy = '<busconfig><policy user="root"><allow send_destination="org.bluealsa.peer"/></policy></busconfig>'
    guest.put(policy, "/etc/dbus-1/system.d/peer.conf")
    guest.put('[Service]\nEnvironment="OPTIONS=-i hci0"\n', "/etc/systemd/system/tactus-bluetooth.service.d/one.conf")
    guest.run("systemctl daemon-reload; systemctl reload dbus")
    guest.run("tactus config set ui.auto_hide off; tactus config set box.name Den")
    wait_until(lambda: make_adapters(guest), "two adapters", timeout=300)
    finger = Finger(guest)
    finger.open_settings("wifi", "wireless")
    finger.tap("settings.bluetooth", "settings.bluetooth_devices")
    finger.see("add.phone")
    Job(guest, f"bluealsa --dbus=peer -i hci1 --profile={peer_profile}")
    wait_until(lambda: guest.succeeds("busctl status org.bluealsa.peer"), "the other end's bluez-alsa")
    check(not is_discoverable(guest), "the box not to be discoverable")
    return finger.kiosk, finger


def spare_discovery(guest: Guest, called: str, caller: str) -> None:
    """BlueZ 5.66 asks an unknown caller for its codecs while it still owes it an answer. A virtual adapter replies
    quicker than any radio could, and the answer then gets the wrong label. So the caller is made known."""
    cache = f"/var/lib/bluetooth/{address(guest, called)}/cache"
    guest.run(f"mkdir -p {cache}; printf '\\n[Endpoints]\\n3e=01:00:01:ffff02fa\\n' >>{cache}/{address(guest, caller)}")


def start_peer(guest: Guest, role: str) -> Job:
    return Job(guest, f"python3 /opt/bluetooth_peer.py {role} {address(guest, 'hci0')}")


def wait_to_hear(peer: Job, words: str) -> None:
    wait_until(lambda: words in peer.output(), f"the other end to report '{words}'")


def is_tone(samples: Sequence[int], hertz: int, peaks: range) -> bool:
    """In the last second, at 48 kHz."""
    last = samples[-48_000:]
    rises = sum(before < 0 <= after for before, after in itertools.pairwise(last))
    return abs(rises - hertz) <= 2 and max(last) in peaks


@scenario(package=True, slow=True)
def a_phone_pairs_by_touch_plays_and_reconnects(guest: Guest) -> None:
    card = Loopback(guest, rate=48_000)
    guest.run("""
        tactus config set audio.device Loopback; tactus config set volume.control software
        tactus config set audio.buffer 150ms; tactus volume 50""")
    kiosk, finger = switch_on(guest, "a2dp-source")
    finger.tap("add.phone")
    wait_until(lambda: is_discoverable(guest), "the box to be discoverable")
    phone = start_peer(guest, "phone")
    finger.tap("sheet.cancel")
    wait_to_hear(phone, "failed")
    check_equal(kiosk.command("bluetooth list --json"), '{"devices":[]}', "the devices after a refusal")
    phone.stop()
    phone = start_peer(guest, "phone")
    finger.see("sheet.confirm")
    guest.screen("request")
    wait_to_hear(phone, "RequestConfirmation")
    code = int(phone.output().split("RequestConfirmation")[1].split()[0])
    check(f"{code:06}" in kiosk.command("ui") and "found Den" in phone.output(), "the same code, and the box's name")
    spare_discovery(guest, "hci0", "hci1")
    finger.tap("sheet.confirm")
    status = kiosk.wait_for(source="bluetooth", state="playing")
    check_equal((status["volume"], status["sender"]), (50, "Test phone"), "the volume and the sender")
    check(not is_discoverable(guest), "the box to hide again")
    wait_until(lambda: is_tone([left for left, _ in card.listen(2)], 441, range(1900, 2100)), "its tone, at our volume")

    finger.tap("mini")
    finger.see("Song 1")
    finger.tap("next")
    finger.see("Song 2")
    guest.screen("playing")
    status = kiosk.status()
    check(status["duration"] == 200 and status["position"] >= 30, f"its length and position, not {status}")
    finger.tap("play")
    wait_to_hear(phone, "Pause")
    kiosk.wait_for(state="paused")
    finger.tap("play")
    kiosk.wait_for(state="playing")

    transport = guest.run("busctl --list tree org.bluez | grep 'hci1.*/fd[0-9]*$'").removeprefix("/org/bluez/")
    kiosk.command("volume 40")
    wait_until(
        lambda: bluez(guest, "get-property", transport, "MediaTransport1 Volume") == "q 51", "the phone to follow"
    )
    guest.run("sleep 3")
    bluez(guest, "set-property", transport, "MediaTransport1 Volume q 38")
    kiosk.wait_for(volume=30)

    guest.run("kill -KILL $(systemctl show --value --property MainPID tactus-bluetooth)")
    kiosk.wait_for(source="queue")
    kiosk.wait_for(source="bluetooth", state="playing")
    guest.run("systemctl restart tactus")
    wait_until(kiosk.answers, "the player to start again")
    kiosk.wait_for(source="bluetooth", state="playing")

    def come_and_go() -> None:
        device = "hci0/dev_" + address(guest, "hci1").replace(":", "_")
        for _ in range(3):
            bluez(guest, "call", device, "Device1 Disconnect")
            kiosk.wait_for(source="queue")
            bluez(guest, "call", "hci1/dev_" + address(guest, "hci0").replace(":", "_"), "Device1 Connect")
            kiosk.wait_for(source="bluetooth", state="playing")

    kiosk.check_steady("3 visits and 3 more", come_and_go)
    kiosk.command("bluetooth forget 'Test phone'")
    kiosk.wait_for(source="queue", state="stopped")
    check_equal(json.loads(kiosk.command("bluetooth list --json"))["devices"], [], "the devices")
    kiosk.command("config set bluetooth.enabled off")
    wait_until(lambda: not guest.succeeds("pidof bluetoothd || pgrep -u tactus-bluetooth"), "the programs to end")


@scenario(package=True, slow=True)
def switching_off_powers_off_the_adapter_of_an_enabled_bluez(guest: Guest) -> None:
    guest.run("systemctl enable bluetooth")
    wait_until(lambda: make_adapters(guest), "two adapters", timeout=300)
    for setting, expected in (("on", "b true"), ("off", "b false"), ("on", "b true")):
        guest.run(f"tactus config set bluetooth.enabled {setting}")
        wait_for_adapter_power(guest, expected)
    guest.run("modprobe --showconfig | grep -x 'blacklist pn533_usb'")


@scenario(package=True, slow=True)
def headphones_that_connect_at_volume_zero_are_unmuted_once(guest: Guest) -> None:
    kiosk, finger = switch_on(guest, "a2dp-sink")
    finger.tap("add.headphones")
    headphones = start_peer(guest, "headphones")
    finger.see("Test headphones")
    spare_discovery(guest, "hci1", "hci0")
    finger.tap("Test headphones")
    find_transport = "busctl --list tree org.bluez | grep 'hci1.*/fd[0-9]*$'"
    transport = wait_until(lambda: guest.attempt(find_transport).output, "a transport").removeprefix("/org/bluez/")

    def get_volume() -> str:
        return bluez(guest, "get-property", transport, "MediaTransport1 Volume")

    # BlueZ starts every sink at full volume. So it is set to zero while another output is chosen.
    wait_until(lambda: "bluetooth:" in kiosk.command("config get audio.device"), "the headphones to be chosen")
    output = kiosk.command("config get audio.device")
    wait_until(lambda: guest.succeeds("grep 'headphones (AVRCP)' /proc/bus/input/devices"), "AVRCP to connect")
    kiosk.command("config set audio.device none")
    bluez(guest, "set-property", transport, "MediaTransport1 Volume q 0")
    guest.run("sleep 3")
    check_equal(get_volume(), "q 0", "the volume while the headphones are not the output")
    kiosk.command(f"config set audio.device {output}")
    wait_until(lambda: get_volume() == "q 64", "the headphones to be at half volume")
    bluez(guest, "set-property", transport, "MediaTransport1 Volume q 0")
    guest.run("sleep 3")
    check_equal(get_volume(), "q 0", "the volume after the listener has muted them")
    headphones.stop()


@scenario(package=True, slow=True)
def headphones_are_chosen_by_touch_and_losing_them_pauses(guest: Guest) -> None:
    tracks = " ".join(put_tone(guest, f"/srv/music/{name}.flac", 300) for name in ("One", "Two"))
    guest.run("tactus volume 100; tactus config set bluetooth.volume_max 50")
    kiosk, finger = switch_on(guest, "a2dp-sink")
    finger.tap("add.headphones")
    headphones = start_peer(guest, "headphones")
    finger.see("Test headphones")
    spare_discovery(guest, "hci1", "hci0")
    finger.tap("Test headphones")
    wait_until(
        lambda: kiosk.status()["audio"]["device"] == f"bluetooth:{address(guest, 'hci1')}", "them to be the output"
    )
    loudspeakers = guest.record()
    kiosk.command(f"play {tracks}")
    kiosk.command("volume 100")
    check_equal(kiosk.status()["volume"], 50, "the volume, at their own cap")

    def hears_the_tone() -> bool:
        samples = array.array("h", guest.attempt("tail -c 192000 /run/headphones.raw").data)
        return is_tone(samples[0::2], 200, range(900, 1500))

    wait_until(hears_the_tone, "the tone, an eighth as loud")
    player = guest.run("busctl --list tree org.bluez | grep 'hci1.*/player[0-9]*$'").removeprefix("/org/bluez/")

    def press_once_told(title: str, button: str) -> None:
        wait_until(lambda: title in bluez(guest, "get-property", player, "MediaPlayer1 Track"), f"the title {title}")
        bluez(guest, "call", player, f"MediaPlayer1 {button}")

    press_once_told("One", "Next")
    press_once_told("Two", "Pause")
    kiosk.wait_for(state="paused")
    place = kiosk.status()["position"]
    guest.run("sleep 15")
    start = time.monotonic()
    bluez(guest, "call", player, "MediaPlayer1 Play")
    kiosk.wait_for(state="playing")
    guest.run("sleep 3")
    check(kiosk.status()["position"] - place < time.monotonic() - start + 1, "the music not to race after a pause")

    # Out of range, and back.
    bluez(guest, "set-property", "hci1", "Adapter1 Powered b false")
    place = kiosk.wait_for(state="paused")["position"]
    check("not connected" in kiosk.status()["audio"]["problem"], "the reason to be given")
    bluez(guest, "set-property", "hci1", "Adapter1 Powered b true")
    box = "hci1/dev_" + address(guest, "hci0").replace(":", "_")
    bluez(guest, "call", box, "Device1 Connect")
    wait_until(lambda: not kiosk.status()["audio"]["problem"], "them to be back")
    check_equal((kiosk.status()["state"], kiosk.status()["position"]), ("paused", place), "the music meanwhile")
    guest.run(": >/run/headphones.raw; tactus play")
    wait_until(hears_the_tone, "the tone again")
    bluez(guest, "call", box, "Device1 Disconnect")
    kiosk.wait_for(state="paused")
    guest.attempt(": >/run/headphones.raw; tactus play")
    wait_until(hears_the_tone, "play to call them back")
    check_equal(loudspeakers.frames(), [], "the sound from the loudspeakers")
    headphones.stop()
