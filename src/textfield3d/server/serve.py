"""Starting and stopping. The slow imports wait until the address is known to be good."""

import os
import re
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from textfield3d.errors import TextField3DError, reason

if TYPE_CHECKING:
    from textfield3d.server.worker import Worker

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_SECONDS_FOR_LAST_REPLIES = 3


def serve(model: str | None, device: str, host: str, port: int, token: str | None, say: Callable[[str], None]) -> None:
    """Until Ctrl-C or SIGTERM.

    The model runs on this, the main thread, as it does in a script: it has the same thread pool and malloc arena, and
    a signal can cut its loading short.
    """
    _on_signal(signal.default_int_handler)
    with suppress(KeyboardInterrupt), listen(host, port, token) as listener, TemporaryDirectory() as scratch:
        os.environ["GRADIO_TEMP_DIR"] = scratch  # Gradio makes folders there, though it is never given a file.

        from textfield3d.pipeline.model import load
        from textfield3d.server.jobs import warm_up
        from textfield3d.server.worker import Worker

        worker = Worker(load(model, device))
        warm_up(worker.model)

        def stop(*_: object) -> None:
            worker.stop()
            _on_signal(signal.SIG_DFL)  # A second signal does not wait for the asset in hand.

        with answering(listener, worker, host, token) as address:
            _on_signal(stop)
            say(f"Studio: {address}  API: {address}/docs  (Ctrl-C stops it)")
            worker.work()


def listen(host: str, port: int, token: str | None) -> socket.socket:
    if token is not None and not re.fullmatch("[!-~]+", token):
        raise TextField3DError("the token must be ASCII letters, digits and punctuation, with no spaces")
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4 if it has both
        if not (token or ip_address(address[0]).is_loopback):
            raise TextField3DError(f"other machines can reach {host}, so set TEXTFIELD3D_TOKEN or give --token")
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise TextField3DError(f"cannot listen on {host!r}, port {port}: {reason(error).split(' (')[0]}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or a reply's last packet can wait for 40 ms.
    return listener


@contextmanager
def answering(listener: socket.socket, worker: "Worker", host: str, token: str | None) -> Iterator[str]:
    """Answer HTTP on a thread of its own, at the address yielded."""
    import uvicorn

    from textfield3d.server.api import create_api
    from textfield3d.server.guard import Guard
    from textfield3d.server.page import mount_page

    app = Guard(mount_page(create_api(worker)), host, token)
    config = uvicorn.Config(
        app,
        lifespan="off",  # It would only start Gradio's queue, which the page does not use, and which polls.
        ws="none",
        log_level="error",
        access_log=False,
        timeout_graceful_shutdown=_SECONDS_FOR_LAST_REPLIES,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],))
    bound, port = listener.getsockname()[:2]
    name = socket.gethostname() if ip_address(bound).is_unspecified else host
    thread.start()
    try:
        while not server.started:
            thread.join(0.02)
            if not thread.is_alive():
                raise TextField3DError("the HTTP server did not start")
        yield f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
    finally:
        server.should_exit = True
        thread.join()


def _on_signal(handler: Callable[..., object] | signal.Handlers) -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, handler)
