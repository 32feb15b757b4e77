"""All that a scenario needs. docs/testing.md shows how to write one."""

from harness.checks import Failure, Skip, check, check_equal, wait_until
from harness.devices import CardReader, InputDevice, Touchscreen
from harness.finger import Finger
from harness.guest import Guest, corpus
from harness.hardware import Hardware
from harness.kiosk import Kiosk, View
from harness.music import hear, put_tone, wait_for_tracks
from harness.picture import Picture
from harness.registry import scenario
from harness.sound import RATE, Recording, counting_wav, frame_number, wav
from harness.wifi import AccessPoint

__all__ = [
    "RATE",
    "AccessPoint",
    "Failure",
    "CardReader",
    "Finger",
    "Guest",
    "Hardware",
    "InputDevice",
    "Kiosk",
    "Picture",
    "Recording",
    "Skip",
    "Touchscreen",
    "View",
    "check",
    "check_equal",
    "corpus",
    "counting_wav",
    "frame_number",
    "hear",
    "put_tone",
    "scenario",
    "wait_for_tracks",
    "wait_until",
    "wav",
]
