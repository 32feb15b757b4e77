"""The machines that boot a card image. Neither has a network."""

import contextlib
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from harness.card import Card
from harness.checks import Failure, check, wait_until
from harness.firmware import Firmware
from harness.guest import CHECKOUT, Guest
from harness.hardware import Hardware
from harness.qemu import Qemu

WIDTH, HEIGHT = 800, 480
FRAMEBUFFER = 0x3C100000
BOOT_SECONDS = 1500
# QEMU reuses translated code only at the same address, so address randomisation has it translate libc for each process.
FIXED_ADDRESSES = "norandmaps"
# These save the time of what Debian's kernel and the serial console start, and a Pi does not.
VIRT_ARGUMENTS = f"{FIXED_ADDRESSES} audit=0 cryptomgr.notests lsm=landlock systemd.getty_auto=no"


class CardMachine(Guest):
    """The agent comes in with the initramfs and lives in /run, so the card is exactly as it was written.
    QEMU exits when the machine restarts, so that `Firmware` can choose the next kernel."""

    def load_kernel(self, firmware: Firmware, directory: Path, has_agent: bool = True) -> None:
        directory.mkdir(exist_ok=True)
        (directory / "kernel").write_bytes(firmware.read_os_file("kernel8.img"))
        (directory / "initrd").write_bytes(
            (agent_archive() if has_agent else b"") + firmware.read_os_file("initramfs8")
        )

    def wait_for_agent(self) -> None:
        def answers() -> bool:
            # Until the agent has set the serial port up, the port echoes the question.
            with contextlib.suppress(KeyError):
                return self.qemu.agent_answers()
            return False

        wait_until(answers, "the Pi to boot", BOOT_SECONDS)

    def wait_for_restart(self) -> None:
        wait_until(lambda: self.qemu.process.poll() is not None, "the Pi to restart", BOOT_SECONDS)
        check(self.qemu.process.returncode == 0, "QEMU to end cleanly")


class Pi(CardMachine):
    """QEMU's Raspberry Pi 3, with a touch panel and a sound card on USB."""

    def __init__(self, folder: Path, card: Card, qemu_arguments: Sequence[str] = (), has_agent: bool = True) -> None:
        self.folder = folder
        self.hardware = Hardware(architecture="arm64")
        self.lossy_disk = None
        firmware = Firmware(card)
        self.load_kernel(firmware, folder, has_agent)
        (folder / "board.dtb").write_bytes(firmware.read_os_file("bcm2837-rpi-3-b.dtb"))
        adapt_device_tree(folder / "board.dtb")
        # Emulation is so slow that systemd would give up on devices and services.
        timeouts = "systemd.default_device_timeout_sec=900 systemd.default_timeout_start_sec=900"
        # QEMU's watchdog resets the machine as soon as it is started.
        no_watchdog = "systemd.watchdog_sec=off"
        arguments = (
            f"{firmware.read_command_line()} console=ttyS1 mitigations=off {FIXED_ADDRESSES} {timeouts} {no_watchdog}"
        )
        screen = {"xres": WIDTH, "yres": HEIGHT, "bpp": 32, "pixo": 0}
        command = [
            *("qemu-system-aarch64", "-machine", "raspi3b", "-nic", "none", "-display", "none", "-no-reboot"),
            *("-kernel", "kernel", "-initrd", "initrd", "-dtb", "board.dtb", "-append", arguments),
            *("-drive", f"if=sd,format=raw,cache=unsafe,file={card.file}"),
            *("-serial", "chardev:agent", "-serial", "file:console.log"),
            *(word for name, value in screen.items() for word in ("-global", f"bcm2835-fb.{name}={value}")),
            *("-audiodev", "wav,id=usb,path=usb.wav,out.frequency=48000"),
            *("-device", "usb-tablet", "-device", "usb-audio,audiodev=usb"),
            *qemu_arguments,
        ]
        self.qemu = Qemu(folder, command)

    def tap(self, x: float, y: float) -> None:
        place = [
            {"type": "abs", "data": {"axis": axis, "value": int(part * 32768)}}
            for axis, part in (("x", x / WIDTH), ("y", y / HEIGHT))
        ]
        self.qemu.monitor("input-send-event", events=place)
        for down in (True, False):
            self.qemu.monitor("input-send-event", events=[{"type": "btn", "data": {"button": "left", "down": down}}])


class VirtMachine(CardMachine):
    """QEMU's `virt`, which is several times faster than its Pi, and has a working watchdog and a lossless sound card.
    Its clock counts instructions, so a busy host causes no timeout and no underrun."""

    def __init__(
        self,
        folder: Path,
        card: Card,
        is_tryboot: bool = False,
        kernel_arguments: str = "",
        write_log: Path | None = None,
        second_disk: Path | None = None,
    ) -> None:
        self.folder = folder
        self.lossy_disk = None
        firmware = Firmware(card, is_tryboot)
        self.load_kernel(firmware, folder / "image")
        (folder / "host").mkdir(exist_ok=True)
        self.hardware = Hardware(
            # With its timer, QEMU's codec drops samples when the clock counts instructions.
            devices=(*Hardware().devices, "i6300esb", "intel-hda", "hda-output,audiodev=card,use-timer=off"),
            sound_card=False,
            kernel_arguments=f"{firmware.read_command_line()} loglevel=4 {VIRT_ARGUMENTS} {kernel_arguments}",
            architecture="arm64",
            processors=1,
            counts_instructions=True,
        )
        drives = ["-blockdev", f"file,node-name=card,filename={card.file},cache.no-flush=on"]
        if write_log:
            write_log.write_bytes(b"")
            # A merged request and its log header can exceed IOV_MAX, which fails the write.
            drives += ["-global", "virtio-blk-device.request-merging=off"]
            drives += ["-blockdev", f"file,node-name=log,filename={write_log},cache.no-flush=on"]
        drives += ["-blockdev", f"{'blklogwrites,log=log' if write_log else 'raw'},node-name=root,file=card"]
        if second_disk:
            drives += ["-drive", f"if=none,id=second,format=raw,readonly=on,file={second_disk}"]
            drives += ["-device", "virtio-blk-pci,drive=second,serial=second"]
        self.qemu = Qemu(folder, [*self.hardware.command(), "-no-reboot", *drives])

    def read_console(self) -> str:
        return (self.folder / "console.log").read_text(errors="replace")

    def has_requested_tryboot(self) -> bool:
        """A Pi's kernel passes this argument of the restart to the firmware."""
        return "Restarting system with command '0 tryboot'" in self.read_console()


Machine = TypeVar("Machine", bound=CardMachine)


@contextlib.contextmanager
def powered(machine: Machine) -> Iterator[Machine]:
    """Leaving the block cuts the power."""
    try:
        yield machine
    except Exception:
        with contextlib.suppress(Failure, OSError):
            machine.screen("failure")
            (machine.folder / "journal.log").write_bytes(machine.attempt("journalctl -b --no-pager").data)
        raise
    finally:
        machine.qemu.stop()


def switched_on(folder: Path, card: Card) -> contextlib.AbstractContextManager[Pi]:
    return powered(Pi(folder, card))


def agent_archive() -> bytes:
    """The kernel unpacks this before the card's own initramfs, whose scripts read /conf/param.conf."""
    with tempfile.TemporaryDirectory() as folder:
        conf = Path(folder) / "conf"
        conf.mkdir()
        shutil.copy(CHECKOUT / "Tests/VM/guest/agent.py", conf)
        shutil.copy(CHECKOUT / "Tests/VM/guest/start-pi-agent", conf / "param.conf")
        names = b"conf\nconf/agent.py\nconf/param.conf\n"
        return subprocess.check_output(["cpio", "--quiet", "-o", "-H", "newc", "-R", "0:0"], input=names, cwd=folder)


def adapt_device_tree(file: Path) -> None:
    def put(*arguments: str) -> None:
        subprocess.run(["fdtput", file, *arguments], check=True)

    # It would hold the serial port that the agent uses.
    put("-r", "/soc/serial@7e201000/bluetooth")
    node = f"/framebuffer@{FRAMEBUFFER:x}"
    put("-c", node)
    put("-ts", node, "compatible", "simple-framebuffer")
    put("-ts", node, "format", "x8r8g8b8")
    put("-tu", node, "reg", str(FRAMEBUFFER), str(WIDTH * HEIGHT * 4))
    for name, value in (("width", WIDTH), ("height", HEIGHT), ("stride", WIDTH * 4)):
        put("-tu", node, name, str(value))
