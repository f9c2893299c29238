"""Documents, each kept once under the SHA-256 of its bytes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harvester.core.atomic_files import atomic_write
from harvester.core.errors import MissingExtraError


@dataclass(frozen=True)
class FileStore:
    """`location` is a folder or an fsspec URL. Files are known by their name within it."""

    location: str

    def put(self, data: bytes, sha256: str, extension: str) -> str:
        name = f"{sha256[:2]}/{sha256}.{extension.lstrip('.')}"
        if self.exists(name):
            return name
        if self._is_remote:
            self._filesystem().pipe_file(self.path(name), data)
            return name
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as stream:
            stream.write(data)
        return name

    def path(self, name: str) -> str:
        return f"{self.location.rstrip('/')}/{name}"

    def exists(self, name: str) -> bool:
        if self._is_remote:
            return bool(self._filesystem().exists(self.path(name)))
        return Path(self.path(name)).exists()

    def read(self, name: str) -> bytes:
        if self._is_remote:
            return bytes(self._filesystem().cat_file(self.path(name)))
        return Path(self.path(name)).read_bytes()

    def remove(self, name: str) -> None:
        if not self._is_remote:
            Path(self.path(name)).unlink(missing_ok=True)
        elif self.exists(name):
            self._filesystem().rm_file(self.path(name))

    @property
    def _is_remote(self) -> bool:
        return "://" in self.location

    def _filesystem(self) -> Any:
        try:
            from fsspec.core import url_to_fs

            return url_to_fs(self.location)[0]
        except ImportError:
            raise MissingExtraError(f"The file store {self.location}", "s3") from None
