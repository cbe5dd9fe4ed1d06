"""Keeps one Node process for all the threads of this Python process."""

from __future__ import annotations

import atexit
import os
import threading
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager

from ._connection import Connection, Reply, pack
from ._errors import Error, InputError
from ._inputs import File, Includes


class _Server:
    def __init__(self) -> None:
        self._connection: Connection | None = None
        self._make_locks()

    def _make_locks(self) -> None:
        self._turn = threading.RLock()
        self._is_busy = False
        # A fork waits for this one, so that the child knows of every socket that it has inherited.
        self._starting = threading.RLock()

    def turn(self) -> AbstractContextManager[object]:
        if self._connection and self._connection.owner != os.getpid():
            # A fork from C code runs no handlers.
            self.after_fork_in_child()
        return self._turn

    def exchange(self, request: bytes, includes: Includes, regions: Sequence[memoryview]) -> Reply:
        with self.turn():
            if self._is_busy:
                raise Error("Wavesmith was called during another call on the same thread, as by a signal handler")
            try:
                self._is_busy = True
                return self._connect().exchange(request, includes, regions)
            except BaseException:
                # Ending the process stops its work at once, and leaves no half-read message for the next call.
                self._disconnect()
                raise
            finally:
                self._is_busy = False

    def _connect(self) -> Connection:
        with self._starting:
            if self._connection is None or not self._connection.is_alive():
                self._disconnect()
                self._connection = Connection()
            return self._connection

    def _disconnect(self) -> None:
        with self._starting:
            connection, self._connection = self._connection, None
            if connection:
                connection.close()

    def shut_down(self) -> None:
        connection = self._connection
        if connection and connection.owner == os.getpid():
            # A call in another thread then fails, and gives up its turn.
            connection.kill()
        if self._turn.acquire(timeout=1):
            try:
                if self._connection is connection and not self._is_busy:
                    self._disconnect()
            finally:
                self._turn.release()

    def before_fork(self) -> None:
        self._starting.acquire()

    def after_fork_in_parent(self) -> None:
        self._starting.release()

    def after_fork_in_child(self) -> None:
        self._make_locks()
        self._disconnect()


_server = _Server()
atexit.register(_server.shut_down)
os.register_at_fork(
    before=_server.before_fork, after_in_parent=_server.after_fork_in_parent, after_in_child=_server.after_fork_in_child
)


def turn() -> AbstractContextManager[object]:
    """Keeps the calls of other threads waiting."""
    return _server.turn()


def shutdown() -> None:
    """Ends the Node process and frees its memory. A call in flight raises `ServerError`, and the next starts anew."""
    _server.shut_down()


def call(
    method: str,
    files: Sequence[File] = (),
    request: Mapping[str, object] | None = None,
    includes: Includes | None = None,
    regions: Sequence[memoryview] = (),
) -> Reply:
    body: dict[str, object] = {
        "method": method,
        "names": [file.name for file in files],
        "options": {},
        **(request or {}),
    }
    reply = _server.exchange(pack(body, [file.data for file in files]), includes or Includes(), regions)
    if reply.is_error:
        raise InputError(reply.body)
    return reply
