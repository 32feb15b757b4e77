"""Sends commands.txt to Tactus and to MPD, which have the same music, and prints where their replies differ.

Usage: compare_with_mpd.py TACTUS-PORT MPD-PORT
"""

import itertools
import socket
import sys
from pathlib import Path

Field = tuple[str, str]

# These have to be there, but follow the clock or are each server's own.
ANY_VALUE = {"Last-Modified", "outputname", "plugin", "bitrate", "mixrampdb"}
# The format is unknown for a moment after a seek.
IGNORED = {"audio"}
# These come in no stated order.
UNORDERED = ("listfiles", "tagtypes", "sticker find", "sticker list")
# These describe the server itself, so only the names of their fields are compared.
OWN = ("commands", "notcommands", "decoders", "urlhandlers", "stats", "listmounts")
RECORD_STARTS = {"file", "directory", "playlist", "outputid", "list_OK", "ACK", "OK"}


class Server:
    def __init__(self, port: int) -> None:
        self.stream = socket.create_connection(("127.0.0.1", port), timeout=60).makefile("rwb")
        self.stream.readline()
        self.last_id = ""

    def ask(self, command: str) -> list[Field]:
        self.stream.write(command.replace(" ⏎ ", "\n").replace("LAST", self.last_id).encode() + b"\n")
        self.stream.flush()
        fields: list[Field] = []
        while not fields or fields[-1][0] not in ("OK", "ACK"):
            line = self.stream.readline().decode()
            if not line:
                sys.exit(f"the server hung up on: {command}")
            key, _, value = line.rstrip("\n").partition(": ")
            if line.startswith("ACK "):
                # The code, the place in the list and the command count; the wording is free.
                key, value = "ACK", line[4 : line.index("}") + 1]
            elif key == "binary":
                value = self.stream.read(int(value) + 1).hex()
            elif key == "Id" and command.startswith("addid"):
                self.last_id = value
            fields.append((key, value))
        return fields


def records(fields: list[Field]) -> list[list[Field]]:
    """Clients split a reply into records, and pay no heed to the order within one."""
    found: list[list[Field]] = [[]]
    for key, value in fields:
        is_version = key == "playlist" and value.isdigit()
        in_folder = bool(found[-1]) and found[-1][0][0] == "directory"
        if key in IGNORED or (key == "Last-Modified" and in_folder):
            continue
        if (key in RECORD_STARTS and not is_version) or key in dict(found[-1]):
            found.append([])
        found[-1].append((key, "" if key in ANY_VALUE or is_version else value))
    return [sorted(record) for record in found if record]


def main() -> None:
    tactus, mpd = Server(int(sys.argv[1])), Server(int(sys.argv[2]))
    lines = Path(__file__).with_name("commands.txt").read_text(encoding="utf-8").splitlines()
    commands = [line for line in lines if line and not line.startswith("#")]
    differences = 0
    for command in commands:
        # MPD leaves the format out of songs that it has sorted.
        ours = records([field for field in tactus.ask(command) if field[0] != "Format" or " sort " not in command])
        theirs = records(mpd.ask(command))
        if command.startswith(UNORDERED):
            ours, theirs = ([sorted(itertools.chain(*found))] for found in (ours, theirs))
        if ours != theirs:
            differences += 1
            print(f"{command}\n  Tactus: {str(ours)[:700]}\n  MPD:    {str(theirs)[:700]}")
    for command in OWN:
        unknown = {key for key, _ in tactus.ask(command)} - {key for key, _ in mpd.ask(command)} - {"command"}
        if unknown:
            differences += 1
            print(f"{command} has fields that MPD lacks: {unknown}")
    # Closing leaves nothing to compare.
    compared = {part.split()[0] for command in commands for part in command.split(" ⏎ ")} | {*OWN, "close"}
    for key, name in tactus.ask("commands"):
        if key == "command" and name not in compared:
            differences += 1
            print(f"{name} is listed, and never compared")
    print(f"{len(commands) - differences} of {len(commands)} replies match")
    sys.exit(differences > 0)


if __name__ == "__main__":
    main()
