"""Runs the steps of a brief: times each, and lets one fail without stopping the rest."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from typing import TypeVar

from unemp.errors import UnempError

Result = TypeVar("Result")

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Steps:
    timings: dict[str, float] = field(default_factory=dict)  # seconds
    failures: dict[str, str] = field(default_factory=dict)  # sentences for the operator

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        start = perf_counter()
        try:
            yield
        finally:
            self.timings[name] = round(perf_counter() - start, 3)

    def attempt(
        self, name: str, step: Callable[[], Result], survives: type[Exception]
    ) -> Result | None:
        """The result of `step`, or None if it fails with a `survives`."""
        try:
            with self.timed(name):
                return step()
        except survives as error:
            cause = str(error) if isinstance(error, UnempError) else f"{error!r}."
            self.failures[name] = f"The {name} failed, and is left out of the brief. {cause}"
            log.warning("%s", self.failures[name], exc_info=not isinstance(error, UnempError))
            return None
