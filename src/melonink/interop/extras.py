"""What happens when an optional library is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from melonink.errors import InputError


class MissingExtraError(InputError, ImportError):
    """An ImportError to programs, and one sentence on the command line."""


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Wraps the imports that the extra `name` provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'This needs the package {error.name}; install it with: pip install "melonink[{name}]"'
        ) from error
