"""JupyterHub for one class. docs/setup.md says how to start it.

Students sign in with their Unix accounts. Each gets a folder that only they can change, and that
only they and the group of teachers can read.
"""

import os
import shutil
from pathlib import Path
from typing import Any

from cardlab.classroom.server import JUPYTER_SETTINGS

FOLDERS = Path(os.environ.get("CARDLAB_FOLDERS", "/srv/cardlab"))
HANDOUT = "cardlab handout ."  # it adds what is missing, and overwrites nothing
STUDENTS = "cardlab-students"
TEACHERS = "cardlab-teachers"


def prepare(spawner: Any) -> None:
    folder = FOLDERS / spawner.user.name
    folder.mkdir(parents=True, exist_ok=True)
    shutil.chown(folder, spawner.user.name, TEACHERS)
    folder.chmod(0o2750)
    spawner.notebook_dir = str(folder)
    # A port chosen at random may be taken again before a slow server has started to listen on it.
    spawner.port = 20_000 + spawner.user.id


c: Any = get_config()  # type: ignore[name-defined]  # noqa: F821 (JupyterHub provides it)
c.JupyterHub.bind_url = "http://127.0.0.1:8000"  # put a proxy with HTTPS in front of this
c.PAMAuthenticator.allowed_groups = {STUDENTS, TEACHERS}
# Otherwise the hub turns a name into small letters, and finds no account for Ada or McCoy.
c.PAMAuthenticator.pam_normalize_username = True
c.Spawner.pre_spawn_hook = prepare
# The lessons are written by the student's own account, and never by root. If that is refused,
# the student can still sign in.
c.Spawner.cmd = ["sh", "-c", f'cd "$JUPYTERHUB_ROOT_DIR" && {HANDOUT}; exec "$@"', "sh"]
c.Spawner.args = [
    "jupyterhub-singleuser",
    "--ServerApp.contents_manager_class=cardlab.classroom.lessons.StillContents",
    # Kernels that start together would pick the same ports. Files are private to their owner, too.
    "--KernelManager.transport=ipc",
]
c.Spawner.default_url = "/lab/tree/00_start_here.ipynb"
c.Spawner.environment = {"OMP_NUM_THREADS": "1", "JUPYTER_CONFIG_PATH": str(JUPYTER_SETTINGS)}
# A whole class signs in at the same moment.
c.Spawner.start_timeout = 600
c.Spawner.http_timeout = 600
