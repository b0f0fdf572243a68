"""Listening, on the loopback address alone."""

import errno
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from waitress.server import create_server

from trackcarver.messages.errors import InputError
from trackcarver.web.limits import MAX_REQUEST_BYTES
from trackcarver.web.pool import Workers

_ANSWERING = [f"trackcarver.web.{name}" for name in ("answers", "opening", "restart", "week")]


@contextmanager
def serving(port: int) -> Iterator[tuple[str, threading.Thread]]:
    """The page's address, and the thread that serves it until the program ends."""
    listener = _listen(port)
    with closing(Workers(preload=_ANSWERING)) as workers:
        from trackcarver.web.app import create_app  # loads while the workers do

        server = create_server(
            create_app(workers),
            sockets=[listener],
            threads=32,  # most only wait for a worker
            channel_request_lookahead=1,  # so that it notices a browser that has hung up
            max_request_body_size=MAX_REQUEST_BYTES,
            inbuf_overflow=sys.maxsize,  # past these two sizes it would spool to a file
            outbuf_overflow=sys.maxsize,
            ident="trackcarver",
        )
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/", thread


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                "Port {port} is in use. If trackcarver is already running, open "
                "http://127.0.0.1:{port}/; or else give another {--port}, or {--port 0} for any.",
                port=port,
            ) from None
        raise InputError(
            "Cannot listen on port {port}: {reason}. Give another {--port}.",
            port=port,
            reason=str(error.strerror),
        ) from None
