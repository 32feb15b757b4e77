"""A mock home hub on loopback. Usage: mock_hub.py [PORT]. It prints its port, and then each change by a client."""

import asyncio
import sys

values = {"inside": 18.0, "outside": 7.5, "target": 21.0, "kitchen": 0.0, "hall": 0.0, "blinds": 40.0}


async def send_values(writer: asyncio.StreamWriter) -> None:
    """Moves the inside temperature toward the target, and sends every value, twice a second."""
    while not writer.is_closing():
        values["inside"] = round(values["inside"] + (0.1 if values["inside"] < values["target"] else -0.1), 1)
        values["power"] = round(0.3 + 0.1 * (values["kitchen"] + values["hall"]) + 0.05 * values["target"], 1)
        writer.write("".join(f"{name} {value}\n" for name, value in values.items()).encode())
        await asyncio.sleep(0.5)


async def serve_client(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    sender = asyncio.create_task(send_values(writer))
    async for line in reader:
        name, value = line.decode().split()
        values[name] = float(value)
        print(name, value, flush=True)
    sender.cancel()


async def run_server() -> None:
    server = await asyncio.start_server(serve_client, "127.0.0.1", int(sys.argv[1]) if len(sys.argv) > 1 else 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


asyncio.run(run_server())
