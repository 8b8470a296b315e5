"""The JupyterLab that `cardlab lessons` starts."""

import os
import secrets
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.auth.identity import PasswordIdentityProvider
from jupyter_server.serverapp import ServerApp

from cardlab.classroom.course import course

# These settings turn off the keys 1 to 6, which would turn a cell into a heading when a player
# starts to type an answer in the wrong place. They also turn off JupyterLab's question about news,
# which would cover a corner of the 24 table.
JUPYTER_SETTINGS = Path(__file__).parent / "jupyter_settings"


class OneTimeLogin(PasswordIdentityProvider):
    """Accepts `one_time_token` in place of the server's token, once."""

    one_time_token = ""

    def get_token(self, handler: Any) -> str | None:
        token = super().get_token(handler)
        if token and secrets.compare_digest(token.encode(), self.one_time_token.encode()):
            self.one_time_token = ""
            return str(self.token)
        return token


class LessonServer(ServerApp):
    """Keeps its token off the browser's command line, which a machine's other users can read."""

    def _prepare_browser_open(self) -> tuple[str, str | None]:
        address, file = super()._prepare_browser_open()
        login = self.identity_provider
        if isinstance(login, OneTimeLogin) and "?token=" in address:
            login.one_time_token = secrets.token_hex(24)
            address = f"{address.partition('?token=')[0]}?token={login.one_time_token}"
        return address, file


def open_lessons(folder: Path, options: Sequence[str]) -> None:
    """Run JupyterLab in this very process, so that its kernels use the Python that has cardlab.

    Its token stays on, and the learner's own options win.
    """
    from jupyterlab.labapp import LabApp

    defaults = {
        "--ServerApp.root_dir": str(folder.resolve()),
        "--ServerApp.contents_manager_class": "cardlab.classroom.lessons.StillContents",
        # On WSL and Chromebooks, the browser cannot read the file that Jupyter would have it open.
        "--ServerApp.use_redirect_file": "False",
        "--ServerApp.identity_provider_class": f"{__name__}.OneTimeLogin",
        "--LabApp.default_url": _first_page(folder),
    }
    if sys.platform != "win32" and os.geteuid() == 0 and "--allow-root" not in options:
        defaults["--ServerApp.allow_root"] = "True"  # as in a container
    config_folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_SETTINGS)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, config_folders))
    given = {option.split("=")[0] for option in options}
    arguments = [f"{name}={value}" for name, value in defaults.items() if name not in given]
    sys.argv = ["jupyter-lab", *arguments, *options]  # Jupyter reads some of them from here
    LabApp.serverapp_class = LessonServer
    try:
        LabApp.launch_instance(sys.argv[1:])
    except SystemExit as stop:
        if stop.code:  # its status is 1, which in this command means "biased"
            raise ValueError("JupyterLab stopped, for the reason above.") from None


def _first_page(folder: Path) -> str:
    """A handout may lack lesson 00, or have only a part, such as 02_four_shuffles_part2.ipynb."""
    for lesson in course():
        copies = list(folder.glob(lesson.name.replace(".ipynb", "*.ipynb")))
        if copies:
            first = min(copies, key=lambda path: path.stem)
            return f"/lab/tree/{quote(first.name)}"
    return "/lab"
