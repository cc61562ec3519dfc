"""No request from outside the studio's own page reads or changes anything, on any route."""

import os
import socket

import httpx
import pytest

from melonink.limits import MAX_REQUEST_BYTES
from melonink.studio import guard
from melonink.studio.guard import Access


@pytest.fixture
def stranger(server):
    with httpx.Client(base_url=f"http://127.0.0.1:{server.access.port}", trust_env=False) as client:
        yield client


def every_route(server):
    api = [(method, path) for path, methods in server.app.openapi()["paths"].items() for method in methods]
    assert ("post", "/api/drawings/delete") in api
    return [*api, ("get", "/"), ("get", "/shell.js"), ("options", "/api/drawings"), ("get", "/nothing")]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("cookie", "headers"),
    [
        (None, {}),
        ("guessed", {}),
        ("right", {"Host": "rebound.example"}),
        ("right", {"Host": "localhost.rebound.example:8765"}),
        ("right", {"Origin": "http://elsewhere.example"}),
        ("right", {"Origin": "http://127.0.0.1:1"}),
        ("right", {"Origin": "null"}),
    ],
)
def test_every_route_refuses(server, stranger, workspace, drawings, cookie, headers):
    if cookie:
        value = server.access.key if cookie == "right" else cookie
        headers = {**headers, "Cookie": f"{server.access.cookie}={value}"}
    before = contents(workspace.root)
    for method, path in every_route(server):
        answer = stranger.request(method, path, headers=headers, json={"ids": [drawings[0].id]})
        assert answer.status_code == 403, (method, path)
        assert not any(name.startswith(("access-control", "set-cookie")) for name in answer.headers)
    assert contents(workspace.root) == before


def test_another_page_cannot_embed_or_link_to_a_route(server, client):
    for method, path in every_route(server):
        if path != "/":
            address = client.base_url.join(path)
            assert client.request(method, address, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403


def test_the_token_is_exchanged_for_a_cookie_that_scripts_cannot_read(server, stranger):
    assert stranger.get("/", params={"token": "wrong 西瓜"}).status_code == 403
    assert stranger.get("/api/status", params={"token": server.access.token}).status_code == 403
    welcome = stranger.get(server.url)
    assert welcome.headers["location"] == "/"
    assert "httponly" in welcome.headers["set-cookie"].lower()
    page = stranger.get("/")
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert stranger.get("/shell.js").headers["content-type"].startswith("text/javascript")


def test_the_ticket_that_shows_in_the_list_of_processes_works_once(server, stranger):
    address = server.access.url(server.access.new_ticket())
    assert stranger.get(address).status_code == 303
    stranger.cookies.clear()
    assert stranger.get(address).status_code == 403


def test_the_key_is_for_this_user_alone(workspace):
    assert os.name == "nt" or (workspace.root / ".studio-key").stat().st_mode & 0o077 == 0


def test_files_beside_the_page_are_not_served(client):
    for path in ("/%2e%2e/guard.py", "/..%2fguard.py", "/..%5cguard.py"):
        assert client.get(client.base_url.join(path)).status_code == 404


def test_a_declared_size_past_the_limit_is_refused_before_it_is_sent(server):
    access = server.access
    with socket.create_connection(("127.0.0.1", access.port)) as connection:
        head = f"Host: localhost\r\nCookie: {access.cookie}={access.key}\r\n"
        connection.sendall(
            f"POST /api/drawings HTTP/1.1\r\n{head}Content-Length: {MAX_REQUEST_BYTES + 1}\r\n\r\n".encode()
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_stream_of_unknown_size_is_refused_at_the_limit(client, monkeypatch):
    monkeypatch.setattr(guard, "MAX_REQUEST_BYTES", 5000)
    answer = client.post(
        "drawings", content=iter([b" " * 1000] * 6), headers={"Content-Type": "application/json"}
    )
    assert answer.status_code == 413


@pytest.mark.parametrize(
    ("listening_on", "host", "ours"),
    [
        ("127.0.0.1", "localhost:8765", True),
        ("127.0.0.1", "[::1]:8765", True),
        ("127.0.0.1", "192.0.2.7:8765", False),
        ("127.0.0.1", "", False),
        ("127.0.0.1", "[", False),
        ("0.0.0.0", "192.0.2.7:8765", True),
        ("0.0.0.0", "rebound.example:8765", False),
    ],
)
def test_which_hosts_are_ours(listening_on, host, ours):
    assert Access(listening_on, 8765, "key").is_ours(host) == ours
