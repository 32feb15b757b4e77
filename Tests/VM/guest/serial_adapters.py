"""Attaches two of btvirt's controllers as serial adapters, since Debian 13's arm64 kernel has no hci_vhci."""

import os
import signal
import socket
import subprocess
import threading
import time
import tty

SERVER_PATH = "/tmp/bt-server-bredrle"
HCI_COMMAND = b"\x01"


def forward_packets(terminal: int, controller: socket.socket) -> None:
    """Sends whole H4 packets, since btvirt cannot reassemble a split header."""
    with open(terminal, "rb", closefd=False) as stream:
        while packet_type := stream.read(1):
            header = stream.read(3 if packet_type == HCI_COMMAND else 4)
            controller.sendall(packet_type + header + stream.read(int.from_bytes(header[2:], "little")))


def forward_replies(terminal: int, controller: socket.socket) -> None:
    while data := controller.recv(65536):
        while data:
            data = data[os.write(terminal, data) :]


def attach_adapter() -> subprocess.Popen[bytes]:
    controller = socket.socket(socket.AF_UNIX)
    while controller.connect_ex(SERVER_PATH) != 0:
        time.sleep(0.1)
    terminal, device = os.openpty()
    tty.setraw(device)
    for forward in (forward_packets, forward_replies):
        threading.Thread(target=forward, args=(terminal, controller), daemon=True).start()
    return subprocess.Popen(["btattach", "-B", os.ttyname(device), "-P", "h4"])


processes = [subprocess.Popen(["btvirt", "-s"]), attach_adapter(), attach_adapter()]
signal.signal(signal.SIGTERM, lambda *_: None)
signal.pause()
for process in processes:
    process.terminate()
