"""Write the results so that nothing is lost: neither this marking, nor what it replaces."""

from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp

from cardlab.files import write_whole


def try_folder(folder: Path, wanted: Path) -> None:
    """Make a folder, and find out before the wait whether it can be written in."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=folder):
            pass
    except (FileExistsError, NotADirectoryError):
        raise ValueError(
            f"{wanted} cannot be written: a file stands where a folder must."
        ) from None
    except OSError as error:
        raise ValueError(f"{wanted} cannot be written: {error.strerror}.") from None


@dataclass
class Saver:
    """Saves files, and notes in `detours` each that had to go somewhere else."""

    detours: list[str] = field(default_factory=list)
    refuge: Path | None = None  # a new folder, for when the one that was asked for is lost

    def save(self, path: Path, data: bytes) -> Path:
        """Write a file, and return where it is. An older one is kept, as marks-old1.csv."""
        try:
            _replace(path, data)
        except (OSError, ValueError):
            other = self._save_elsewhere(path, data)
            why = "Is it open in another program?"
            self.detours.append(
                f"{path} could not be written, so this marking is in {other}. {why}"
            )
            return other
        return path

    def _save_elsewhere(self, path: Path, data: bytes) -> Path:
        try:
            other = _free_name(path, "new")
            write_whole({other: data})
        except (OSError, ValueError):
            self.refuge = self.refuge or Path(mkdtemp(prefix="cardlab-marks-"))
            other = self.refuge / path.name
            write_whole({other: data})
        return other


def _replace(path: Path, data: bytes) -> None:
    if not path.is_file():
        write_whole({path: data})
    elif (old := path.read_bytes()) != data:
        spare = _free_name(path, "old")
        write_whole({spare: old})
        try:
            write_whole({path: data})
        except OSError:
            spare.unlink()  # the old file is still where it was
            raise


def _free_name(path: Path, word: str) -> Path:
    names = (path.with_stem(f"{path.stem}-{word}{number}") for number in count(1))
    return next(name for name in names if not name.exists())
