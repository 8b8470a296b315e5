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
HUB, LESSON, PATIENCE = "http://127.0.0.1:8000", "03_is_it_fair.ipynb", 900
LOG = Path(tempfile.gettempdir(), "cardlab-hub.log")  # it is kept, to explain any failure
PASSWORD = secrets.token_hex()


class Learner(requests.Session):
    """One person's browser, signed in and with their server running."""

    def __init__(self, name: str, password: str = PASSWORD) -> None:
        super().__init__()
        self.trust_env, self.home = False, f"/user/{name}/"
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
        start, cells = time.monotonic(), self.api("GET", f"contents/{LESSON}")["content"]["cells"]
        kernel = self.api("POST", "kernels", {})["id"]
        url = f"{HUB}{self.home}api/kernels/{kernel}/channels"
        cookie = self.prepare_request(requests.Request("GET", url)).headers["Cookie"]
        socket = websocket.create_connection(url.replace("http", "ws"), PATIENCE, cookie=cookie)
        for cell in (cell for cell in cells if cell["cell_type"] == "code"):
            header = {
                "msg_id": secrets.token_hex(),
                "msg_type": "execute_request",
                "version": "5.3",
            }
            content = {"code": cell["source"], "silent": False}
            message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
            socket.send(json.dumps(message | {"channel": "shell"}))
            while (reply := json.loads(socket.recv()))["msg_type"] != "execute_reply":
                pass
            assert reply["content"]["status"] == "ok", reply["content"]
        socket.close()
        return time.monotonic() - start


@contextmanager
def hub(names: list[str], folder: Path) -> Iterator[Any]:
    with ExitStack() as undo:
        for group, members in (
            ("cardlab-students", names),
            ("cardlab-teachers", ["cardlab-teacher"]),
        ):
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, choices=range(1, 61), default=30, metavar="1-60")
    names = [f"cardlab-learner{n}" for n in range(parser.parse_args().learners)]
    with tempfile.TemporaryDirectory() as name, hub(names, folder := Path(name)) as server:
        folder.chmod(0o755)
        with suppress(requests.HTTPError):
            Learner(names[0], "wrong")
            raise AssertionError("A wrong password was let in.")
        with ThreadPoolExecutor(len(names)) as pool:
            start, peak = time.monotonic(), 0
            learners = list(pool.map(Learner, names))
            print(f"{len(names)} signed in after {time.monotonic() - start:.0f} s", flush=True)
            runs = [pool.submit(learner.run_lesson) for learner in learners]
            while wait(runs, 10).not_done:
                peak = max(peak, memory_of(server))
            seconds, peak = sorted(run.result() for run in runs), max(peak, memory_of(server))
        print(f"The lesson took {seconds[0]:.0f} to {seconds[-1]:.0f} s, and {peak / 1e9:.1f} GB")

        saved = learners[0].api("GET", f"contents/{LESSON}")
        saved["content"]["cells"][0]["source"] += "\nMy own words."
        learners[0].api("PUT", f"contents/{LESSON}", saved)
        learners[0].api("DELETE", f"users/{names[0]}/server", at="/hub/")
        assert "My own words." in str(Learner(names[0]).api("GET", f"contents/{LESSON}"))
        print("A later sign-in kept the saved work")

        for lesson in (folder / "class").glob("*/*.ipynb"):
            if lesson.name != LESSON or lesson.parent.name not in names[:2]:
                lesson.unlink()  # marking everything would take long, and show no more
        command = f"{sys.executable} -m cardlab mark {folder / 'class'} && cut -d, -f1-4 marks.csv"
        subprocess.run(["su", "-", "cardlab-teacher", "-c", command], check=True)


if __name__ == "__main__":
    main()
