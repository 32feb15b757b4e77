"""Sends standard input to the root service, as the player would, and prints the reply."""

import socket
import sys

with socket.socket(socket.AF_UNIX) as connection:
    connection.connect("/run/tactus-admin")
    connection.sendall(sys.stdin.buffer.read())
    connection.shutdown(socket.SHUT_WR)
    sys.stdout.buffer.write(connection.makefile("rb").read())
