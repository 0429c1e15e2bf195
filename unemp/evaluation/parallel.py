"""Running chunks of work side by side in one process."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")
# Like the built-in `map`, but free to run the chunks anywhere.
Map = Callable[[Callable[[Any], Any], list[Any]], Iterable[Any]]

THREADS = 2  # one runs Python while JAX computes for the other; more would only wait their turn


def in_threads(function: Callable[[Chunk], Result], chunks: list[Chunk]) -> Iterator[Result]:
    """A `Map`. As on a cluster, each call works on copies: pandas' indexes are not thread-safe."""
    if len(chunks) < 2:
        yield from map(function, chunks)
        return
    packed = pickle.dumps(function)

    def call(chunk: bytes) -> Result:
        result: Result = pickle.loads(packed)(pickle.loads(chunk))
        return result

    with ThreadPoolExecutor(THREADS) as pool:
        yield from pool.map(call, map(pickle.dumps, chunks))
