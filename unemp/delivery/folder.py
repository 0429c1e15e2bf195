"""A store in a folder, safe to share between processes."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from unemp.delivery.store import Stored
from unemp.errors import StoreError

LOCK, DRAFT = ".lock", ".draft"
LOCK_TIMEOUT = 60


class FolderStore:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.address = str(root)
        self._created: list[Path] = []  # the folders made to hold the store, innermost first

    def read(self, key: str) -> Stored | None:
        with self._explained("read"):
            try:
                content = (self.root / key).read_bytes()
            except (FileNotFoundError, NotADirectoryError):
                return None
        return Stored(content, _version(content))

    def write(self, key: str, content: bytes) -> None:
        with self._locked():
            self._replace(key, content)

    def swap(self, key: str, content: bytes, expected: str | None) -> str | None:
        with self._locked():
            stored = self.read(key)
            if (stored.version if stored else None) != expected:
                return None
            self._replace(key, content)
        return _version(content)

    def delete(self, key: str) -> None:
        """As in a bucket, a folder goes with its last file: a failed run leaves no trace."""
        with self._locked():
            (self.root / key).unlink(missing_ok=True)
            _remove_empty([self.root / folder for folder in Path(key).parents[:-1]])
            unused = all(path.name == LOCK for path in self.root.iterdir())
        if unused:
            with suppress(OSError):
                (self.root / LOCK).unlink()
            _remove_empty(self._created)

    def keys(self, folder: str) -> list[str]:
        with self._explained("read"):
            files = [path for path in (self.root / folder).rglob("*") if path.is_file()]
        return sorted(path.relative_to(self.root).as_posix() for path in files)

    def folders(self, folder: str) -> list[str]:
        with self._explained("read"):
            return sorted(path.name for path in (self.root / folder).glob("*/"))

    def link(self, key: str) -> str:
        return str(self.root / key)

    def _replace(self, key: str, content: bytes) -> None:
        """A reader sees the old file or the new, even after a power cut."""
        draft, target = self.root / DRAFT, self.root / key
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self._explained("written"):
            if missing := [path for path in (self.root, *self.root.parents) if not path.exists()]:
                self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._created = missing
            with FileLock(self.root / LOCK, timeout=LOCK_TIMEOUT):
                yield

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(
                f"The store {self.root} cannot be {verb}: {error.strerror or error}. "
                "Mend that, or name another folder with --store."
            ) from None


def _version(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _remove_empty(folders: list[Path]) -> None:
    with suppress(OSError):
        for folder in folders:
            folder.rmdir()
