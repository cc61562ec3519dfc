"""`melonink studio`"""

from pathlib import Path
from typing import Annotated

import typer


def studio(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes any that is free.")
    ] = None,
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    workspace: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where drawings and models go.")
    ] = None,
) -> None:
    """Draw, train and explore in your browser."""
    from melonink.studio.server import serve

    serve(host, port, workspace, browser)
