"""A sweep's workers on an existing Dask cluster. If one dies, the scheduler gives its task to another."""

import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from melonink.errors import InputError
from melonink.interop.extras import extra
from melonink.interop.workers import LOST, Workers, train_one_epoch
from melonink.recipe import Recipe
from melonink.training import Examples, State

with extra("dask"):
    from distributed import Client, KilledWorker, WorkerPlugin, get_worker

_PATIENCE = 30  # seconds without any worker


@dataclass
class _Holder(WorkerPlugin):
    """Brings the examples to each worker once, also to one that joins or restarts later.

    Scattered data would not do: the scheduler thins its copies out to one, which can die with its worker.
    """

    examples: Examples


@contextmanager
def dask_workers(examples: Examples, count: int | None, address: str) -> Iterator[Workers]:
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}; start one with `dask scheduler`."
        ) from error

    def threads() -> int:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError as error:
            raise InputError(
                f"The cluster has no workers; start one with `dask worker {address}`."
            ) from error
        return count or max(1, sum(client.nthreads().values()))

    name = f"melonink-{uuid.uuid4().hex}"
    with client:
        try:
            client.register_plugin(_Holder(examples), name)
            executor = client.get_executor(pure=False)
            yield Workers(threads, lambda recipe, state: executor.submit(_train, name, recipe, state))
        except ImportError as error:
            raise InputError(
                f"The cluster lacks {error.name}; install melonink on all its machines."
            ) from error
        except (CancelledError, KilledWorker, OSError) as error:
            raise InputError(LOST) from error
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.unregister_worker_plugin(name)


def _train(name: str, recipe: Recipe, state: State | None) -> State | None:
    holder = get_worker().plugins[name]
    assert isinstance(holder, _Holder)
    return train_one_epoch(holder.examples, recipe, state)
