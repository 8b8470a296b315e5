"""Write files whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path


def write_whole(contents: Mapping[Path, bytes]) -> None:
    """Write each file beside its place, and move them in only once all are complete."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            real = Path(os.path.realpath(path))  # a link stays a link
            if real.is_dir() or not real.parent.is_dir():
                raise ValueError(f"{path} must be the name of a file, in a folder that exists.")
            draft = real.with_name(f".cardlab-{secrets.token_hex(4)}")
            drafts[real] = draft
            draft.write_bytes(data)
            if real.exists():
                shutil.copymode(real, draft)
        for real, draft in drafts.items():
            draft.replace(real)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def write_missing(folder: Path, files: dict[str, bytes]) -> list[str]:
    """Write the files that `folder` lacks, and return their names. Nothing is ever overwritten."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file: name a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    missing = [name for name in files if not os.path.lexists(folder / name)]
    write_whole({folder / name: files[name] for name in missing})
    return missing
