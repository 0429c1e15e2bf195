"""All that goes into an edition: its hash, and its form as files."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from functools import cache
from importlib.resources import files as package_folder
from pathlib import Path

from unemp.brief.options import Context, Options
from unemp.data import inputs as history_files
from unemp.data.history import History
from unemp.delivery.store import decode, encode
from unemp.errors import SettingsError
from unemp.settings import Settings

CONTEXT, RECORD, BEFORE = "context/context.json", "context/record", "context/last-brief/"


@dataclass(frozen=True, slots=True, eq=False)
class Inputs:
    history: History
    options: Options
    context: Context


def options_of(settings: Settings) -> Options:
    return Options(**{field.name: getattr(settings, field.name) for field in fields(Options)})


def fingerprint(history: History, options: Options, *more: object) -> str:
    """Equal for two runs only if they would give the same brief. Today's date is no part of it."""
    parts = [history.series, history.digest(), history.excluded, history.stale, code_digest()]
    digest = hashlib.sha256(repr([*parts, asdict(options), *more]).encode())
    for name, path in _named_files(options, private=True).items():
        digest.update(name.encode() + _file_digest(path))
    return digest.hexdigest()


@cache
def code_digest() -> str:
    """A hash of the installed code, which tells apart two commits of one version."""
    digest = hashlib.sha256()
    for package, pattern in (("unemp", "**/*.py"), ("unemp.templates", "*.[!p]*")):
        folder = Path(str(package_folder(package)))
        for path in sorted(folder.glob(pattern)):
            digest.update(_file_digest(path))
    return digest.hexdigest()[:16]


def pack(inputs: Inputs) -> dict[str, bytes]:
    """The inputs as files, less the provider's file, of which no row may reach the store."""
    context = inputs.context
    files = history_files.to_files(inputs.history)
    if context.last_history:
        before = history_files.to_files(context.last_history)
        files |= {BEFORE + name: content for name, content in before.items()}
    if context.record:
        files[RECORD] = context.record
    for name, path in _named_files(inputs.options, private=False).items():
        files[f"context/{name}"] = path.read_bytes()
    plain = ("last_brief", "level", "next_report", "what_if", "look_back")
    files[CONTEXT] = encode(
        {"options": asdict(inputs.options), **{name: getattr(context, name) for name in plain}}
    )
    return files


def unpack(files: Mapping[str, bytes], scratch: Path) -> Inputs:
    """The inputs again. The logo, templates and weather files are written below `scratch`."""
    context = decode(files[CONTEXT], CONTEXT)
    options = context.pop("options")
    for name, content in files.items():
        path = (scratch / name).resolve()
        if name.startswith("context/") and path.is_relative_to(scratch.resolve()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def copy_of(setting: str, original: str) -> Path:
        path = scratch / "context" / setting / Path(original).name
        if not path.exists():
            path.mkdir(parents=True)  # it was an empty folder
        return path

    options |= {
        name: copy_of(name, options[name]) for name in ("logo", "templates") if options[name]
    }
    options["provider_file"] = options["provider_file"] and Path(options["provider_file"])
    options["weather"] = tuple(
        str(copy_of(f"weather-{number}", path)) for number, path in enumerate(options["weather"])
    )
    before = {name.removeprefix(BEFORE): files[name] for name in files if name.startswith(BEFORE)}
    last_history = history_files.from_files(before) if before else None
    return Inputs(
        history_files.from_files(files),
        Options(**options),
        Context(**context, last_history=last_history, record=files.get(RECORD)),
    )


def _named_files(options: Options, *, private: bool) -> dict[str, Path]:
    """Each file that a setting names, itself or through its folder."""
    named = {
        "logo": options.logo,
        "templates": options.templates,
        "provider_file": options.provider_file if private else None,
        **{f"weather-{number}": Path(path) for number, path in enumerate(options.weather)},
    }
    return {
        (Path(setting, root.name) / path.relative_to(root)).as_posix(): path
        for setting, root in named.items()
        if root
        for path in _files_at(root, setting.partition("-")[0])
    }


def _files_at(root: Path, setting: str) -> list[Path]:
    if not root.exists():
        raise SettingsError(f"There is no {root}, which the setting {setting} names. Mend it.")
    if not root.is_dir():
        return [root]
    # A templates folder may be a project's own, so nothing but templates is taken from it.
    patterns = ("*.j2", "*.css", "*.js") if setting == "templates" else ("[!.]*",)
    return sorted(path for pattern in patterns for path in root.glob(pattern) if path.is_file())


def _file_digest(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}. Mend that.") from None
