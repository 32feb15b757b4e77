"""Runs scenarios, each on a fresh copy of a booted machine. Scripts/vm-test starts this."""

import argparse
import contextlib
import dataclasses
import shutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

from harness.builds import Builds
from harness.checks import Failure, Skip
from harness.guest import CHECKOUT, Guest
from harness.kiosk import LOG
from harness.registry import HostScenario, Scenario, all_scenarios, options
from harness.snapshots import running, snapshot_of

RESULTS = CHECKOUT / ".build-vm"
# Debian 13 has other versions of the libraries and daemons behind these, so `--all` runs them on both machines.
NETWORK_SCENARIOS = ("airplay.", "bluetooth.", "radio.", "remotes.")


def keep_evidence(guest: Guest) -> None:
    with contextlib.suppress(Failure, OSError):
        (guest.folder / "journal.log").write_bytes(guest.attempt("journalctl -b --no-pager").data)
        print(guest.attempt(f"tail -n 15 {LOG} || journalctl -b -n 25 -u tactus --no-pager").output)
        guest.screen("failure")


def run(scenario: Scenario, builds: Builds) -> str:
    folder = RESULTS / scenario.name
    try:
        image = builds.image(scenario.hardware.architecture)
        snapshot = (builds.snapshot_with_package if scenario.package else snapshot_of)(image, scenario.hardware)
        with running(folder, image, scenario.hardware, snapshot, scenario.lossy_disk) as guest:
            try:
                if scenario.programs:
                    builds.install_programs(guest)
                scenario.body(guest)
            except Skip as reason:
                print(f"  {reason}")
                return "skipped"
            except Exception:
                keep_evidence(guest)
                raise
    except Exception:
        print(f"{traceback.format_exc()}Logs, screen dumps and sound are in {folder}")
        return "FAILED"
    finally:
        (folder / "disk.qcow2").unlink(missing_ok=True)
    return "passed"


def run_on_host(scenario: HostScenario, builds: Builds) -> str:
    folder = RESULTS / scenario.name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        scenario.body(builds, folder)
    except Exception:
        print(f"{traceback.format_exc()}Logs, screen dumps and sound are in {folder}")
        return "FAILED"
    finally:
        for image in folder.glob("*.img"):
            image.unlink()
    return "passed"


def choose(names: list[str], include_slow: bool) -> list[Scenario | HostScenario]:
    scenarios = all_scenarios()
    for name in names:
        if not any(name in scenario.name for scenario in scenarios):
            sys.exit(f"No scenario matches '{name}'. See --list.")
    if names:
        return list(dict.fromkeys(scenario for name in names for scenario in scenarios if name in scenario.name))
    return [scenario for scenario in scenarios if include_slow or not scenario.slow]


def move_to_arm64(scenario: Scenario | HostScenario) -> Scenario | HostScenario:
    """The same scenario on the arm64 machine. One that starts its own machines is unchanged."""
    if not isinstance(scenario, Scenario) or scenario.hardware.architecture == "arm64":
        return scenario
    hardware = dataclasses.replace(scenario.hardware, architecture="arm64")
    return dataclasses.replace(scenario, name=f"{scenario.name}.arm64", hardware=hardware)


def main() -> int:
    parser = argparse.ArgumentParser(prog="Scripts/vm-test")
    parser.add_argument("names", nargs="*")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--arm64", action="store_true")
    parser.add_argument("--list", action="store_true")
    parser.add_argument("--binaries", type=Path)
    for name in ("--package", "--image", "--bundle"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("--cuts", type=int, default=options.cuts)
    arguments = parser.parse_intermixed_args()
    options.cuts = arguments.cuts
    options.package = arguments.package
    options.image = arguments.image
    options.bundle = arguments.bundle
    scenarios = choose(arguments.names, include_slow=arguments.all or arguments.list)
    if arguments.arm64:
        scenarios = [move_to_arm64(scenario) for scenario in scenarios]
    elif not arguments.names and (arguments.all or arguments.list):
        scenarios += [move_to_arm64(scenario) for scenario in scenarios if scenario.name.startswith(NETWORK_SCENARIOS)]
    if arguments.list:
        print("\n".join(scenario.name + (" (slow)" if scenario.slow else "") for scenario in scenarios))
        return 0

    outcomes = []
    with tempfile.TemporaryDirectory() as scratch:
        builds = Builds(arguments.binaries, "arm64" if arguments.arm64 else "amd64", Path(scratch))
        for scenario in scenarios:
            start = time.monotonic()
            outcomes.append(run(scenario, builds) if isinstance(scenario, Scenario) else run_on_host(scenario, builds))
            print(f"{outcomes[-1]:8}{scenario.name} ({time.monotonic() - start:.0f} s)", flush=True)
    print(", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in sorted(set(outcomes))))
    return int("FAILED" in outcomes)


sys.exit(main())
