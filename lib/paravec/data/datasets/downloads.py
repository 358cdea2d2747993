"""Finding a dataset's file: in PARAVEC_DATA, in the cache, in a package, or from its maker."""

import hashlib
import importlib.util
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from paravec.storage.errors import PathNotFoundError
from paravec.storage.files import write_text
from paravec.storage.locations import cache_dir

TIMEOUT_SECONDS = (4, 60)  # to connect, and between two blocks
RETRIES = 3  # pooch waits one second before the first, and a second longer each time


class DatasetNotFoundError(PathNotFoundError):
    """A dataset is not on this machine and could not be downloaded."""


@dataclass(frozen=True)
class File:
    """A file by name. It is downloaded only if its checksum is known."""

    name: str
    url: str | None = None
    sha256: str | None = None
    copies: tuple[str, ...] = ()  # other names under which the same content is accepted
    package: str | None = None  # "package/folder" of an installed copy

    def find(self) -> Path | None:
        """The file's path if it is on this machine."""
        folders = [download_dir()]
        if chosen := os.environ.get("PARAVEC_DATA"):
            folders.insert(0, Path(chosen).expanduser())
        if self.package:
            package, _, inside = self.package.partition("/")
            spec = importlib.util.find_spec(package)  # locates the package without running it
            locations = (spec and spec.submodule_search_locations) or []
            folders += [Path(location, inside) for location in locations]
        paths = (folder / name for folder in folders for name in (self.name, *self.copies))
        return next((path for path in paths if path.is_file()), None)

    def download(self, title: str) -> Path:
        """Fetch the file into the cache. One that fails its checksum is never kept."""
        if not (self.url and self.sha256):
            raise self._missing(title, "it is not downloaded automatically")
        import filelock
        import pooch
        import requests

        folder = download_dir()
        folder.mkdir(parents=True, exist_ok=True)
        store = pooch.Pooch(
            folder, "", {self.name: self.sha256}, {self.name: self.url}, retry_if_failed=RETRIES
        )
        downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT_SECONDS)
        try:
            with filelock.FileLock(folder / f".{self.name}.lock"):
                store.fetch(self.name, downloader=downloader)
        except requests.HTTPError as error:
            raise self._missing(title, f"the download failed ({error})") from None
        except requests.RequestException as error:
            raise self._missing(title, f"the download failed ({type(error).__name__})") from None
        except ValueError:
            raise self._missing(title, "the download did not match its checksum") from None
        return folder / self.name

    def _missing(self, title: str, reason: str) -> DatasetNotFoundError:
        if self.url is None:
            package = str(self.package).partition("/")[0].replace("_", "-")
            return DatasetNotFoundError(f"{title} needs {self.name}. Run: pip install {package}")
        chosen = os.environ.get("PARAVEC_DATA")
        return DatasetNotFoundError(
            f"{title} needs the file {self.name}, which is not here, and {reason}.\n"
            f"Get it from {self.url}\n"
            f"and put it in {download_dir()} or in the folder named by PARAVEC_DATA "
            f"({Path(chosen).expanduser().absolute() if chosen else 'not set'}).\n"
            "The demo profile needs no download: paravec run demo"
        )


def download_dir() -> Path:
    """Where downloads are kept."""
    return cache_dir() / "downloads"


def file_digest(path: Path) -> str:
    """A file's SHA-256, remembered until the file changes."""
    stat = path.stat()
    state = repr((str(path.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    memo = cache_dir() / "datasets" / f"{hashlib.sha256(state.encode()).hexdigest()[:32]}.sha256"
    if not memo.exists():
        with path.open("rb") as file:
            write_text(memo, hashlib.file_digest(file, "sha256").hexdigest())
    return memo.read_text()
