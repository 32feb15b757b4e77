"""Finds the scenarios: every function marked `@scenario()` in the `scenarios` folder."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness.builds import Builds
from harness.guest import Guest
from harness.hardware import Hardware

Body = Callable[[Guest], None]
HostBody = Callable[[Builds, Path], None]


@dataclass(frozen=True)
class Scenario:
    name: str
    body: Body
    hardware: Hardware
    slow: bool
    programs: bool
    package: bool
    lossy_disk: bool


@dataclass(frozen=True)
class HostScenario:
    """It is given the builds and an empty folder, and starts whatever machines it needs."""

    name: str
    body: HostBody
    slow: bool = True


@dataclass
class Options:
    """What the command line says to the scenarios."""

    cuts: int = 10
    package: Path | None = None
    image: Path | None = None
    bundle: Path | None = None


options = Options()
registered: list[Scenario | HostScenario] = []


def name_of(body: Body | HostBody) -> str:
    return f"{body.__module__.removeprefix('scenarios.')}.{body.__name__}"


def scenario(
    hardware: Hardware | None = None,
    slow: bool = False,
    programs: bool = True,
    package: bool = False,
    lossy_disk: bool = False,
) -> Callable[[Body], Body]:
    """`slow` keeps it out of CI. The guest starts with the `programs` in /usr/local/bin, or else with the Debian
    `package` installed and its service running. A `lossy_disk` loses what was not flushed at a power cut."""

    def register(body: Body) -> Body:
        loose = programs and not package
        registered.append(Scenario(name_of(body), body, hardware or Hardware(), slow, loose, package, lossy_disk))
        return body

    return register


def host_scenario(body: HostBody) -> HostBody:
    registered.append(HostScenario(name_of(body), body))
    return body


def all_scenarios() -> list[Scenario | HostScenario]:
    for file in sorted((Path(__file__).parents[1] / "scenarios").glob("*.py")):
        importlib.import_module(f"scenarios.{file.stem}")
    return registered
