"""The demo's server, on loopback, and on the same port each day so that its links last."""

import logging
import socket
import threading
import webbrowser

from werkzeug.serving import BaseWSGIServer, make_server

from zoo.demo import PORT
from zoo.demo.routes import create
from zoo.errors import ZooError

HOST = "127.0.0.1"


class PortError(ZooError):
    """The server cannot listen on the port that it was given."""


def start(port: int) -> BaseWSGIServer:
    """A server that is listening, on any free port if `port` is 0."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    try:
        # Bound here, since Werkzeug would end the process if it could not.
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise PortError(
            f"Port {port} is taken or not allowed. If zoo demo is running already, it is at "
            f"http://{HOST}:{port}."
        ) from error
    with listener:
        return make_server(HOST, port, create(), threaded=True, fd=listener.fileno())


def serve(port: int | None, browser: bool) -> None:
    """Run until Ctrl-C. With no `port`, take the usual one, or a free one if that is taken."""
    try:
        server = start(PORT if port is None else port)
    except PortError as error:
        if port is not None:
            raise ZooError(f"{error} Otherwise choose another --port.") from error
        server = start(0)
        print(f"{error}\nTo open this one's links another day, run: zoo demo --port {server.port}")
    address = f"http://{HOST}:{server.port}"
    print(f"The demo is at {address}. Press Ctrl-C to stop it.", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.serve_forever()
