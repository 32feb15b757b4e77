"""Prints `watching`, then `seen` and its text once a HUD shows. Under emulation, `tactus ui` can outlast a HUD."""

import json
import socket
import time

with socket.socket(socket.AF_UNIX) as connection:
    connection.connect("/run/tactus/control")
    replies = connection.makefile("rb")
    print("watching", flush=True)
    while True:
        connection.sendall(b"ui\n")
        views = json.loads(replies.readline())["result"]["views"]
        if any(view["id"] == "hud" for view in views):
            print("seen", *(view.get("text") for view in views if view["id"].startswith("hud")))
            break
        time.sleep(0.05)
