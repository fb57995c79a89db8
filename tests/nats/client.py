"""A client that shares nothing with Vigil but docs/cluster-protocol.md. It speaks NATS on a plain socket.

Usage: client.py URL first|second. Another worker has taken over between the two.
"""

import base64
import json
import socket
import sys
import time
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]


class Client:
    def __init__(self, url: str) -> None:
        address = urlsplit(url)
        self.wire = socket.create_connection((address.hostname, address.port), timeout=100).makefile("rwb")
        self.wire.write(b'CONNECT {"verbose":false,"headers":true}\r\nSUB replies 1\r\n')

    def request(self, subject: str, body: Any, headers: str = "") -> Json:
        head = f"NATS/1.0\r\n{headers}\r\n".encode()
        payload = head + (body if isinstance(body, bytes) else json.dumps(body).encode())
        self.wire.write(f"HPUB {subject} replies {len(head)} {len(payload)}\r\n".encode() + payload + b"\r\n")
        while True:
            self.wire.flush()
            words = self.wire.readline().split()
            if words[0] == b"PING":
                self.wire.write(b"PONG\r\n")
            elif words[0] == b"MSG":
                return json.loads(self.wire.read(int(words[-1]) + 2))

    def publish(self, tail: str, body: Any, number: int | None = None) -> None:
        stored = self.request(f"vigil.desk.{tail}", body, "" if number is None else f"Vigil-Number: {number}\r\n")
        assert "error" not in stored, stored

    def read(self, stream: str, count: int) -> list[Json]:
        """Waits until the stream has that many lines."""
        lines: list[Json] = []
        sequence = 1
        while len(lines) < count:
            found = self.request(f"$JS.API.STREAM.MSG.GET.desk_{stream}", {"seq": sequence})
            if "error" in found:
                time.sleep(0.05)
                continue
            lines += map(json.loads, base64.b64decode(found["message"].get("data", "")).splitlines())
            sequence += 1
        return lines


def at(seconds: float) -> str:
    return f"2026-01-05T09:30:{seconds:012.9f}Z"


def order(seconds: float, number: int, price: float) -> Json:
    return {"Order": {"time": at(seconds), "id": number, "trader": "a.> \"*\"", "symbol": "ACME", "price": price}}


def first(client: Client) -> None:
    client.publish("json.now", [
        {"Ceiling_command": {"name": "a.> *", "parameters": {"price": 70}}},
        {"subscription_command": {"name": "high.*", "matches": "above", "lease": "10s"}},
        {"subscription_command": {"name": "cheap", "events": "Order", "where": [{"field": "price", "is": "<", "number": 5}]}},
        {"subscription_command": {"name": "wrong", "events": "Order", "where": [{"field": "colour", "text": "red"}]}},
    ])
    batch = [order(1, 1, 80), order(1, 2, 60), {"Ack": {"time": at(1.01), "id": 1}}]
    client.publish("json.1", batch, number=1)
    client.publish("json.1", batch, number=1)

    client.publish("json.1", b"{not JSON", number=2)
    client.publish("json.1", [{"Trade": {}}, {"Ack": {"time": at(1.02)}}, {"Ack": {"time": at(1.02), "id": "x"}},
                              {"Ack": {"time": at(0.5), "id": 2}}, {"at": at(2)}], number=3)
    client.publish("json.1", {"at": at(3)})
    client.publish("json.7", order(0.5, 9, 1))  # refused, so time must not come to wait for publisher 7
    assert "error" not in client.request("vigil.desk.json.1", b"", "Status: 503\r\n")
    client.publish("json.one", {"at": at(3)})
    client.publish("in.0", {"at": at(3)})

    above, unacked = sorted(client.read("matches", 2), key=lambda match: match["rule"])
    assert (above["instance"], above["steps"]["order"]) == ("a.> *", batch[0]["Order"]), above
    assert (unacked["rule"], unacked["key"], unacked["time"]) == ("unacked", 2, at(1.05)), unacked

    letters = client.read("dead", 11)
    for cause in ["colour", "one JSON object", '"Trade"', "the key id", "Ack.id", "put the events in order",
                  "no Vigil-Number", "from 1 to 254", "JSON goes to vigil.desk.json.<publisher>"]:
        assert any(cause in letter["cause"] for letter in letters), (cause, letters)
    assert any(letter.get("message") == "{not JSON" for letter in letters), letters


def second(client: Client) -> None:
    client.publish("json.1", order(1, 2, 60), number=1)
    client.publish("json.1", [order(5, 3, 90), order(5, 4, 1), {"Ack": {"time": at(5), "id": 3}}], number=4)
    client.publish("json.now", {"Ceiling_command": {"action": "remove", "name": "nobody"}})
    client.publish("json.1", {"at": at(20), "finish": True}, number=5)
    client.publish("json.1", order(5, 3, 90), number=4)

    notices = [(each["subscription"], each["kind"], each["time"]) for each in client.read("notices", 4)]
    assert notices == [("high.*", "match", at(1)), ("high.*", "match", at(5)), ("cheap", "event", at(5)),
                       ("high.*", "expired", at(11))], notices
    refused = client.read("dead", 12)[-1]
    assert (refused["rule"], refused["time"]) == ("ceilings", at(5)), refused


if __name__ == "__main__":
    {"first": first, "second": second}[sys.argv[2]](Client(sys.argv[1]))
