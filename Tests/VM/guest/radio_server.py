"""Usage: radio_server.py DIRECTORY. Serves its files on loopback: HTTP on port 8001, and HTTPS on port 8443."""

import functools
import http.server
import ssl
import sys
import threading

directory = sys.argv[1]
handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=directory)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain(f"{directory}/server.crt", f"{directory}/server.key")
secure_server = http.server.ThreadingHTTPServer(("127.0.0.1", 8443), handler)
secure_server.socket = context.wrap_socket(secure_server.socket, server_side=True)
threading.Thread(target=secure_server.serve_forever).start()
http.server.ThreadingHTTPServer(("127.0.0.1", 8001), handler).serve_forever()
