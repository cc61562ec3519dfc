"""The web application: the routes, the page's files, and one way of reporting what went wrong."""

import importlib
import mimetypes
import pkgutil
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from melonink.errors import InputError
from melonink.studio import routes
from melonink.studio.routes.recognize import warm_up
from melonink.studio.state import Studio


def create_app(studio: Studio) -> FastAPI:
    """The app without its guard, which `server` puts around it."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        threading.Thread(target=warm_up, args=[studio], daemon=True).start()
        yield
        studio.close()

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.state.studio = studio
    for kind in (InputError, OSError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _one_sentence)
    for module in pkgutil.iter_modules(routes.__path__):
        app.include_router(importlib.import_module(f"{routes.__name__}.{module.name}").router, prefix="/api")

    # Windows takes these from its registry, where they are often wrong, and browsers then refuse the files.
    for suffix, media_type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/plotly", StaticFiles(packages=[("plotly", "package_data")]))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))
    return app


async def _one_sentence(_: Request, error: Exception) -> JSONResponse:
    match error:
        case InputError() | OSError():
            status, sentence = 400, str(error)
        case RequestValidationError():
            fault = error.errors()[0]
            status, sentence = 400, f"The value of {fault['loc'][-1]!r} cannot be used: {fault['msg']}."
        case HTTPException():
            status, sentence = error.status_code, error.detail
        case _:
            status, sentence = 500, "That is a fault in melonink; the terminal shows the details to report."
    return JSONResponse({"error": sentence}, status)
