"""The card images and update bundles that the scripts make from the stand-in for Raspberry Pi OS."""

import functools
import os
import re
import subprocess
from pathlib import Path

from harness.builds import SCRIPTS, Builds, path_printed_by
from harness.card import Card
from harness.checks import check, check_equal
from harness.guest import CHECKOUT
from harness.registry import options

UPDATE_VERSION = "99.0.0"


def call_library(command: str) -> Path:
    return path_printed_by("bash", "-euo", "pipefail", "-c", f'. "$0"; {command}', SCRIPTS / "lib/stand-in.sh")


def get_stand_in() -> Path:
    return call_library("stand_in")


def get_previous_image() -> Card:
    """The image of commit f3c1f0b, which has no system slots."""
    return Card(call_library("get_legacy_image"))


def get_key_directory() -> Path:
    """It is in the cache, so that tests never use the owner's key."""
    return call_library('echo "$cache/test-update-key"')


def run_script(name: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "TACTUS_KEY_DIRECTORY": str(get_key_directory())}
    return subprocess.run([SCRIPTS / name, *arguments], capture_output=True, text=True, env=environment)


def build_from_stand_in(script: str, package: Path, output: Path) -> Path:
    source = get_stand_in()
    modification_time = source.stat().st_mtime_ns
    result = run_script(script, "--package", package, "--profile", "hifiberry-dac", "-o", output, source)
    check(result.returncode == 0, f"Scripts/{script} to succeed:\n{result.stderr[-3000:]}")
    check_equal(source.stat().st_mtime_ns, modification_time, "the input's modification time")
    return output


@functools.cache
def get_package(builds: Builds) -> Path:
    prebuilt = ["--binaries", str(builds.binaries)] if builds.binaries else []
    return options.package or path_printed_by(SCRIPTS / "package", *prebuilt, "arm64")


@functools.cache
def get_image(builds: Builds) -> Card:
    return Card(options.image or build_from_stand_in("image", get_package(builds), builds.scratch / "tactus.img"))


@functools.cache
def get_bundle(builds: Builds) -> Path:
    """An update to `UPDATE_VERSION`, whose player fails to start if the kernel has a `tactus.fault` argument."""
    if options.bundle:
        return options.bundle
    root = builds.scratch / "update-package"
    subprocess.run(["dpkg-deb", "--raw-extract", get_package(builds), root], check=True)
    control = root / "DEBIAN/control"
    control.write_text(re.sub(r"(?m)^Version: .*", f"Version: {UPDATE_VERSION}", control.read_text()))
    for source, target in (
        ("inject-fault", "usr/lib/tactus/inject-fault"),
        ("inject-fault.conf", "usr/lib/systemd/system/tactus.service.d/inject-fault.conf"),
    ):
        subprocess.run(["install", "-D", CHECKOUT / "Tests/VM/guest" / source, root / target], check=True)
    package = builds.scratch / "update.deb"
    subprocess.run(
        ["dpkg-deb", "--root-owner-group", "-Znone", "--build", root, package], check=True, capture_output=True
    )
    return build_from_stand_in("bundle", package, builds.scratch / "update.raucb")
