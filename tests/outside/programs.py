"""Starts a real server on loopback, for the tests in this folder."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx2

SETTINGS = [False, "low", "medium", "high", "xhigh", "max"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, port, ready, log, **env):
    """A client for a server, which is stopped afterwards."""
    with (
        log.open("wb") as output,
        subprocess.Popen(
            command, env={**os.environ, **env}, stdout=output, stderr=output
        ) as server,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):
        try:
            for _ in range(3000):
                with suppress(httpx2.TransportError):
                    if client.get(ready).is_success:
                        break
                assert server.poll() is None, log.read_text(errors="replace")[-3000:]
                time.sleep(0.1)
            yield client
        finally:
            server.terminate()
