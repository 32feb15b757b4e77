"""What the scripts build for a guest: its disk, the programs and the package. Each is built when first needed."""

import re
import shutil
import subprocess
from pathlib import Path

from harness.checks import check, wait_until
from harness.guest import CHECKOUT, Guest
from harness.hardware import Architecture, Hardware
from harness.kiosk import Kiosk
from harness.snapshots import running, save, snapshot_of

SCRIPTS = CHECKOUT / "Scripts"
PROGRAMS = ("tactus", "tactus-media", "tactus-mirror", "tactus-web")
PACKAGE = "/root/tactus.deb"


def path_printed_by(*command: str | Path) -> Path:
    return Path(subprocess.check_output(command, text=True).strip())


def cached_folder(function: str) -> Path:
    """Has a function of the scripts' library make it, if need be."""
    return path_printed_by("bash", "-euo", "pipefail", "-c", f'. "$0"; {function}', SCRIPTS / "lib/guest.sh")


class Builds:
    def __init__(self, binaries: Path | None, binaries_architecture: Architecture, scratch: Path) -> None:
        self.binaries = binaries
        self.binaries_architecture = binaries_architecture
        self.staged = scratch / "local"
        self.scratch = scratch
        self.packages: dict[Architecture, Path] = {}
        self.installed: dict[Hardware, Path] = {}

    @staticmethod
    def image(architecture: Architecture) -> Path:
        return cached_folder(f"guest_image {architecture}")

    def install_programs(self, guest: Guest) -> None:
        check(guest.hardware.architecture == "amd64", "package=True, since loose programs are built for x86-64 only")
        if not self.staged.exists():
            self.stage_programs()
        guest.put(self.staged, "/usr/local")
        guest.run("find /usr/local/lib -name '*.so' -exec ln -sf -t /usr/lib {} +")

    def stage_programs(self) -> None:
        """Lays them out as /usr/local, without debugging data. A debug build also needs the Swift runtime."""
        if not self.binaries:
            subprocess.run(SCRIPTS / "build", check=True)
        folder = self.binaries or CHECKOUT / ".build/release"
        (self.staged / "bin").mkdir(parents=True)
        (self.staged / "lib").mkdir()
        for program in (folder / name for name in PROGRAMS if (folder / name).exists()):
            subprocess.run(["objcopy", "--strip-debug", program, self.staged / "bin" / program.name], check=True)
            for library in re.findall(r"=> (/\S*swift\S*)", subprocess.check_output(["ldd", program], text=True)):
                shutil.copy(library, self.staged / "lib")

    def snapshot_with_package(self, image: Path, hardware: Hardware) -> Path:
        """Installing is slow too, so it is done once in a run."""
        if hardware not in self.installed:
            folder = self.scratch / f"installed-{len(self.installed)}"
            with running(folder, image, hardware, snapshot_of(image, hardware)) as guest:
                self.install_package(guest)
                save(guest)
            self.installed[hardware] = folder
        return self.installed[hardware]

    def install_package(self, guest: Guest) -> None:
        architecture = guest.hardware.architecture
        if architecture not in self.packages:
            is_prebuilt = self.binaries and architecture == self.binaries_architecture
            options = ["--binaries", str(self.binaries)] if is_prebuilt else []
            target = "arm64" if architecture == "arm64" else "host"
            self.packages[architecture] = path_printed_by(SCRIPTS / "package", *options, target)
        guest.put(self.packages[architecture], PACKAGE)
        # A new box shows its first-run guide, so the service is held back until that has been taken away.
        guest.run(
            f"""
            printf '#!/bin/sh\\nexit 101\\n' >/usr/sbin/policy-rc.d; chmod +x /usr/sbin/policy-rc.d
            dpkg --install {PACKAGE}
            rm -f /usr/sbin/policy-rc.d /var/lib/tactus/guide.json
            systemctl start tactus; sync""",
            timeout=600,
        )
        wait_until(Kiosk(guest).answers, "the service to answer", timeout=300)
