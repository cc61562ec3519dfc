"""A module for each group of requests. The app serves each one's `router` under /api."""

from melonink.studio.routes import (
    diagnose,
    drawings,
    explain,
    lessons,
    models,
    read,
    recognize,
    runs,
    setup,
    status,
    teach,
    train,
)

MODULES = (recognize, teach, drawings, setup, train, runs, explain, lessons, read, diagnose, models, status)
