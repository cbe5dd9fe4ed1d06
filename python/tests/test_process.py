"""The life of the Node process. Each program runs in a Python of its own, and must leave no process behind."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from kernels import add

import wavesmith

PRELUDE = """
import os, signal, sys, threading
from array import array
import wavesmith
from wavesmith._connection import Connection
from wavesmith._server import _server
from kernels import ENDLESS, add

def works():
    x = array("f", [1])
    add(x, x, x, 1)
    return x[0] == 2

def node():
    return _server._connection._process.pid

def spin(action):
    '''Calls `action` once an endless launch has asked for its buffer.'''
    send = Connection._send
    def send_then_act(self, data):
        send(self, data)
        if isinstance(data, memoryview):
            Connection._send = send
            action()
    Connection._send = send_then_act
    wavesmith.run(ENDLESS, groups=4, group_size=64, args=[bytearray(4)], max_instructions=10**18)

def spin_in_thread():
    started = threading.Event()
    def target():
        try:
            spin(started.set)
        except wavesmith.ServerError:
            pass
    threading.Thread(target=target, daemon=True).start()
    started.wait()
"""
# This only keeps a failure from hanging the suite.
PATIENCE = 120


@pytest.fixture
def python(tmp_path):
    """Each Node process holds a pipe open, so the end of the pipe shows that all have ended."""

    def run(program):
        wrapper = tmp_path / "node"
        node = shlex.quote(shutil.which(os.environ.get("WAVESMITH_NODE", "node")))
        os.mkfifo(tmp_path / "alive")
        alive = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
        os.set_blocking(alive, True)
        wrapper.write_text(f'#!/bin/bash\nexec {node} "$@" 99>{shlex.quote(str(tmp_path / "alive"))}\n')
        wrapper.chmod(0o755)
        path = os.pathsep.join(str(Path(each).resolve()) for each in [Path(__file__).parent, *sys.path])
        result = subprocess.run(
            [sys.executable, "-W", "error::ResourceWarning", "-c", PRELUDE + textwrap.dedent(program)],
            env={**os.environ, "WAVESMITH_NODE": str(wrapper), "PYTHONPATH": path},
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            start_new_session=True,
        )
        assert subprocess.run(["cat"], stdin=alive, timeout=PATIENCE).returncode == 0
        os.close(alive)
        return result.returncode, result.stdout + result.stderr

    return run


@pytest.mark.parametrize(
    ("program", "status"),
    [
        ("assert works()", 0),
        ("works(); os._exit(3)", 3),
        ("spin_in_thread()", 0),
        ("spin(lambda: os.kill(os.getpid(), signal.SIGKILL))", -signal.SIGKILL),
        ("spin(lambda: os.execvp('true', ['true']))", 0),
        ("os.closerange(0, 3); os._exit(0 if works() else 1)", 0),
        ("import socket; socket.setdefaulttimeout(1e-6); assert works()", 0),
        ("works(); assert not {'numpy', 'torch'} & set(sys.modules)", 0),
    ],
)
def test_node_ends_with_python(python, program, status):
    assert python(program) == (status, "")


def test_one_process_serves_until_it_dies(python):
    assert python("""
        works()
        first = node()
        assert works() and node() == first
        os.kill(first, signal.SIGKILL)
        os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
        assert works() and node() != first
        try:
            spin(lambda: os.kill(node(), signal.SIGKILL))
        except wavesmith.ServerError as error:
            print("signal 9" in str(error), works())
    """) == (0, "True True\n")


def test_death_during_the_reply_changes_no_array(python):
    assert python("""
        works()
        receive = Connection._receive
        def die_at_the_buffer(self, size):
            if size == len(c):
                os.kill(node(), signal.SIGKILL)
            return receive(self, size)
        Connection._receive = die_at_the_buffer
        a, c = array("f", [1]), bytearray(1 << 24)
        try:
            add(a, a, c, 1)
        except wavesmith.ServerError:
            print(c == bytes(len(c)))
    """) == (0, "True\n")


def test_ctrl_c_stops_the_launch_quietly(python):
    assert python("""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            spin(threading.Timer(0.05, os.killpg, [0, signal.SIGINT]).start)
        except KeyboardInterrupt:
            print(works())
    """) == (0, "True\n")


def test_a_child_forked_during_a_call_has_its_own_process(python):
    assert python("""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        spin_in_thread()
        parents = node()
        if os.fork() == 0:
            print(works(), node() != parents)
            sys.exit()
        os.wait()
        print(_server._connection.is_alive())
        wavesmith.shutdown()
        print(works())
    """) == (0, "True True\nTrue\nTrue\n")


def test_a_forked_child_does_not_keep_the_process_alive(python):
    assert python("""
        works()
        if os.fork() == 0:
            # This ends once no Node process holds the pipe.
            alive = os.open(os.path.dirname(os.environ["WAVESMITH_NODE"]) + "/alive", os.O_NONBLOCK)
            os.set_blocking(alive, True)
            print(os.read(alive, 1))
        else:
            os._exit(0)
    """) == (0, "b''\n")


def test_threads_that_share_an_array_lose_no_update():
    one, total = np.ones(1, np.float32), np.zeros(1, np.float32)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: add(total, one, total, 1), range(200)))
    assert total[0] == 200


@pytest.mark.parametrize(
    ("script", "error", "message"),
    [
        (None, wavesmith.NodeError, "Node was not found.*WAVESMITH_NODE"),
        ("echo v18.19.0", wavesmith.NodeError, "is Node 18. Wavesmith needs Node 20"),
        ("echo oops", wavesmith.NodeError, "does not work as Node"),
        ("echo v20.0.0; echo broken >&2; exit 7", wavesmith.ServerError, "(?s)status 7.*broken"),
    ],
)
def test_a_missing_or_unusable_node_is_explained(tmp_path, monkeypatch, script, error, message):
    if script:
        (tmp_path / "node").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "node").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("WAVESMITH_NODE", raising=False)
    wavesmith.shutdown()
    with pytest.raises(error, match=message):
        wavesmith.gpus()
