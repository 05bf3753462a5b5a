"""A TLS proxy on loopback that passes requests to the API server, and spoils those that a rule picks."""

from __future__ import annotations

import contextlib
import dataclasses
import http.client
import json
import random
import socket
import socketserver
import ssl
import struct
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from plugins.module_utils.rehearsal.stage.access import LOOPBACK, Access
from plugins.module_utils.rehearsal.stage.api import UNREACHABLE

from .faults import Exchange, Fault

_HOP_HEADERS = ("connection", "content-length", "host", "keep-alive", "transfer-encoding")
_REASONS = {
    401: "Unauthorized",
    403: "Forbidden",
    404: "NotFound",
    409: "Conflict",
    410: "Expired",
    422: "Invalid",
    429: "TooManyRequests",
    500: "InternalError",
    503: "ServiceUnavailable",
    504: "Timeout",
}


class Proxy(socketserver.ThreadingTCPServer):
    """Serves while entered. Clients use `kubeconfig`; `requests` and `peak_concurrency` say what they did.

        with cluster.proxy() as proxy:
            fault = proxy.add(Fault("PATCH", "/nodes/worker-1", reset="after"))
            ansible.run(tasks, env={"KUBECONFIG": proxy.kubeconfig})
        assert fault.hits == 1

    `requests` holds an `Exchange` for each. `peak_concurrency` leaves watches out.
    """

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, upstream: Access, serving: tuple[Path, Path], directory: Path, seed: int = 0) -> None:
        super().__init__((LOOPBACK, 0), _Handler)
        self.upstream = upstream
        self.access = dataclasses.replace(upstream, port=self.server_address[1])
        self.kubeconfig = self.access.write_kubeconfig(directory / f"proxy-{self.access.port}.kubeconfig")
        self.requests: list[Exchange] = []
        # Watches are left out: they are meant to stay open.
        self.peak_concurrency = 0
        self.closing = threading.Event()
        self.sockets: set[socket.socket] = set()
        self.watches: set[socket.socket] = set()
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(*serving)
        self._faults: list[Fault] = []
        self._random = random.Random(seed)
        self._in_flight = 0
        self._lock = threading.Lock()
        self._errors: list[Exception] = []

    def __enter__(self) -> Proxy:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()
        _shut(self.sockets | self.watches)
        if self._errors:
            raise self._errors[0]

    def add(self, fault: Fault) -> Fault:
        """Add a rule. The first that strikes a request decides its fate."""
        with self._lock:
            self._faults.append(fault)
        return fault

    def clear(self) -> None:
        """Drop the rules."""
        with self._lock:
            self._faults.clear()

    def break_watches(self) -> None:
        """Cut every open watch."""
        _shut(self.watches.copy())

    def finish_request(self, request: socket.socket, client_address: tuple[str, int]) -> None:  # type: ignore[override]
        try:
            with contextlib.suppress(*UNREACHABLE), self._tls.wrap_socket(request, server_side=True) as client:
                self.sockets.add(client)
                _Handler(client, client_address, self)
        except Exception as error:
            # From a test's callback. It must fail that test, not pass for one more broken connection.
            self._errors.append(error)

    @contextlib.contextmanager
    def admit(self, exchange: Exchange) -> Iterator[Fault]:
        """Record a request while it is served, and give the rule that strikes it, or one that does nothing."""
        weight = 0 if exchange.is_watch else 1
        with self._lock:
            self.requests.append(exchange)
            fault = next((fault for fault in self._faults if fault.strikes(exchange, self._random.random)), None)
            self._in_flight += weight
            self.peak_concurrency = max(self.peak_concurrency, self._in_flight)
        exchange.faulted = fault is not None
        try:
            yield fault or Fault()
        finally:
            with self._lock:
                self._in_flight -= weight


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Proxy

    def handle(self) -> None:
        self._upstream = self.server.upstream.connect(timeout=None)
        with contextlib.closing(self._upstream):
            super().handle()

    def _serve(self) -> None:
        body = self.rfile.read(length := int(self.headers.get("Content-Length", 0)))
        if len(body) < length:
            # The client was killed between its headers and its body.
            self._reset()
        exchange = Exchange(self.command, self.path, dict(self.headers), body, time.monotonic())
        with self.server.admit(exchange) as fault:
            if self.server.closing.wait(min(fault.delay, threading.TIMEOUT_MAX)):
                self._reset()
            if fault.before:
                fault.before(exchange)
            if fault.reset == "before":
                self._reset()
            if fault.status:
                status, headers, content = _refusal(fault.status, fault)
            else:
                response = self._forward(exchange)
                if fault.reset == "after":
                    self._reset()
                status = response.status
                headers = [(name, value) for name, value in response.getheaders() if name.lower() not in _HOP_HEADERS]
                if exchange.is_watch and status == 200:
                    self._begin(exchange, status, [*headers, ("Transfer-Encoding", "chunked")])
                    self._stream(response)
                    return
                content = response.read()
        # No longer counted, since the client may send its next request as soon as it has this answer.
        self._begin(exchange, status, [*headers, ("Content-Length", str(len(content)))])
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def _forward(self, exchange: Exchange) -> http.client.HTTPResponse:
        headers = [(name, value) for name, value in self.headers.items() if name.lower() not in _HOP_HEADERS]
        self._upstream.putrequest(exchange.method, exchange.path, skip_accept_encoding=True)
        for name, value in (*headers, ("Content-Length", str(len(exchange.body)))):
            self._upstream.putheader(name, value)
        self._upstream.endheaders(exchange.body)
        return self._upstream.getresponse()

    def _begin(self, exchange: Exchange, status: int, headers: list[tuple[str, str]]) -> None:
        exchange.status = status
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()

    def _stream(self, response: http.client.HTTPResponse) -> None:
        ends = {self._upstream.sock, self.connection}
        self.server.watches.update(ends)
        try:
            while chunk := response.read1(65536):
                self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
            self.wfile.write(b"0\r\n\r\n")
        finally:
            self.server.watches.difference_update(ends)

    def _reset(self) -> None:
        # Closing with no time to linger sends RST rather than FIN.
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        raise ConnectionResetError


def _refusal(status: int, fault: Fault) -> tuple[int, list[tuple[str, str]], bytes]:
    headers = [] if fault.retry_after is None else [("Retry-After", str(fault.retry_after))]
    if status == 429:
        # The server's own throttling answers in plain text.
        return status, [*headers, ("Content-Type", "text/plain")], b"Too many requests, please try again later.\n"
    failure = {"status": "Failure", "code": status, "reason": _REASONS.get(status, ""), "message": fault.message}
    content = json.dumps({"apiVersion": "v1", "kind": "Status", **failure}).encode()
    return status, [*headers, ("Content-Type", "application/json")], content


def _shut(streams: set[socket.socket]) -> None:
    for stream in streams:
        with contextlib.suppress(OSError):
            socket.socket.shutdown(stream, socket.SHUT_RDWR)
