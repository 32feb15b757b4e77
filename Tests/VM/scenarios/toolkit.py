"""The dashboard example, built outside the checkout against a git URL, on real KMS and libinput."""

import subprocess
from pathlib import Path

from harness import Guest, Picture, Touchscreen, check_equal, scenario, wait_until
from harness.background import Job
from harness.guest import CHECKOUT
from harness.picture import Rect

HUB_PORT = 8600
DARK_ACCENT = (0xFF, 0xB3, 0x5C)
DARK_BACKGROUND = (0x12, 0x11, 0x16)
LIGHT_BACKGROUND = (0xF4, 0xF2, 0xF0)
# Positions in pixels, on the test machine's display.
KITCHEN_ROW = (100, 340)
LIGHT_THEME_SEGMENT = (590, 40)
INSIDE_READING_AREA = (20, 140, 240, 60)
LIGHTS_CARD_AREA = (20, 280, 240, 180)
LEAVE_BUTTON_AREA = (660, 20, 120, 50)


def build_dashboard() -> Path:
    """Returns the directory with the last commit's dashboard and the Swift runtime, and builds it if it is missing."""
    commit = subprocess.check_output(["git", "-C", CHECKOUT, "rev-parse", "HEAD"], text=True).strip()
    output_directory = CHECKOUT / ".build/dashboard" / commit
    if not output_directory.exists():
        subprocess.run(CHECKOUT / "Scripts/build-example", check=True)
    return output_directory


def capture_area(guest: Guest, area: Rect) -> Picture:
    return guest.screen().crop(area)


def shows_accent(guest: Guest, area: Rect) -> bool:
    return DARK_ACCENT in capture_area(guest, area).colours()


@scenario(programs=False)
def the_dashboard_shows_live_data_and_takes_touches(guest: Guest) -> None:
    guest.put(build_dashboard(), "/opt/dashboard")
    hub_command = f"python3 {guest.put(CHECKOUT / 'Examples/Dashboard/mock_hub.py', '/opt/mock_hub.py')} {HUB_PORT}"
    dashboard = Job(guest, f"LD_LIBRARY_PATH=/opt/dashboard /opt/dashboard/Dashboard auto {HUB_PORT}")
    wait_until(lambda: guest.screen("connecting").pixel(4, 4) == DARK_BACKGROUND, "the dashboard on the display")

    # The hub starts second, so only the dashboard's retry task can connect.
    hub = Job(guest, hub_command)
    wait_until(lambda: shows_accent(guest, LEAVE_BUTTON_AREA), "the dashboard to connect and enable its button")
    first_reading = capture_area(guest, INSIDE_READING_AREA)
    wait_until(lambda: capture_area(guest, INSIDE_READING_AREA) != first_reading, "the temperature to change")

    touchscreen = Touchscreen(guest)
    check_equal(shows_accent(guest, LIGHTS_CARD_AREA), False, "whether a switch is on before the tap")
    touchscreen.tap(*KITCHEN_ROW)
    wait_until(lambda: "kitchen 1.0" in hub.output(), "the hub to receive the change")
    wait_until(lambda: shows_accent(guest, LIGHTS_CARD_AREA), "the switch to turn on")
    touchscreen.tap(*LIGHT_THEME_SEGMENT)
    wait_until(lambda: guest.screen("light").pixel(4, 4) == LIGHT_BACKGROUND, "the light theme")

    check_equal(dashboard.stop(), 0, "the dashboard's exit status")
    check_equal(dashboard.output(), '["Home", "7.5 °C"]', "the dashboard's last texts")
