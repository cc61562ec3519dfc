"""Who may talk to the studio.

A server on localhost can be reached by any web page that the user has open, and by other users of the
computer. So, as in Jupyter, a request must name this server as its Host (against DNS rebinding), must not
come from another page, and must carry a cookie that is given only for the token printed at launch.
"""

import ipaddress
import os
import secrets
import socket
from dataclasses import dataclass, field
from pathlib import Path

from starlette.datastructures import URL, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from melonink.limits import MAX_REQUEST_BYTES

EVERY_ADDRESS = ("", "0.0.0.0", "::")
LOOPBACK = ("localhost", "127.0.0.1", "::1")

_HEADERS = {
    # Plotly writes style elements. No script runs but the studio's own files.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; style-src 'self' "
    "'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}
_NO_TOKEN = (
    "Open the studio by the whole address that melonink printed in the terminal. "
    "请使用 melonink 在终端里给出的完整地址打开工作室。"
)
_TOO_LARGE = f"That is more than {MAX_REQUEST_BYTES // 10**6} MB; give its path instead of sending it."


@dataclass(frozen=True)
class Access:
    """What the guard asks for."""

    host: str
    port: int
    key: str
    """The cookie's value. It outlives a launch, so that an open page reconnects after a restart."""
    token: str = field(default_factory=secrets.token_urlsafe)
    tickets: list[str] = field(default_factory=list)
    """Tokens that work once: the one handed to the browser shows in the list of processes."""

    @property
    def cookie(self) -> str:
        return f"melonink-{self.port}"  # cookies know no ports, and two studios may run at once

    def url(self, token: str) -> str:
        host = "127.0.0.1" if self.host in EVERY_ADDRESS else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/?token={token}"

    def new_ticket(self) -> str:
        self.tickets.append(secrets.token_urlsafe())
        return self.tickets[-1]

    def redeem(self, token: str) -> bool:
        if token in self.tickets:
            self.tickets.remove(token)
            return True
        return _same(token, self.token)

    def is_ours(self, host_header: str) -> bool:
        try:
            name = URL(f"//{host_header}").hostname or ""
            if name in (*LOOPBACK, self.host.lower()):
                return bool(name)
            # A phone comes in by a number or by this computer's name. Rebinding needs a foreign name.
            own = socket.gethostname().lower()
            return self.host in EVERY_ADDRESS and bool(
                name in (own, f"{own}.local") or ipaddress.ip_address(name)
            )
        except ValueError:
            return False


def stored_key(path: Path) -> str:
    """A secret kept in a file that only this user can read, or a passing one if there can be no such file."""
    fresh = secrets.token_hex(32)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            if file.tell() < len(fresh):
                file.write(fresh.encode())  # appended, so two studios that start at once read the same key
            file.seek(0)
            return file.read(len(fresh)).hex()
    except OSError:
        return fresh


@dataclass(frozen=True)
class Guard:
    """Middleware around the whole app, so that no route, present or future, can be left out."""

    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        received = 0

        async def receive_counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_REQUEST_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._intercept(Request(scope)) or self.app
        await answer(scope, receive_counted, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        """The guard's own answer, or None for a request that may pass."""
        headers, access = request.headers, self.access
        host, front_door = headers.get("host", ""), request.scope["path"] == "/" and request.method == "GET"
        if not access.is_ours(host):
            return _refusal(403, "The studio does not answer to that host name; use the address it printed.")
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not front_door
        if from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal(403, "The studio answers only its own page.")

        admitted = _same(request.cookies.get(access.cookie, ""), access.key)
        token = request.query_params.get("token") if front_door else None
        if token is not None and (access.redeem(token) or admitted):
            welcome = RedirectResponse("/", 303)  # which takes the token out of the address bar
            welcome.set_cookie(access.cookie, access.key, httponly=True, samesite="lax")
            return welcome
        if not admitted:
            return PlainTextResponse(_NO_TOKEN, 403) if front_door else _refusal(403, _NO_TOKEN)
        if int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
            return _refusal(413, _TOO_LARGE)
        return None


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _refusal(status: int, sentence: str) -> Response:
    return JSONResponse({"error": sentence}, status)
