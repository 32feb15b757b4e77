"""Updates of the card image, with the harness as the firmware."""

import base64
import contextlib
import functools
import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import RATE, Kiosk, check, check_equal, wait_until
from harness.builds import Builds
from harness.card import BOOT, DATA, SYSTEM_A, SYSTEM_B, Card
from harness.firmware import Firmware
from harness.images import (
    UPDATE_VERSION,
    call_library,
    get_bundle,
    get_image,
    get_key_directory,
    get_previous_image,
    run_script,
)
from harness.pi import VirtMachine, powered
from harness.registry import host_scenario
from harness.sound import counted_runs
from harness.write_log import WriteLog
from scenarios.admin import have_done
from scenarios.owner_data import (
    NO_NETWORKD_WAIT,
    TIMEOUT,
    check_knows_network,
    check_music_and_owner_data,
    check_plays_with_owner_data,
    get_used_card,
    read_owner_data,
    restart,
    use_card,
    wait_for_boot,
)

DRIVE = "/run/media/tactus/0000/Updates"
INSTALL_TIMEOUT = 1500
# systemd reads this drop-in from the kernel's command line.
SHORT_TRIAL = base64.b64encode(b"[Timer]\nOnStartupSec=\nOnStartupSec=12\n").decode()
SHORT_TRIAL_ARGUMENT = f"systemd.set_credential_binary=systemd.unit-dropin.tactus-trial.timer:{SHORT_TRIAL}"
FIRST_STAGE_ARGUMENTS = "systemd.mask=tactus-rest.service systemd.wants=agent.service"


@dataclass(frozen=True)
class RecordedBoot:
    """One boot, with the card as it was before and after."""

    initial_card: Card
    final_card: Card
    log: WriteLog


def create_drive(source_directory: Path, file: Path) -> Path:
    megabytes = sum(item.stat().st_size for item in source_directory.iterdir()) * 11 // 10_000_000 + 32
    command = [
        "/usr/sbin/mke2fs",
        "-q",
        "-t",
        "ext4",
        "-O",
        "^has_journal",
        "-d",
        source_directory,
        file,
        f"{megabytes}M",
    ]
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return file


@functools.cache
def get_update_drive(builds: Builds) -> Path:
    directory = builds.scratch / "drive"
    directory.mkdir()
    shutil.copyfile(get_bundle(builds), directory / "update.raucb")
    drive = create_drive(directory, builds.scratch / "drive.img")
    shutil.rmtree(directory)
    return drive


def mount_drive(machine: VirtMachine) -> None:
    machine.run(f"mkdir -p {DRIVE}; mount -o ro /dev/disk/by-id/virtio-second {DRIVE}")


def get_update_status(machine: VirtMachine) -> Any:
    return json.loads(machine.run("tactus update status --json"))


def install_and_restart(machine: VirtMachine) -> None:
    """Installs the update, and checks that every frame of the music was played meanwhile."""
    mount_drive(machine)
    recording = machine.record()
    machine.run(f"tactus update install {DRIVE}/update.raucb", INSTALL_TIMEOUT)
    frames = recording.frames()
    runs = counted_runs(frames, at_least=1)
    print(f"  {len(frames) / RATE:.0f} s of music during the install", flush=True)
    check(len(frames) > RATE and len(runs) == 1, f"no gap, but the runs are {runs[:10]}")
    status = get_update_status(machine)
    check_equal((status["state"], status["update"]["version"]), ("restart_required", UPDATE_VERSION), "the status")
    check(status["update"]["notes"], "the update to have release notes")
    machine.run("(sleep 1; tactus update restart) &")
    machine.wait_for_restart()
    check(machine.has_requested_tryboot(), "the restart to request tryboot")


def wait_for_commit(machine: VirtMachine) -> None:
    wait_until(lambda: not machine.succeeds("test -e /run/tactus-image/trial"), "the slot to be committed", TIMEOUT)


def check_runs_slot(machine: VirtMachine, card: Card, slot: str) -> Any:
    """Checks that `slot` is running and committed, and returns the update status."""
    wait_for_commit(machine)
    check_equal(Firmware(card).get_slot(), slot, "the slot in config.txt")
    status = get_update_status(machine)
    check_equal((status["slot"], status["version"] == UPDATE_VERSION), (slot, slot == "B"), f"the slot of {status}")
    return status


@functools.cache
def record_install(builds: Builds) -> RecordedBoot:
    initial_card, data = get_used_card(builds)
    directory = builds.scratch / "install"
    directory.mkdir(exist_ok=True)
    card = initial_card.written_to(directory / "card.img")
    log = directory / "writes"
    with powered(VirtMachine(directory, card, write_log=log, second_disk=get_update_drive(builds))) as machine:
        check_plays_with_owner_data(machine, data)
        install_and_restart(machine)
    check_equal(Firmware(card).get_slot(), "A", "the slot in config.txt before the trial")
    return RecordedBoot(initial_card, card, WriteLog(log))


@functools.cache
def record_trial_boot(builds: Builds) -> RecordedBoot:
    initial_card = record_install(builds).final_card
    directory = builds.scratch / "trial"
    directory.mkdir(exist_ok=True)
    card = initial_card.written_to(directory / "card.img")
    with powered(VirtMachine(directory, card, is_tryboot=True, write_log=directory / "writes")) as machine:
        check_plays_with_owner_data(machine, get_used_card(builds)[1])
        check_runs_slot(machine, card, "B")
        machine.run("sync")
    return RecordedBoot(initial_card, card, WriteLog(directory / "writes"))


@host_scenario
def installs_while_music_plays_and_rolls_back_on_request(builds: Builds, folder: Path) -> None:
    used_card, data = get_used_card(builds)
    card = record_trial_boot(builds).final_card.written_to(folder / "card.img")
    check_equal(card.digest(SYSTEM_A), used_card.digest(SYSTEM_A), "the digest of the old slot")

    with powered(VirtMachine(folder, card)) as machine:
        check_plays_with_owner_data(machine, data)
        check_equal(machine.run("systemctl is-active rauc || true"), "inactive", "RAUC after a normal boot")
        check_equal(check_runs_slot(machine, card, "B").get("failed"), None, "the failed update")
        users = [user for user in ("tactus", "grace") if machine.succeeds(f"runuser -u {user} -- rauc status")]
        check_equal(users, ["tactus"], "the users who may call RAUC")
        machine.run("(sleep 1; tactus update rollback) &")
        machine.wait_for_restart()
        check(machine.has_requested_tryboot(), "the rollback to request tryboot")

    with powered(VirtMachine(folder, card, is_tryboot=True)) as machine:
        check_plays_with_owner_data(machine, data)
        check_runs_slot(machine, card, "A")


def create_small_bundle(file: Path, key_directory: Path, compatible: str, version: str, build: str) -> Path:
    """Its system can be installed, and cannot boot."""
    content = file.with_suffix(".content")
    image_directory = content / "root/usr/lib/tactus-image"
    (image_directory / "boot").mkdir(parents=True)
    for name in ("boot/initramfs8", "slot-A.cpio", "slot-B.cpio"):
        (image_directory / name).write_bytes(os.urandom(1 << 19))
    subprocess.run(["mksquashfs", content / "root", content / "system.img"], check=True, capture_output=True)
    shutil.rmtree(content / "root")
    (content / "manifest.raucm").write_text(
        f"[update]\ncompatible={compatible}\nversion={version}\nbuild={build}\n"
        "[bundle]\nformat=verity\n[image.system]\nfilename=system.img\n"
    )
    key_options = (f"--key={key_directory}/key.pem", f"--cert={key_directory}/certificate.pem")
    subprocess.run(["rauc", "bundle", *key_options, content, file], check=True, capture_output=True)
    shutil.rmtree(content)
    return file


@host_scenario
def refuses_wrong_bundles_and_changes_nothing(builds: Builds, folder: Path) -> None:
    """Slot A holds the previous system, which must stay available for a rollback."""
    card = record_trial_boot(builds).final_card.written_to(folder / "card.img")
    call_library("need_packages rauc")
    bundles = folder / "bundles"
    bundles.mkdir()
    key_files = ("-keyout", folder / "key.pem", "-out", folder / "certificate.pem")
    create_key = ("openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-subj", "/CN=Tactus update key")
    subprocess.run([*create_key, *key_files], check=True, capture_output=True)

    def create(
        name: str, key: Path | None = None, compatible: str = "tactus-rpi-arm64", version: str = "100.0.0"
    ) -> Path:
        return create_small_bundle(
            bundles / f"{name}.raucb", key or get_key_directory(), compatible, version, "20200101000000"
        )

    create("foreign", key=folder)
    create("other-board", compatible="another-board")
    create("older-version", version="0.0.1")
    create("older-build", version=UPDATE_VERSION)
    os.truncate(create("truncated"), 1 << 19)
    with create("corrupted").open("r+b") as file:
        file.seek(1 << 19)
        file.write(b"corrupted")
    expected_reasons = {
        "foreign": "not signed with",
        "other-board": "another kind of device",
        "older-version": "older",
        "older-build": "older",
        "truncated": "damaged",
        "corrupted": "damaged",
    }

    digest = card.digest(SYSTEM_A)
    read_state = "cat /var/lib/tactus-image/slot-?; find /boot/firmware -type f | sort | xargs cksum"
    with powered(VirtMachine(folder, card, second_disk=create_drive(bundles, folder / "drive.img"))) as machine:
        kiosk = wait_for_boot(machine)
        mount_drive(machine)
        state = machine.run(read_state)
        for name, reason in expected_reasons.items():
            result = machine.attempt(f"tactus update install {DRIVE}/{name}.raucb", TIMEOUT)
            check(result.status == 1 and reason in result.errors, f"{name} to be refused as '{reason}': {result}")
        for name in ("foreign", "other-board", "older-version", "corrupted"):
            check(not machine.succeeds(f"rauc install {DRIVE}/{name}.raucb"), f"RAUC itself to refuse {name}")
        check_equal(machine.run(read_state), state, "the slots' states and the boot partition")
        check_equal(kiosk.status()["state"], "playing", "the player's state")
        restart(machine)
        check(not machine.has_requested_tryboot(), "a normal restart")
    check_equal(card.digest(SYSTEM_A), digest, "the digest of the previous system")


@contextlib.contextmanager
def boot_player(builds: Builds, folder: Path, card: Card) -> Iterator[VirtMachine]:
    """Boots the used card, and checks the music and the owner's data. The second stage of the boot, which takes half of
    the emulation time, starts only if the player needs it to commit the slot."""
    with powered(VirtMachine(folder, card, kernel_arguments=FIRST_STAGE_ARGUMENTS)) as machine:
        machine.wait_for_agent()
        machine.run(
            """
            udevadm trigger --action=add --subsystem-match=block; systemctl start tactus boot-firmware.mount
            [ ! -e /run/tactus-image/trial ] || systemctl start --no-block multi-user.target""",
            TIMEOUT,
        )
        check_music_and_owner_data(machine, get_used_card(builds)[1])
        yield machine


@host_scenario
def a_bad_update_rolls_back(builds: Builds, folder: Path) -> None:
    for fault in ("player-crash", "player-hang", "kernel-panic", "system-hang"):
        card = record_install(builds).final_card.written_to(folder / "card.img")
        arguments = f"tactus.fault={fault} {SHORT_TRIAL_ARGUMENT if fault.startswith('player') else ''}"
        with powered(VirtMachine(folder, card, is_tryboot=True, kernel_arguments=arguments)) as machine:
            machine.wait_for_restart()
            check(not machine.has_requested_tryboot(), f"a normal restart after a {fault}")
            is_orderly = "Restarting system" in machine.read_console()
            check_equal(is_orderly, fault.startswith("player"), f"whether systemd made the restart after a {fault}")
        with boot_player(builds, folder, card) as machine:
            check_equal(check_runs_slot(machine, card, "A")["failed"]["version"], UPDATE_VERSION, "the failed version")
            check("did not start" in Kiosk(machine).command("status --json"), "the player to report the rollback")
        print(f"  rolled back after a {fault}", flush=True)


def select_evenly(indices: list[int], count: int) -> list[int]:
    check(len(indices) >= count, f"at least {count} writes to cut the power after, but there are {len(indices)}")
    return [indices[(2 * step + 1) * len(indices) // (2 * count)] for step in range(count)]


def find_commit(boot: RecordedBoot) -> int:
    """Returns the index of the write that changes `os_prefix` in config.txt."""
    writes = boot.log.find_writes(boot.initial_card, BOOT)
    return next(index for index in writes if b"os_prefix=b/" in boot.log.read_data(boot.log.entries[index]))


def check_boot_files(machine: VirtMachine, slot: str) -> None:
    """Compares the slot's directory on the boot partition with its system. An initramfs differs by the slot's name."""
    machine.run(f"""
        mount -o ro /run/tactus-image/system-{slot} /mnt
        diff -rq -x 'initramfs*' /mnt/usr/lib/tactus-image/boot /boot/firmware/{slot.lower()}; umount /mnt""")


def check_cuts(builds: Builds, folder: Path, boot: RecordedBoot, indices: list[int]) -> list[str]:
    """Cuts the power after each of the log's entries at `indices`, checks the next boot, and returns the slots."""
    is_install = boot is record_install(builds)
    boot_writes = boot.log.find_writes(boot.initial_card, BOOT)
    slots = []
    for index in indices:
        card, lost_count = boot.log.replay_until_cut(boot.initial_card, index + 1, folder / "card.img")
        slot = Firmware(card).get_slot()
        with boot_player(builds, folder, card) as machine:
            status = check_runs_slot(machine, card, slot)
            if not is_install:
                check_equal(bool(status.get("failed")), slot == "A", f"whether a failure is reported in {status}")
            elif index in boot_writes:
                # The cut has damaged slot B's boot files, and the next install must be able to replace them.
                machine.run("/usr/lib/tactus-image/rauc-backend set-primary B", TIMEOUT)
                check_boot_files(machine, "B")
                check_boot_files(machine, "A")
        print(f"  cut after write {index}: {lost_count} blocks lost, and slot {slot} plays", flush=True)
        slots.append(slot)
    return slots


@host_scenario
def survives_power_cuts_in_the_install(builds: Builds, folder: Path) -> None:
    boot = record_install(builds)
    system_writes = boot.log.find_writes(boot.initial_card, SYSTEM_B)
    boot_writes = [index for index in boot.log.find_writes(boot.initial_card, BOOT) if index > system_writes[-1]]
    data_writes = [index for index in boot.log.find_writes(boot.initial_card, DATA) if index > system_writes[0]]
    indices = [*select_evenly(system_writes, 5), *select_evenly(boot_writes, 5), *select_evenly(data_writes, 4)]
    check_equal(set(check_cuts(builds, folder, boot, indices)), {"A"}, "the slots after an interrupted install")


@host_scenario
def survives_power_cuts_in_the_first_boot(builds: Builds, folder: Path) -> None:
    boot = record_trial_boot(builds)
    # Index -1 is a cut before the first write, which is also a trial boot that never starts.
    indices = [-1, *select_evenly(list(range(find_commit(boot))), 7)]
    check_equal(set(check_cuts(builds, folder, boot, indices)), {"A"}, "the slots after an interrupted trial")


@host_scenario
def survives_power_cuts_in_the_commit(builds: Builds, folder: Path) -> None:
    boot = record_trial_boot(builds)
    commit = find_commit(boot)
    later_indices = list(range(commit + 4, len(boot.log.entries)))[:40]
    slots = check_cuts(builds, folder, boot, [*range(commit - 1, commit + 4), *select_evenly(later_indices, 3)])
    check_equal((slots[0], slots[-1]), ("A", "B"), "the slots before and after the commit")


@host_scenario
def a_card_without_slots_is_migrated(builds: Builds, folder: Path) -> None:
    """The card's root is protected, so its last change is only in the archive on the data partition."""
    card = get_previous_image().written_to(folder / "card.img")
    use_card(folder, card, final_command="tactus setup read-only")
    with powered(VirtMachine(folder, card, kernel_arguments=NO_NETWORKD_WAIT)) as machine:
        wait_for_boot(machine)
        have_done(machine, "setTimeZone", "Europe/Berlin")
        data = read_owner_data(machine)
        machine.run("sync")

    for image, target, reason in ((card, card, "not an image with"), (get_image(builds), get_image(builds), "already")):
        result = run_script("migrate-card", image.file, target.file)
        check(result.returncode == 1 and reason in result.stderr, f"a refusal with '{reason}', not {result.stderr}")
    data_partition = card.partitions()[DATA - 1]
    table = subprocess.check_output(["/usr/sbin/sfdisk", "--dump", card.file])
    for is_interrupted in (True, False):
        result = run_script("migrate-card", get_image(builds).file, card.file)
        check(result.returncode == 0, f"the migration to succeed: {result.stderr}")
        # The partition table is written last, so restoring it gives the state of a run that was interrupted.
        if is_interrupted:
            subprocess.run(["/usr/sbin/sfdisk", "--quiet", "--wipe=never", card.file], input=table, check=True)
    check_equal(card.partitions()[DATA - 1], data_partition, "the data partition's extent")

    with powered(VirtMachine(folder, card)) as machine:
        check_plays_with_owner_data(machine, data)
        check_knows_network(machine)
        check_equal(machine.run("systemctl --failed --no-legend"), "", "the failed units")
        check_runs_slot(machine, card, "A")
        check("system.1" in machine.run("test -b /run/tactus-image/system-B; rauc status"), "RAUC to have slot B")
