"""Cutting a closed mesh into nearly convex pieces with CoACD (Wei et al., 2022), in a process of its own.

CoACD aborts its process when a cut fails, logs to standard output, and brings a second OpenMP beside PyTorch's.
This file is also that process, and so imports nothing else of the package.
"""

import io
import subprocess
import sys

import numpy as np

# It tries three planes an axis and looks no cut ahead. Given more planes, it peels a bowl into hundreds of slices.
_SEARCH = {"resolution": 500, "mcts_nodes": 3, "mcts_iterations": 9, "mcts_max_depth": 1}
_PATIENCE_SECONDS = 300


def cut(vertices: np.ndarray, faces: np.ndarray, concavity: float) -> list[np.ndarray]:
    """The corners [N, 3] of each piece's hull. Raises `SubprocessError` if CoACD fails."""
    task = io.BytesIO()
    np.savez(task, vertices=vertices, faces=faces, concavity=concavity)
    command = [sys.executable, "-P", __file__]
    done = subprocess.run(command, input=task.getvalue(), capture_output=True, check=True, timeout=_PATIENCE_SECONDS)
    return sorted(np.load(io.BytesIO(done.stdout)).values(), key=np.ndarray.tolist)  # Threads finish in any order.


def _work() -> None:
    import coacd

    coacd.set_log_level("off")
    task, result = np.load(io.BytesIO(sys.stdin.buffer.read())), io.BytesIO()
    solid = coacd.Mesh(task["vertices"], task["faces"])
    pieces = coacd.run_coacd(solid, float(task["concavity"]), preprocess_mode="off", merge=False, **_SEARCH)
    np.savez(result, *(corners for corners, _ in pieces))
    sys.stdout.buffer.write(result.getvalue())


if __name__ == "__main__":
    _work()
