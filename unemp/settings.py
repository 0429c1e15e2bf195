"""Settings: flags first, then `UNEMP_*` variables, then `unemp.toml` in the working folder."""

import os
import re
import tomllib
from contextlib import suppress
from datetime import date, datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from platformdirs import user_cache_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)

from unemp.errors import SettingsError

NEW_YORK = ZoneInfo("America/New_York")
MONTH = r"\d{4}-(0[1-9]|1[0-2])"


def split_commas(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _as_list(value: object) -> object:
    return split_commas(value) if isinstance(value, str) else value


def _require_web_address(url: SecretStr) -> SecretStr:
    if not url.get_secret_value().startswith(("https://", "http://")):
        raise ValueError("it must start with https:// or http://")
    return url


Texts = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_as_list)]
Secrets = Annotated[tuple[SecretStr, ...], NoDecode, BeforeValidator(_as_list)]
SecretUrl = Annotated[SecretStr, AfterValidator(_require_web_address)]
Probability = Annotated[float, Field(gt=0, lt=1)]


class Settings(BaseSettings):
    """Everything that an operator can set. docs/settings.md describes each."""

    model_config = SettingsConfigDict(
        env_prefix="UNEMP_",
        toml_file="unemp.toml",
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
    )

    # Data
    source: Texts = ("fred",)
    series: str | None = None
    vintages: str | None = None
    today: date = Field(default_factory=lambda: datetime.now(NEW_YORK).date())
    exclude: str = Field("2020-03:2021-12", pattern=f"^(none|{MONTH}:{MONTH})$")
    fred_url: str | None = None
    fred_api_url: str | None = None
    alfred_url: str | None = None
    bls_url: str | None = None
    fred_api_key: SecretStr | None = None
    bls_api_key: SecretStr | None = None
    timeout: float = Field(20, gt=0, le=600)
    provider_file: Path | None = None
    weather: Texts = ()

    # Models
    seed: int = Field(0, ge=0, lt=2**31)
    device: Literal["auto", "cpu", "gpu"] = "auto"
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("unemp"))
    dask_address: str | None = None

    # The brief
    reach_level: float = Field(7.0, gt=0, lt=100)
    reach_years: int = Field(8, ge=1, le=15)
    watch_at: Probability = 0.3
    warning_at: Probability = 0.5
    hysteresis: float = Field(0.1, ge=0, lt=1)
    fiscal_year_start: int = Field(10, ge=1, le=12)
    title: str | None = None
    logo: Path | None = None
    templates: Path | None = None

    # Delivery
    store: str = "unemp-store"
    smtp_url: SecretStr | None = None
    mail_from: str | None = None
    recipients: Secrets = ()
    alert_recipients: Secrets = ()
    preview_recipients: Secrets = ()
    operators: Secrets = ()
    webhook_url: SecretUrl | None = None
    heartbeat_url: SecretUrl | None = None

    @model_validator(mode="after")
    def _thresholds_are_in_order(self) -> Self:
        if self.watch_at > self.warning_at:
            raise ValueError("watch_at must not be above warning_at")
        return self

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, TomlConfigSettingsSource(settings_cls)


def load_settings(**flags: Any) -> Settings:
    """The settings in force. A flag that is None was not given."""
    for variable in os.environ:
        name = variable.lower().removeprefix("unemp_")
        if variable.upper().startswith("UNEMP_") and name not in Settings.model_fields:
            raise _unknown(name, f"the variable {variable}")
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, OSError) as error:
        raise SettingsError(f"unemp.toml cannot be read: {error}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(str(part) for part in fault["loc"])
        if fault["type"] == "extra_forbidden":
            raise _unknown(name, f"the key {name}") from None
        cause = fault["msg"].removeprefix("Value error, ")
        raise SettingsError(f"Bad setting{name and ' '}{name}: {cause}.") from None


def salvage_settings(**flags: Any) -> Settings:
    """The sound ones among faulty settings: enough, as a rule, to tell the operator."""
    given: dict[str, Any] = {}
    with suppress(ValueError, OSError):
        # Key by key, so that a slip in one does not hide the operator's address.
        text = Path("unemp.toml").read_text("utf-8-sig")
        for statement in re.split(r"(?m)^(?=\s*\w+\s*=)", text):
            with suppress(tomllib.TOMLDecodeError):
                given |= tomllib.loads(statement)
    given |= EnvSettingsSource(Settings)() | {name: flag for name, flag in flags.items() if flag}
    sound = {}
    for name, field in Settings.model_fields.items():
        with suppress(KeyError, ValidationError):
            sound[name] = TypeAdapter(field.rebuild_annotation()).validate_python(given[name])
    return Settings.model_construct(**sound)


def _unknown(name: str, where: str) -> SettingsError:
    close = get_close_matches(name, Settings.model_fields, n=1)
    remedy = f"Did you mean {close[0]}?" if close else "Remove it."
    return SettingsError(f"There is no setting for {where}. {remedy}")
