"""Start hub/jupyterhub_config.py on loopback, and have a class run lesson 03 at the same moment.

Run it as root on a Linux machine that can be thrown away, with the Python that has JupyterHub and
cardlab. It makes Unix accounts for the learners and a teacher, and removes them at the end.
The hub's log is left in the temporary folder, as cardlab-hub.log.
"""

import argparse
import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import requests
import websocket

CONFIG = Path(__file__).resolve().parent.parent / "hub" / "jupyterhub_config.py"
HUB = "http://127.0.0.1:8000"
LESSON = "03_is_it_fair.ipynb"
PATIENCE = 900  # seconds
LOG = Path(tempfile.gettempdir(), "cardlab-hub.log")  # it is kept, to explain any failure
PASSWORD = secrets.token_hex()


class Learner(requests.Session):
    """One person's browser, signed in and with their server running."""

    def __init__(self, name: str, password: str = PASSWORD) -> None:
        super().__init__()
        self.trust_env = False  # the hub is on this machine, so no proxy may be used
        self.home = f"/user/{name}/"
        self.get(f"{HUB}/hub/login")
        form = {"username": name, "password": password, "_xsrf": self.cookies["_xsrf"]}
        self.post(f"{HUB}/hub/login", form).raise_for_status()
        for _ in range(PATIENCE):
            if self.get(f"{HUB}/hub/spawn").url.startswith(HUB + self.home):
                return
            time.sleep(1)
        raise TimeoutError(name)

    def api(self, method: str, path: str, body: Any = None, at: str = "") -> Any:
        token = {"X-XSRFToken": str(self.cookies.get("_xsrf", path=at or self.home))}
        url = f"{HUB}{at or self.home}api/{path}"
        answer = self.request(method, url, json=body, headers=token, timeout=PATIENCE)
        answer.raise_for_status()
        return answer.json() if answer.content else None

    def run_lesson(self) -> float:
        """The seconds from starting a kernel to the end of the last cell."""
        start = time.monotonic()
        cells = self.api("GET", f"contents/{LESSON}")["content"]["cells"]
        kernel = self.api("POST", "kernels", {})["id"]
        url = f"{HUB}{self.home}api/kernels/{kernel}/channels"
        cookie = self.prepare_request(requests.Request("GET", url)).headers["Cookie"]
        socket = websocket.create_connection(url.replace("http", "ws"), PATIENCE, cookie=cookie)
        for cell in cells:
            if cell["cell_type"] == "code":
                execute(socket, cell["source"])
        socket.close()
        return time.monotonic() - start


def execute(socket: Any, code: str) -> None:
    """Run code in the kernel at the other end of a websocket, and wait until it has finished."""
    request = {
        "channel": "shell",
        "header": {"msg_id": secrets.token_hex(), "msg_type": "execute_request", "version": "5.3"},
        "parent_header": {},
        "metadata": {},
        "content": {"code": code, "silent": False},
    }
    socket.send(json.dumps(request))
    reply = json.loads(socket.recv())
    while reply["msg_type"] != "execute_reply":
        reply = json.loads(socket.recv())
    assert reply["content"]["status"] == "ok", reply["content"]


@contextmanager
def hub(names: list[str], folder: Path) -> Iterator[Any]:
    with ExitStack() as undo:
        groups = {"cardlab-students": names, "cardlab-teachers": ["cardlab-teacher"]}
        for group, members in groups.items():
            subprocess.run(["groupadd", group], check=True)
            undo.callback(subprocess.run, ["groupdel", group])
            for name in members:
                subprocess.run(["useradd", "-m", "-G", group, name], check=True)
                undo.callback(subprocess.run, ["userdel", "-rf", name], capture_output=True)
                subprocess.run(["chpasswd"], input=f"{name}:{PASSWORD}", text=True, check=True)
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        env = os.environ | {"PATH": path, "CARDLAB_FOLDERS": str(folder / "class")}
        log = undo.enter_context(LOG.open("w"))
        command = [sys.executable, "-m", "jupyterhub", "-f", CONFIG]
        server = psutil.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        undo.callback(server.wait, 120)
        undo.callback(server.terminate)
        for _ in range(120):
            with suppress(requests.ConnectionError):
                if requests.get(f"{HUB}/hub/health", proxies={"http": ""}, timeout=5).ok:
                    break
            time.sleep(1)
        yield server


def memory_of(server: Any) -> int:
    """The bytes that the hub and all below it hold, with shared pages counted once."""
    total = 0
    for process in server, *server.children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total


def measure(names: list[str], server: Any) -> list[Learner]:
    """Sign everyone in at once, and then have them all run the lesson."""
    with ThreadPoolExecutor(len(names)) as pool:
        start = time.monotonic()
        learners = list(pool.map(Learner, names))
        print(f"{len(names)} signed in after {time.monotonic() - start:.0f} s", flush=True)
        runs = [pool.submit(learner.run_lesson) for learner in learners]
        memory = []
        while wait(runs, timeout=10).not_done:
            memory.append(memory_of(server))
    memory.append(memory_of(server))
    seconds = [run.result() for run in runs]
    gigabytes = max(memory) / 1e9
    print(f"The lesson took {min(seconds):.0f} to {max(seconds):.0f} s, and {gigabytes:.1f} GB")
    return learners


def check_that_work_is_kept(learner: Learner, name: str) -> None:
    saved = learner.api("GET", f"contents/{LESSON}")
    saved["content"]["cells"][0]["source"] += "\nMy own words."
    learner.api("PUT", f"contents/{LESSON}", saved)
    learner.api("DELETE", f"users/{name}/server", at="/hub/")
    assert "My own words." in str(Learner(name).api("GET", f"contents/{LESSON}"))
    print("A later sign-in kept the saved work")


def mark_as_the_teacher(folders: Path, names: list[str]) -> None:
    for lesson in folders.glob("*/*.ipynb"):
        if lesson.name != LESSON or lesson.parent.name not in names:
            lesson.unlink()  # marking everything would take long, and show no more
    command = f"{sys.executable} -m cardlab mark {folders} && cut -d, -f1-4 marks.csv"
    subprocess.run(["su", "-", "cardlab-teacher", "-c", command], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, choices=range(1, 61), default=30, metavar="1-60")
    count = parser.parse_args().learners
    names = [f"cardlab-learner{n}" for n in range(count)]
    names[0] = "cardlab-Learner0"  # an account may have a capital letter
    with tempfile.TemporaryDirectory() as scratch, hub(names, Path(scratch)) as server:
        Path(scratch).chmod(0o755)
        with suppress(requests.HTTPError):
            Learner(names[0], "wrong")
            raise AssertionError("A wrong password was let in.")
        learners = measure(names, server)
        check_that_work_is_kept(learners[0], names[0])
        mark_as_the_teacher(Path(scratch, "class"), names[:2])


if __name__ == "__main__":
    main()
