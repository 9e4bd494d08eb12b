"""A vector of float32 for Numba kernels. Unaided, the compiler keeps a matrix product's sums out of registers."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, njit, types
from numba.core.cgutils import get_item_pointer, get_or_insert_function, unpack_tuple
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, register_model

_intrinsic: Any = intrinsic
_FEATURES = vars(config)["CPU_FEATURES"] or get_host_cpu_features()
LANES = 16 if "+avx512f" in _FEATURES else 8
ROWS = 8  # that `multiply` takes at a time
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_Lanes = type("_Lanes", (types.Type,), {"__module__": __name__})
_lanes = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _pointer(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    view = context.make_array(kind)(context, builder, array)
    return builder.bitcast(
        get_item_pointer(context, builder, kind, view, unpack_tuple(builder, index)), _VECTOR.as_pointer()
    )


def _spread(builder: Any, scalar: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


@_intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """From `index` on, along the last axis."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_pointer(context, builder, array, *values), align=4, typ=_VECTOR)

    return _lanes(array, types.UniTuple(types.intp, len(index))), emit


@_intrinsic
def store(_: Any, array: Any, index: Any, vector: Any, least: Any) -> Any:
    """Numbers under `least` are raised to it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        floor = _spread(builder, values[3])
        raised = builder.select(builder.fcmp_ordered("<", values[2], floor), floor, values[2])
        builder.store(raised, _pointer(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.UniTuple(types.intp, len(index)), _lanes, types.float32), emit


@_intrinsic
def add_scaled(_: Any, total: Any, scale: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fused = get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32")
        return builder.call(fused, [_spread(builder, values[1]), values[2], values[0]])

    return _lanes(_lanes, types.float32, _lanes), emit


@njit(cache=True, nogil=True)
def multiply(x: np.ndarray, weights: np.ndarray, out: np.ndarray, least: float) -> None:
    """`out` [ROWS, O] = max(`x` [ROWS, I] @ `weights`[:-1] + `weights`[-1], `least`). O is a multiple of LANES."""
    inputs = len(weights) - 1
    for j in range(0, weights.shape[1], LANES):
        a = b = c = d = e = f = g = h = load(weights, (inputs, j))
        for i in range(np.uint64(inputs)):
            w = load(weights, (np.intp(i), j))
            a, b, c = add_scaled(a, x[0, i], w), add_scaled(b, x[1, i], w), add_scaled(c, x[2, i], w)
            d, e, f = add_scaled(d, x[3, i], w), add_scaled(e, x[4, i], w), add_scaled(f, x[5, i], w)
            g, h = add_scaled(g, x[6, i], w), add_scaled(h, x[7, i], w)
        for row, total in enumerate((a, b, c, d, e, f, g, h)):
            store(out, (row, j), total, least)


def padded(matrix: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """`multiply`'s weights, from `matrix` [I, O] and `bias` [O]. They start on a cache line."""
    shape = len(matrix) + 1, -(-matrix.shape[1] // LANES) * LANES
    room = np.zeros(shape[0] * shape[1] + 16, np.float32)
    weights = room[-room.ctypes.data % 64 // 4 :][: shape[0] * shape[1]].reshape(shape)
    weights[:-1, : matrix.shape[1]], weights[-1, : matrix.shape[1]] = matrix, bias
    return weights
