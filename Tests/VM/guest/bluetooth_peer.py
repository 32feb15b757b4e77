"""The second adapter, as a phone or as headphones. It prints what happens to it.

Usage: bluetooth_peer.py phone|headphones BOX-ADDRESS

A phone pairs with the box, and sends a tone of 441 Hz while it plays. Headphones wait to be paired with, and keep what
they hear in /run/headphones.raw.
"""

import contextlib
import math
import os
import struct
import sys
import threading
from collections.abc import Callable
from typing import Any

import dbus  # type: ignore[import-not-found]
import dbus.lowlevel  # type: ignore[import-not-found]
import dbus.mainloop.glib  # type: ignore[import-not-found]
from gi.repository import GLib  # type: ignore[import-not-found]

ADAPTER = "/org/bluez/hci1"
PLAYER = "org.mpris.MediaPlayer2.Player"
PROPERTIES = "org.freedesktop.DBus.Properties"
AUDIO_SINK = "0000110b-0000-1000-8000-00805f9b34fb"

is_phone = sys.argv[1] == "phone"
box = f"{ADAPTER}/dev_{sys.argv[2].replace(':', '_')}"
dbus.mainloop.glib.DBusGMainLoop(set_as_default=True)
bus = dbus.SystemBus()
playing = threading.Event()
song = 1
open_streams: set[str] = set()


def say(*words: object) -> None:
    print(*words, flush=True)


def call(path: str, interface: str, method: str, signature: str = "", *arguments: object) -> Any:
    return bus.call_blocking("org.bluez", path, interface, method, signature, arguments)


def begin(method: str, then: Callable[[], None], *arguments: str) -> None:
    """For what takes long, and needs this program to answer meanwhile."""
    signature = "s" * len(arguments)
    bus.call_async(
        "org.bluez", box, "org.bluez.Device1", method, signature, arguments, then, lambda why: say("failed", why), 120
    )


def objects(service: str, root: str) -> Any:
    return bus.call_blocking(service, root, "org.freedesktop.DBus.ObjectManager", "GetManagedObjects", "", ())


def player_state() -> Any:
    metadata = {"xesam:title": f"Song {song}", "xesam:artist": ["A phone"], "mpris:length": dbus.Int64(200_000_000)}
    state = {
        "PlaybackStatus": "Playing" if playing.is_set() else "Paused",
        "Metadata": dbus.Dictionary(metadata, signature="sv"),
        "Position": dbus.Int64(30_000_000),
    }
    return dbus.Dictionary(state, signature="sv")


def obey(_: object, message: Any) -> Any:
    """As the pairing agent it agrees to anything."""
    global song
    if not isinstance(message, dbus.lowlevel.MethodCallMessage):
        return dbus.lowlevel.HANDLER_RESULT_NOT_YET_HANDLED
    command = message.get_member()
    say(command, *message.get_args_list()[1:])
    bus.send_message(dbus.lowlevel.MethodReturnMessage(message))
    if message.get_interface() == PLAYER:
        song += command == "Next"
        playing.clear() if command in ("Pause", "Stop") else playing.set()
        signal = dbus.lowlevel.SignalMessage("/player", PROPERTIES, "PropertiesChanged")
        signal.append(PLAYER, player_state(), [], signature="sa{sv}as")
        bus.send_message(signal)
    return dbus.lowlevel.HANDLER_RESULT_HANDLED


def carry_sound(path: str, rate: int, pipe: int, control: int) -> None:
    levels = (round(16000 * math.sin(2 * math.pi * 441 * frame / rate)) for frame in range(rate))
    second = b"".join(struct.pack("<2h", level, level) for level in levels)
    os.set_blocking(pipe, True)
    with contextlib.suppress(OSError), open("/run/headphones.raw", "ab", buffering=0) as heard:
        while is_phone and playing.wait():
            os.write(pipe, second)
        while sound := os.read(pipe, 65536):
            heard.write(sound)
    os.close(pipe)
    os.close(control)
    open_streams.discard(path)


def open_new_streams() -> bool:
    with contextlib.suppress(dbus.DBusException):
        for path, interfaces in objects("org.bluealsa.peer", "/org/bluealsa").items():
            if path not in open_streams and (stream := interfaces.get("org.bluealsa.PCM1")):
                bus.call_blocking(
                    "org.bluealsa.peer", path, PROPERTIES, "Set", "ssv", ("org.bluealsa.PCM1", "SoftVolume", False)
                )
                ends = bus.call_blocking("org.bluealsa.peer", path, "org.bluealsa.PCM1", "Open", "", ())
                open_streams.add(path)
                arguments = (path, int(stream["Sampling"]), ends[0].take(), ends[1].take())
                threading.Thread(target=carry_sound, args=arguments, daemon=True).start()
                say("streaming", int(stream["Sampling"]))
    return True


def connect() -> None:
    say("paired")
    call(box, PROPERTIES, "Set", "ssv", "org.bluez.Device1", "Trusted", True)
    GLib.timeout_add(3000, lambda: begin("ConnectProfile", lambda: say("connected"), AUDIO_SINK))


def pair_once_found() -> bool:
    if box not in objects("org.bluez", "/"):
        return True
    say("found", call(box, PROPERTIES, "Get", "ss", "org.bluez.Device1", "Alias"))
    call(ADAPTER, "org.bluez.Adapter1", "StopDiscovery")
    begin("Pair", connect)
    return False


def set_adapter(name: str, value: object) -> None:
    call(ADAPTER, PROPERTIES, "Set", "ssv", "org.bluez.Adapter1", name, value)


bus.add_message_filter(obey)
set_adapter("Alias", f"Test {sys.argv[1]}")
set_adapter("Powered", True)
set_adapter("Pairable", True)
call(
    "/org/bluez",
    "org.bluez.AgentManager1",
    "RegisterAgent",
    "os",
    "/agent",
    "DisplayYesNo" if is_phone else "NoInputNoOutput",
)
if is_phone:
    playing.set()
    abilities = dict.fromkeys(("CanControl", "CanPlay", "CanPause", "CanGoNext", "CanGoPrevious"), True)
    call(ADAPTER, "org.bluez.Media1", "RegisterPlayer", "oa{sv}", "/player", player_state() | abilities)
    call(ADAPTER, "org.bluez.Adapter1", "SetDiscoveryFilter", "a{sv}", {"Transport": "bredr"})
    call(ADAPTER, "org.bluez.Adapter1", "StartDiscovery")
    GLib.timeout_add(500, pair_once_found)
else:
    # Both adapters share one BlueZ, whose default agent answers for the side that is asked.
    call("/org/bluez", "org.bluez.AgentManager1", "RequestDefaultAgent", "o", "/agent")
    set_adapter("Discoverable", True)
GLib.timeout_add(1000, open_new_streams)
say("ready")
GLib.MainLoop().run()
