"""The sources of an update other than the command line: a USB drive by touch, the web remote, and `update.url`."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

from harness import Finger, Kiosk, check, check_equal, wait_until
from harness.builds import Builds
from harness.card import DATA
from harness.images import UPDATE_VERSION, call_library, get_image, get_key_directory
from harness.pi import VirtMachine, powered
from harness.registry import host_scenario
from scenarios.owner_data import NO_NETWORKD_WAIT, TIMEOUT, wait_for_boot
from scenarios.update import (
    DRIVE,
    INSTALL_TIMEOUT,
    create_drive,
    create_small_bundle,
    get_update_drive,
    get_update_status,
    mount_drive,
)

SMALL_VERSION = "100.0.0"
UPLOAD = """
import http.client, os, sys
path, token = sys.argv[1:]
connection = http.client.HTTPConnection("127.0.0.1", 8080, blocksize=1 << 20)
headers = {"Authorization": "Bearer " + token, "Content-Length": os.path.getsize(path)}
connection.request("PUT", "/api/v1/update", open(path, "rb"), headers)
response = connection.getresponse()
print(response.status, response.read().decode())
"""


@contextlib.contextmanager
def boot_new_card(builds: Builds, directory: Path, second_disk: Path | None = None) -> Iterator[VirtMachine]:
    card = get_image(builds).written_to(directory / "card.img")
    card.debugfs(DATA, "rm /state/guide.json", "-w")
    arguments = f"{NO_NETWORKD_WAIT} cloud-init=disabled"
    with powered(VirtMachine(directory, card, kernel_arguments=arguments, second_disk=second_disk)) as machine:
        wait_for_boot(machine)
        yield machine


def create_small_drive(directory: Path) -> Path:
    """Returns a file system that holds `update.raucb`, of `SMALL_VERSION`."""
    call_library("need_packages rauc squashfs-tools")
    content = directory / "stick"
    content.mkdir()
    create_small_bundle(content / "update.raucb", get_key_directory(), "tactus-rpi-arm64", SMALL_VERSION, "1")
    return create_drive(content, directory / "stick.img")


def check_restarts_into_trial(machine: VirtMachine) -> None:
    machine.wait_for_restart()
    check(machine.has_requested_tryboot(), "the restart to request tryboot")


@host_scenario
def a_usb_drive_is_installed_by_touch(builds: Builds, directory: Path) -> None:
    create_small_drive(directory)
    with boot_new_card(builds, directory) as machine:
        machine.run("modprobe uinput")
        finger = Finger(machine)
        finger.open_settings("box", "updates")
        finger.see("update.no_file")
        machine.plug_stick("stick")
        finger.tap("update.file.0")
        finger.see("update.install")
        machine.screen("available")
        finger.tap("update.install")
        finger.see("update.restart")
        check_equal(get_update_status(machine)["update"]["version"], SMALL_VERSION, "the installed version")
        finger.tap("update.restart")
        check_restarts_into_trial(machine)


@host_scenario
def an_upload_is_verified_and_installed(builds: Builds, directory: Path) -> None:
    with boot_new_card(builds, directory, get_update_drive(builds)) as machine:
        kiosk = Kiosk(machine)
        mount_drive(machine)
        kiosk.command("config set web.listen 127.0.0.1:8080")
        token = json.loads(kiosk.command("web token test --json"))["token"]

        def upload(path: str) -> str:
            return machine.run(f"python3 -c '{UPLOAD}' {path} {token}", INSTALL_TIMEOUT)

        response = upload("/usr/bin/rauc")
        check(response.startswith("422") and "damaged" in response, f"another file to be refused, not {response}")
        response = upload(f"{DRIVE}/update.raucb")
        check(response.startswith("20"), f"the bundle to be accepted, not {response}")
        status = get_update_status(machine)
        check_equal((status["state"], status["update"]["version"]), ("available", UPDATE_VERSION), "the status")
        machine.run("modprobe uinput")
        finger = Finger(machine)
        finger.open_settings("box", "updates")
        machine.screen("available")
        finger.scroll_to("update.install")
        finger.tap("update.install")
        finger.see("update.progress")
        machine.screen("installing")
        finger.see("update.restart", INSTALL_TIMEOUT)
        check_equal(machine.run("find /var/cache/tactus -name '*.raucb'"), "", "the stored bundles")
        finger.tap("update.restart")
        check_restarts_into_trial(machine)


@host_scenario
def a_closed_device_updates_itself(builds: Builds, directory: Path) -> None:
    """The player first looks for an update after ten minutes, in which the machine is idle."""
    with boot_new_card(builds, directory, create_small_drive(directory)) as machine:
        mount_drive(machine)
        machine.run(f"""
            python3 -m http.server --bind 127.0.0.1 --directory {DRIVE} 8000 2>/dev/ttyAMA0 &
            tactus clock set 2030-01-07 20:00; tactus config set clock.open_hours 9:00-17:00
            tactus config set update.url http://127.0.0.1:8000/update.raucb
            tactus config set update.automatic on""")
        wait_until(lambda: "GET /update.raucb" in machine.read_console(), "the download", 2 * TIMEOUT)
        check_restarts_into_trial(machine)
        check_equal(machine.read_console().count('HTTP/1.1"'), 1, "the number of requests")
