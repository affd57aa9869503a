"""What the server answers: the page, what each domain offers it, and a class's recalls."""

from typing import Any

import flask

from zoo import domains, loading
from zoo.demo import fading
from zoo.demo.shelf import Shelf
from zoo.errors import ZooError

POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"


def create() -> flask.Flask:
    app = flask.Flask(__name__)
    # The host check keeps another site from reaching this one by renaming itself to loopback.
    app.config |= {"TRUSTED_HOSTS": ["127.0.0.1", "localhost"], "MAX_CONTENT_LENGTH": 1_000_000}
    shelf, offered = Shelf(), dict[str, Any](steps=fading.STEPS, classSize=fading.CLASS_SIZE)
    for name in domains.DOMAINS:
        offered |= domains.get(name).demo_choices(list(loading.current(name).values()))

    @app.get("/")
    def page() -> flask.Response:
        return app.send_static_file("index.html")

    @app.get("/choices")
    def choices() -> dict[str, Any]:
        return offered

    @app.post("/fade/<name>")
    def fade(name: str) -> tuple[dict[str, Any], int]:
        asked = fading.Request.of(flask.request.get_json())
        if model := shelf.get(name, asked.options):
            return fading.fade(model, asked), 200
        return {"loading": True}, 202

    @app.errorhandler(ZooError)
    def refuse(error: Exception) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 400

    @app.after_request
    def confine(reply: flask.Response) -> flask.Response:
        reply.headers["Content-Security-Policy"] = POLICY
        return reply

    return app
