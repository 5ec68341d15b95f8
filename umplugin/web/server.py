"""Runs an application under Waitress."""

import logging
import signal
import sys
from collections.abc import Callable
from wsgiref.types import WSGIApplication

from waitress import create_server

from umplugin.core.errors import InputError
from umplugin.settings.common import ServeSettings
from umplugin.web.limits import PLACES

# Waitress hangs up on a body beyond its own limit. Up to there, the sender gets an explanation.
HANG_UP_FACTOR = 64


def serve(app: WSGIApplication, settings: ServeSettings, announce: Callable[[str], object]) -> None:
    """Until interrupted or terminated. `announce` gets the address once it accepts connections."""
    # Requests that queue for a moment are normal, and would fill the journal.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # A block takes the interpreter back after each query, and by default waits 5 ms for each busy thread.
    sys.setswitchinterval(0.001)
    try:
        server = create_server(
            app,
            host=settings.host,
            port=settings.port,
            # The block knows the service by this.
            ident="umplugin",
            threads=settings.threads + sum(PLACES.values()),
            connection_limit=settings.max_connections,
            max_request_body_size=HANG_UP_FACTOR * settings.max_body_bytes,
            asyncore_use_poll=True,
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise InputError(
            f"Cannot listen on {settings.host}, port {settings.port}: {cause}. "
            "Choose another --port or serve.host."
        ) from None
    # A name with several addresses gives a server with several sockets.
    port = server.effective_listen[0][1] if hasattr(server, "effective_listen") else server.effective_port
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    announce(f"http://{host}:{port}")
    server.run()
