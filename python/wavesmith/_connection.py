"""One Node process, and the messages to and from it. src/python/channel.ts describes their form."""

from __future__ import annotations

import contextlib
import fcntl
import json
import operator
import os
import signal
import socket
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ._errors import ServerError
from ._inputs import Includes
from ._node import DIST, find_node

# A program that has restored SIGPIPE must not end because Node did.
_SEND_FLAGS = getattr(socket, "MSG_NOSIGNAL", 0)
_SHOWN_LOG_BYTES = 4000


@dataclass
class Reply:
    is_error: bool = False
    body: Any = None
    blobs: list[bytearray] = field(default_factory=list)
    # The region, the offset and the new contents of each buffer that a kernel wrote.
    writes: list[tuple[int, int, bytearray]] = field(default_factory=list)


def pack(body: object, blobs: Sequence[bytes] = ()) -> bytes:
    message = {"body": body, "sizes": [len(blob) for blob in blobs]}
    header = json.dumps(message, allow_nan=False, default=operator.index).encode()
    return b"".join([len(header).to_bytes(4, "little"), header, *blobs])


class Connection:
    def __init__(self) -> None:
        node = find_node()
        self.owner = os.getpid()
        with contextlib.ExitStack() as ours, contextlib.ExitStack() as theirs:
            self._log = ours.enter_context(tempfile.TemporaryFile(buffering=0))
            self._socket, channel = socket.socketpair()
            # Node ends when it reads the end of this one, which the system closes however Python ends.
            lifeline, stdin = socket.socketpair()
            for stack, end in (ours, self._socket), (ours, lifeline), (theirs, channel), (theirs, stdin):
                # socket.setdefaulttimeout() would otherwise apply.
                stack.enter_context(end).setblocking(True)
            # If the program has closed its standard streams, the socket may have the number of one.
            descriptor = fcntl.fcntl(channel, fcntl.F_DUPFD_CLOEXEC, 3)
            theirs.callback(os.close, descriptor)
            self._process = subprocess.Popen(
                [node, "--expose-gc", str(DIST / "python/server.cjs"), str(descriptor)],
                stdin=stdin.fileno(),
                stdout=self._log,
                stderr=self._log,
                pass_fds=[descriptor],
                # A terminal's Ctrl+C then reaches only Python.
                start_new_session=True,
            )
            self._files = ours.pop_all()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        if self.is_alive():
            # The whole group, since `node` may be a version manager's wrapper.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def close(self) -> None:
        """In a forked child this only lets go of the parent's process."""
        try:
            if self.owner == os.getpid():
                self.kill()
            else:
                self._process.returncode = 0
        finally:
            self._files.close()

    def exchange(self, request: bytes, includes: Includes, regions: Sequence[memoryview]) -> Reply:
        """Sends a request, and answers the server's questions until it replies."""
        reply = Reply()
        self._send(request)
        while True:
            header = json.loads(self._receive(int.from_bytes(self._receive(4), "little")))
            kind, body, blobs = header["kind"], header["body"], [self._receive(size) for size in header["sizes"]]
            if kind == "include":
                file = includes.find(body["name"], body["from"])
                self._send(pack(file.name, [file.data]) if file else pack(None))
            elif kind == "read":
                with regions[body["region"]][body["offset"] : body["offset"] + body["size"]] as part:
                    if len(part) != body["size"]:
                        raise ServerError("the Node process asked for bytes past the end of an input")
                    self._send(part)
            elif kind == "write":
                reply.writes.append((body["region"], body["offset"], blobs[0]))
            else:
                return Reply(kind == "error", body, blobs, reply.writes)

    def _send(self, data: bytes | memoryview) -> None:
        try:
            self._socket.sendall(data, _SEND_FLAGS)
        except ConnectionError:
            raise self._ending() from None

    def _receive(self, size: int) -> bytearray:
        data = bytearray(size)
        rest = memoryview(data)
        while rest:
            try:
                count = self._socket.recv_into(rest)
            except ConnectionError:
                count = 0
            if count == 0:
                raise self._ending()
            rest = rest[count:]
        return data

    def _ending(self) -> ServerError:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.kill()
        status = self._process.returncode
        how = f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
        start = max(0, os.fstat(self._log.fileno()).st_size - _SHOWN_LOG_BYTES)
        log = os.pread(self._log.fileno(), _SHOWN_LOG_BYTES, start).decode(errors="replace")
        return ServerError(f"Wavesmith's Node process {how} during the call; the next starts another\n{log}".rstrip())
