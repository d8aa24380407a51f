"""The server: its files, its one WebSocket, and who may use it."""

import asyncio
import gc
import socket
import sys
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address
from itertools import count
from urllib.parse import urlsplit

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from tactful_game.web import limits
from tactful_game.web.connection import Connection
from tactful_game.web.files import page_files
from tactful_game.web.lobby import Lobby
from tactful_survey.errors import TactfulError

_COLLECT_SECONDS = 300
_SAFE_HEADERS = {
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "cross-origin",  # or a game served with require-corp could not load the chat
    "Referrer-Policy": "no-referrer",  # the page's address holds the participant's ID
    "X-Content-Type-Options": "nosniff",
    "Vary": "Accept-Encoding, Origin",
}
_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)


def plain_origin(address: str) -> str:
    """As a browser sends it: in lower case, with no path and no usual port."""
    with suppress(ValueError):
        parts = urlsplit(address.strip().lower())
        if parts.scheme in ("http", "https") and parts.hostname and parts.path in ("", "/") and "*" not in parts.netloc:
            usual = {"http": 80, "https": 443}[parts.scheme]
            return f"{parts.scheme}://{parts.netloc.encode('idna').decode()}".removesuffix(
                f":{usual}" * (parts.port == usual)
            )
    raise TactfulError(f"'{address}' is not an origin. Write it like https://games.example.org, with no path.")


def make_app(
    lobby: Lobby, addresses: Collection[str], origins: Collection[str], report: Callable[[str], None]
) -> Starlette:
    """`addresses` are the names under which its own page is reached, and `origins` those of other games."""
    files, connections = page_files(lobby.study), dict[Connection, None]()
    headers = _SAFE_HEADERS | {"Content-Security-Policy": " ".join([_POLICY, *origins])}

    async def get(request: Request) -> Response:
        if (file := files.get(request.url.path)) is None:
            return Response("Not found", 404, headers, "text/plain")
        own = headers | {"ETag": file.tag}
        if (origin := request.headers.get("origin", "")) in origins:
            own["Access-Control-Allow-Origin"] = origin
        if request.headers.get("if-none-match") == file.tag:
            return Response(None, 304, own)
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(file.zipped, 200, own | {"Content-Encoding": "gzip"}, file.media_type)
        return Response(file.content, 200, own, file.media_type)

    async def chat(page: WebSocket) -> None:
        origin = page.headers.get("origin", "").lower()
        is_own = origin in addresses or _is_this_machine(origin, page.headers.get("host", ""))
        if not (is_own or origin in origins) or not _make_room(connections):
            return await page.close()
        connection = Connection(page, lobby, plays_pong=origin not in origins)
        connections[connection] = None
        try:
            await page.accept()
            await connection.run()
        finally:
            connections.pop(connection, None)

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        tidying = asyncio.create_task(_keep_tidy(lobby, report))
        yield
        tidying.cancel()
        await lobby.tidy()
        report(lobby.status())
        await asyncio.to_thread(lobby.writers.shutdown)

    return Starlette(routes=[WebSocketRoute("/chat", chat), Route("/{path:path}", get)], lifespan=lifespan)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=4096
        )
    except OSError as error:
        raise TactfulError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from None


def run(app: Starlette, listener: socket.socket) -> None:
    """Until Ctrl-C. Requests are not logged, since that would name their addresses."""
    _allow_open_files(2 * limits.CONNECTIONS + 1000)
    config = uvicorn.Config(
        app,
        ws="websockets-sansio",
        ws_max_size=limits.MESSAGE_BYTES,
        ws_per_message_deflate=False,
        limit_concurrency=2 * limits.CONNECTIONS,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    gc.freeze()
    gc.set_threshold(5000, 10, 10**9)  # a full collection halts every player, so `_keep_tidy` makes them seldom
    sys.setswitchinterval(0.0005)  # a save gives way at each of its system calls, and must soon have its turn again
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _is_this_machine(origin: str, host: str) -> bool:
    """Its own page, reached by number or as localhost. Anybody's site could point a name of its own here."""
    if origin != f"http://{host.lower()}":
        return False
    try:
        return (name := urlsplit(origin).hostname or "") == "localhost" or bool(ip_address(name))
    except ValueError:
        return False


def _make_room(connections: dict[Connection, None]) -> bool:
    """When the server is full, the oldest page that has not answered the consent makes way."""
    if len(connections) >= limits.CONNECTIONS:
        if (idle := next((one for one in connections if not one.takes_part), None)) is None:
            return False
        idle.wake("busy")
        del connections[idle]
    return True


async def _keep_tidy(lobby: Lobby, report: Callable[[str], None]) -> None:
    said = ""
    for second in count(1):
        await lobby.tidy()
        if second % _COLLECT_SECONDS == 0:
            gc.collect()
        if (status := lobby.status()) != said:
            report(said := status)
        await asyncio.sleep(1)


def _allow_open_files(number: int) -> None:
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = number if most == resource.RLIM_INFINITY else min(number, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), most))
