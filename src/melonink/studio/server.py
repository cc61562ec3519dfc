"""Starting the studio: find a port, say where it is, and serve until Ctrl-C."""

import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from types import FrameType

import uvicorn

from melonink.errors import InputError
from melonink.files import PathLike
from melonink.studio.app import create_app
from melonink.studio.guard import EVERY_ADDRESS, Access, Guard, stored_key
from melonink.studio.state import Studio
from melonink.workspace import Workspace

DEFAULT_PORT = 8765


def serve(
    host: str = "127.0.0.1",
    port: int | None = None,
    workspace: PathLike | None = None,
    open_browser: bool = True,
) -> None:
    """Print the studio's address on stdout and serve it. Port 0 is any free one."""
    wanted = DEFAULT_PORT if port is None else port
    server = StudioServer(host, wanted, Workspace(workspace))
    if wanted not in (0, server.access.port):
        print(f"Port {wanted} is taken, so the studio is on port {server.access.port}.", file=sys.stderr)
    print(server.url, flush=True)
    print(f"Your work is kept in {server.studio.workspace.root}. Ctrl-C stops the studio.", file=sys.stderr)
    if host in EVERY_ADDRESS:
        print("On another device, put this computer's address in place of 127.0.0.1.", file=sys.stderr)
    if open_browser:
        address = server.access.url(server.access.new_ticket())
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run([server.listener])


class StudioServer(uvicorn.Server):
    """A server that already listens, so that its address is known and no early request is turned away."""

    def __init__(self, host: str, port: int, workspace: Workspace) -> None:
        self.listener = _listen(host, port)
        self.studio = Studio(workspace)
        self.access = Access(host, self.listener.getsockname()[1], stored_key(workspace.root / ".studio-key"))
        self.url = self.access.url(self.access.token)
        self.app = create_app(self.studio)
        guarded = Guard(self.app, self.access)
        super().__init__(uvicorn.Config(guarded, ws="none", log_level="warning", timeout_graceful_shutdown=3))

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.studio.closing.set()  # streams of events end, or the server would wait for them
        super().handle_exit(sig, frame)


def _listen(host: str, port: int) -> socket.socket:
    """Listen on `port` or the next free one. In order, so that a restart lands where its page is waiting."""
    if not 0 <= port <= 65535:
        raise InputError(f"There is no port {port}; choose one from 1024 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in (*range(port, min(port + 20, 65536)), 0):
        try:
            listener = socket.create_server((host, candidate), family=family)
        except OSError as error:
            refusal = error
        else:
            # Left to itself, TCP holds a small answer back for 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            return listener
    reason = os.strerror(refusal.errno).lower() if refusal.errno and refusal.errno > 0 else "unknown name"
    raise InputError(f"Cannot listen on {host} ({reason}); give an address of this computer as --host.")
