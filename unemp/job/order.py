"""What one run is asked to do."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal

from unemp.errors import SettingsError
from unemp.job.collect import SERVICES
from unemp.settings import MONTH, Settings


@dataclass(frozen=True, slots=True)
class Order:
    settings: Settings
    through: str | None = None
    as_of: date | None = None
    what_if: Mapping[str, float] = field(default_factory=dict)
    dry_run: bool = False
    to: tuple[str, ...] = field(default=(), repr=False)  # addresses typed on this command

    @property
    def trial(self) -> str | None:
        """The kind of trial that this is, or None for a live run."""
        kinds = {
            "what-if": self.what_if,
            "dry-run": self.dry_run,
            "as-of": self.as_of,
            "through": self.through,
            "sample": "sample" in self.settings.source,
        }
        return next((kind for kind, asked in kinds.items() if asked), None)

    @property
    def look_back(self) -> Literal["as_of", "through"] | None:
        return "as_of" if self.as_of else "through" if self.through else None

    @property
    def may_send(self) -> bool:
        return not self.dry_run and not self.what_if

    @property
    def sources(self) -> list[str]:
        """The sources, named the same from any working folder."""
        named = (*SERVICES, "sample")
        return [one if one in named else str(Path(one).resolve()) for one in self.settings.source]

    def prefix(self, trial: str | None) -> str:
        """Each different trial has a corner of the store to itself."""
        if not trial:
            return ""
        what_if = sorted(self.what_if.items())
        asked = self.sources, self.settings.vintages, self.through, self.as_of, what_if
        return f"trials/{trial}-{hashlib.sha256(repr(asked).encode()).hexdigest()[:8]}/"


def parse_day(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise SettingsError(
            f"{text!r} is not a day. Write it as YYYY-MM-DD, such as 2024-09-30."
        ) from None


def parse_what_if(texts: Iterable[str]) -> dict[str, float]:
    prints: dict[str, float] = {}
    for text in texts:
        parts = re.fullmatch(rf"\s*(?P<month>{MONTH})\s*=\s*(?P<rate>\d+(\.\d*)?)\s*%?\s*", text)
        if not parts or not 0 < float(parts["rate"]) < 100:
            raise SettingsError(
                f"{text!r} is not an assumed print. "
                "Write a month and a rate between 0 and 100, such as 2026-10=4.6."
            )
        month, rate = parts["month"], float(parts["rate"])
        if prints.setdefault(month, rate) != rate:
            raise SettingsError(f"--what-if gives two rates for {month}. Keep one.")
    return prints
