"""A Jupyter kernel that ends, with whatever it started, when the batch that launched it does.

ipykernel's own watch can miss a parent that is killed during start-up, and spares child processes.
This file is run as a script, so that the watch starts before any slow import.
"""

import os
import signal
import threading
import time


def follow(parent: int) -> None:
    """Kill this process group, which the kernel leads, once `parent` is gone."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    if os.name == "posix":
        batch = int(os.environ.pop("JPY_PARENT_PID"))
        threading.Thread(target=follow, args=(batch,), daemon=True).start()

    from ipykernel.kernelapp import launch_new_instance

    launch_new_instance()
