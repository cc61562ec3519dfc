"""The page's heartbeat."""

from contextlib import suppress

from fastapi import APIRouter

from melonink.studio.state import CurrentStudio
from melonink.studio.wire import Json

router = APIRouter()


@router.get("/status")
def status(studio: CurrentStudio) -> Json:
    """The revision changes whenever any tab, studio or program adds, moves or removes a drawing or model."""
    drawings, models = studio.workspace.drawings.folder, studio.workspace.models.folder
    changes = []
    for folder in (models, *drawings.glob("*")):
        with suppress(OSError):
            changes.append(folder.stat().st_mtime_ns)
    return {"revision": str(sum(changes))}
