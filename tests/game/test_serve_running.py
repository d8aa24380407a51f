"""The server keeps going whatever its terminal, its proxy or the network does, and says what is wrong."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from helpers import ROOT, edited_rules, exported, make_study, refusal, tactful, write
from serving import GAME, Client, Server, until

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")


def get(address, **headers):
    return build_opener(ProxyHandler({})).open(Request(address, headers=headers))


class OwnServer:
    """A server that is started by this Python, with standard error on `stderr`."""

    @classmethod
    @contextmanager
    def running(cls, data, stderr, before=""):
        program = f"{before}\nfrom tactful_game.cli import main\nmain()"
        options = ["serve", "--port", "0", "--data", data, "--origin", GAME, "--study", make_study(items=["A", "B"])]
        with subprocess.Popen([sys.executable, "-c", program, *options], stdout=subprocess.PIPE, stderr=stderr) as run:
            try:
                server = cls()
                server.port = int(re.search(rb":(\d+)/", run.stdout.readline())[1])
                yield server
            finally:
                run.kill()


@posix_only
@pytest.mark.parametrize("mishap", ["paused", "closed"])
def test_nobody_notices_a_terminal_that_is_paused_or_closed(data, mishap):
    import termios

    keyboard, screen = os.openpty()
    with OwnServer.running(data, screen) as server:
        client = Client(server, participant="P1")
        if mishap == "paused":
            termios.tcflow(screen, termios.TCOOFF)
        else:
            os.close(keyboard)
        Client(server, participant="{ID}")  # which makes the server print at once
        client.answer()
        tactful("erase", "P1", "--data", data, "--yes")
        until(lambda: "erased" in client.receive()["remark"])
        Client(server, participant="P2").answer()
    assert [row["participant"] for row in exported(data)] == ["P2"]


ABORTING = """
import socket
accept, failures = socket.socket.accept, [OSError(64, "The specified network name is no longer available")]
def aborting(listener):
    taken = accept(listener)
    if failures:
        taken[0].close()
        raise failures.pop()
    return taken
socket.socket.accept = aborting
"""


@posix_only
def test_it_goes_on_listening_after_an_aborted_connection(data):
    with OwnServer.running(data, subprocess.DEVNULL, ABORTING) as server:
        with socket.create_connection(("127.0.0.1", server.port)) as aborted:
            assert aborted.recv(1) == b""
        assert Client(server, participant="P1").view["needs_consent"]


def test_a_second_server_on_one_folder_is_refused(data):
    with Server(data) as server:
        assert "another `tactful serve` is using this folder" in refusal("serve", "--port", 0, "--data", data)
        server.restart()  # a kill leaves no lock behind


@pytest.mark.parametrize("command", [["serve", "--port", 0], ["play", "--participant", "P1"]])
def test_a_study_whose_items_would_never_be_asked_is_refused(data, command):
    german = make_study(items=["One"], language="de")
    assert "i1 is in another language" in refusal(*command, "--study", german, "--data", data)
    rules = edited_rules("{rallyActive} then not Ask", "{consented} then not Ask")
    assert "i1 is never allowed" in refusal(*command, "--study", make_study(items=["One"], rules=rules), "--data", data)


def test_it_says_what_is_wrong_with_a_proxy_or_an_origin(data):
    with Server(data) as server:
        with pytest.raises(HTTPError, match="400"):
            get(f"{server.url}chat", **{"Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ=="})
        until(lambda: "Your proxy must pass Upgrade" in server.log)
        with pytest.raises(InvalidStatus):
            Client(server, "https://forgotten.example.org")
        until(lambda: "'https://forgotten.example.org'" in server.log and "--origin" in server.log)


def test_an_address_may_have_a_path(data):
    with Server(data, "--address", "https://Lab.example.org/Pong/") as server:
        assert server.url == "https://lab.example.org/Pong/"
        assert Client(server, "https://lab.example.org").view["needs_consent"]
        for path in ("chat.js", "Pong/chat.js"):
            script = get(f"http://127.0.0.1:{server.port}/{path}")
            assert script.headers["Cross-Origin-Resource-Policy"] == "cross-origin"


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
@pytest.mark.parametrize("passes_the_socket", [True, False])
def test_the_manuals_nginx_passes_the_chat_on_and_logs_nothing(data, passes_the_socket):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    origin = f"http://localhost:{port}"
    with Server(data, "--address", f"{origin}/pong/") as server:
        site = re.search(r"^```nginx\n(.*?)^```", (ROOT / "docs/online.md").read_text(), re.M | re.S)[1]
        site = site.replace("443 ssl", f"127.0.0.1:{port}").replace(":8000", f":{server.port}")
        site = re.sub(r"ssl_.*" if passes_the_socket else r"(ssl_|proxy_set_header).*", "", site)
        folders = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        write("nginx.conf", f"daemon off; master_process off; pid pid; events {{}} http {{ {folders} {site} }}")
        with subprocess.Popen(["nginx", "-p", Path.cwd(), "-c", "nginx.conf", "-e", "nginx.log"]) as nginx:
            try:
                until(Path("pid").exists)
                assert b"TactfulChat" in get(f"http://127.0.0.1:{port}/pong/chat.js?participant=SECRET1").read()
                chat = partial(connect, f"ws://127.0.0.1:{port}/pong/chat", origin=origin, proxy=None)
                if passes_the_socket:
                    with chat() as opened:
                        opened.send('{"type": "hello", "version": 1}')
                        assert '"words"' in opened.recv()
                else:
                    with pytest.raises(InvalidStatus), chat():
                        pass
                    until(lambda: "Your proxy must pass Upgrade" in server.log)
            finally:
                nginx.kill()
    assert "127.0.0.1" not in Path("nginx.log").read_text()
