"""Usage: lay_card.py UID

Lies on vsmartcard's virtual PC/SC reader, as a contactless card, until it is killed.
"""

import socket
import sys

VPCD = ("127.0.0.1", 35963)
ASK_FOR_ATR = b"\x04"
ASK_FOR_UID = bytes.fromhex("FFCA000000")
MIFARE_ATR = bytes.fromhex("3B8F8001804F0CA000000306030001000000006A")

with socket.create_connection(VPCD) as connection, connection.makefile("rb") as requests:
    while length := requests.read(2):
        request = requests.read(int.from_bytes(length))
        if request == ASK_FOR_ATR:
            answer = MIFARE_ATR
        elif len(request) > 1:
            answer = bytes.fromhex(sys.argv[1] + "9000" if request == ASK_FOR_UID else "6A81")
        else:
            continue
        connection.sendall(len(answer).to_bytes(2) + answer)
