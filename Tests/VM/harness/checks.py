"""How a scenario fails, skips and waits."""

import time
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


class Failure(Exception):
    """What a scenario expected did not happen."""


class Skip(Exception):
    """The scenario cannot run on this machine."""


def check(condition: object, expectation: str) -> None:
    if not condition:
        raise Failure(f"expected {expectation}")


def check_equal(actual: Value, expected: Value, what: str) -> None:
    check(actual == expected, f"{what} to be {expected!r}, but it is {actual!r}")


def wait_until(condition: Callable[[], Value | None], expectation: str, timeout: float = 90) -> Value:
    """Returns the first true value of `condition`. Emulation is uneven, so never wait for a fixed time."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        check(time.monotonic() < deadline, f"{expectation} within {timeout:g} s")
        time.sleep(0.2)
    return value
