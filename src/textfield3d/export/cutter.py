"""Cutting a closed mesh into nearly convex pieces with CoACD (Wei et al., 2022), in a process of its own.

CoACD aborts its process when a cut fails, logs to standard output, and brings a second OpenMP beside PyTorch's.
This module is that process too, and so imports nothing else of the package.
"""

import io
import subprocess
import sys

import numpy as np

_SEARCH = {"resolution": 500, "mcts_nodes": 6, "mcts_iterations": 18, "mcts_max_depth": 1}


def cut(vertices: np.ndarray, faces: np.ndarray, concavity: float) -> list[np.ndarray]:
    """The corners [N, 3] of each piece's hull, or no pieces if CoACD fails."""
    given = io.BytesIO()
    np.savez(given, vertices=vertices, faces=faces, concavity=concavity)
    done = subprocess.run([sys.executable, "-P", __file__], input=given.getvalue(), capture_output=True)
    # Its threads finish in any order.
    return [] if done.returncode else sorted(np.load(io.BytesIO(done.stdout)).values(), key=np.ndarray.tolist)


if __name__ == "__main__":
    import coacd

    coacd.set_log_level("off")
    task, result = np.load(io.BytesIO(sys.stdin.buffer.read())), io.BytesIO()
    solid = coacd.Mesh(task["vertices"], task["faces"])
    pieces = coacd.run_coacd(solid, float(task["concavity"]), preprocess_mode="off", merge=False, **_SEARCH)
    np.savez(result, *(corners for corners, _ in pieces))
    sys.stdout.buffer.write(result.getvalue())
