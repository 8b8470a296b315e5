"""Give a learner their own copy of the lessons, and open it in JupyterLab."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from cardlab.files import write_whole

FIRST_LESSON = "00_start_here.ipynb"


def originals() -> list[Path]:
    """The lessons and the files that go with them: in the package, or beside it in a checkout."""
    package = Path(__file__).parent.parent
    folder = next(f for f in (package / "notebooks", package.parent / "notebooks") if f.is_dir())
    return sorted(path for path in folder.iterdir() if path.suffix in (".ipynb", ".md", ".csv"))


def copy_lessons(folder: Path) -> list[str]:
    """Copy the files that `folder` lacks, and return their names. Nothing is ever overwritten."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file: name a folder for the lessons.")
    folder.mkdir(parents=True, exist_ok=True)
    missing = [path for path in originals() if not os.path.lexists(folder / path.name)]
    write_whole({folder / path.name: path.read_bytes() for path in missing})
    return [path.name for path in missing]


def jupyter_arguments(folder: Path, options: Sequence[str]) -> list[str]:
    """What to tell JupyterLab. Its token stays on, and the learner's own options win."""
    defaults = {
        "--ServerApp.root_dir": str(folder.resolve()),
        "--LabApp.default_url": f"/lab/tree/{FIRST_LESSON}",
    }
    if sys.platform != "win32" and os.geteuid() == 0:  # as in a container
        defaults["--ServerApp.allow_root"] = "True"
    given = {option.split("=")[0] for option in options}
    given |= {"--ServerApp.allow_root"} if "--allow-root" in given else set()
    return [f"{name}={value}" for name, value in defaults.items() if name not in given] + [*options]


def open_lessons(folder: Path, options: Sequence[str]) -> None:
    """Run JupyterLab in this very process, so that its kernels use the Python that has cardlab."""
    from jupyterlab.labapp import LabApp

    arguments = jupyter_arguments(folder, options)
    sys.argv = ["jupyter-lab", *arguments]  # Jupyter reads some of its options from here
    LabApp.launch_instance(arguments)
