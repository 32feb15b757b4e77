"""The emulated computer, as arguments for QEMU."""

from dataclasses import dataclass
from typing import Literal

Architecture = Literal["amd64", "arm64"]

COMPUTERS = {
    "amd64": ("qemu-system-x86_64", "-machine", "pc,vmport=off"),
    "arm64": ("qemu-system-aarch64", "-machine", "virt", "-cpu", "cortex-a53"),
}
SERIAL_PORTS = {"amd64": "ttyS0", "arm64": "ttyAMA0"}


@dataclass(frozen=True)
class Hardware:
    """What is plugged in at boot. Each distinct value is booted once, and restored from a snapshot ever after."""

    devices: tuple[str, ...] = ("virtio-gpu-pci,id=display,xres=800,yres=480",)
    """Values for QEMU's `-device`."""
    sound_card: bool = True
    kernel_arguments: str = ""
    architecture: Architecture = "amd64"
    processors: int = 2
    megabytes: int = 1024
    counts_instructions: bool = False
    """The clock then goes a nanosecond for each instruction, however busy the host is. It needs one processor."""

    def command(self) -> list[str]:
        """Files are named relative to the machine's own folder. The caller adds the drive called `root`."""
        console = SERIAL_PORTS[self.architecture]
        kernel = f"root=/dev/vda console={console} quiet mitigations=off {self.kernel_arguments}"
        sound = ("intel-hda,id=sound", "hda-output,audiodev=card") if self.sound_card else ()
        devices = (
            "virtio-blk-pci,drive=root",
            "virtio-9p-pci,fsdev=host,mount_tag=host",
            "virtio-serial-pci",
            "virtserialport,chardev=agent,name=agent",
            "qemu-xhci,id=usb",
            *sound,
            *self.devices,
        )
        return [
            *COMPUTERS[self.architecture],
            *("-accel", "tcg", "-smp", str(self.processors), "-m", str(self.megabytes)),
            *(("-icount", "shift=0") if self.counts_instructions else ()),
            *("-nodefaults", "-display", "none", "-serial", "file:console.log"),
            *("-kernel", "image/kernel", "-initrd", "image/initrd", "-append", kernel),
            *("-fsdev", "local,id=host,path=host,security_model=none,readonly=on"),
            *("-audiodev", "wav,id=card,path=card.wav,out.frequency=48000"),
            *("-audiodev", "wav,id=usb,path=usb.wav,out.frequency=48000"),
            *(argument for device in devices for argument in ("-device", device)),
        ]
