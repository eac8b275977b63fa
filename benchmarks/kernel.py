"""How near the counting kernel comes to the processor's limit, and its speed on older ones.

The limit is a loop of the kernel's three instructions (AND, popcount, add) on registers alone.
Each instruction set is measured in a process of its own, which compiles the kernels for it.
"""

import hashlib
import json
import sys
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import llvmlite.binding
import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

import sdviz
from benchmarks import markdown
from benchmarks.tables import Source
from benchmarks.timing import run_command
from sdviz.search.counting import LANES, Layout, count_pairs
from sdviz.search.index import new_tiles

TITLE = "The counting kernel"
TABLE = "100,000"
_WORDS, _BITSETS, _ROUNDS = 1_600, 512, 1_000_000


def report(source: Source) -> str:
    """Rates are in billions of 64-row words a second, on one thread."""
    sets = {"This processor's": {}}
    if llvmlite.binding.get_host_cpu_features().get("avx512f"):
        cache = str(source.path.parent / "avx2-kernels")
        sets["AVX2"] = {
            "NUMBA_CPU_NAME": "haswell",
            "NUMBA_CPU_FEATURES": "",
            "NUMBA_CACHE_DIR": cache,
        }
    command = (sys.executable, "-m", "benchmarks.kernel", source.path, source.target)
    runs = [json.loads(run_command(*command, source.positive, env=e)[1]) for e in sets.values()]
    rows = [
        [
            name,
            *(f"{run[rate] / 1e9:.1f}" for rate in ("limit", "kernel")),
            f"{run['kernel'] / run['limit']:.0%}",
            markdown.duration(run["search"]),
            "yes" if run["results"] == runs[0]["results"] else "NO",
        ]
        for name, run in zip(sets, runs, strict=True)
    ]
    heads = ["Instructions", "Limit, 10⁹ words/s", "Kernel", "Share"]
    return markdown.table(TITLE, [*heads, f"Search of {source.name} rows", "Same results"], rows)


@intrinsic
def _count_in_registers(typing: Any, rounds: Any, words: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(64), LANES)
        ctpop = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector]), f"llvm.ctpop.v{LANES}i64"
        )
        data = context.make_array(words)(context, builder, args[1]).data
        places = builder.bitcast(data, vector.as_pointer())
        slots = [cgutils.gep(builder, places, i) for i in range(LANES)]
        masks = [builder.load(slot, align=8) for slot in slots]
        changing, *sums = (cgutils.alloca_once_value(builder, m) for m in (masks[0], *masks))
        with cgutils.for_range(builder, args[0]):
            # It changes in every round, or the compiler would count once and multiply.
            bits = builder.add(builder.load(changing), masks[1])
            builder.store(bits, changing)
            for mask, total in zip(masks, sums, strict=True):
                count = builder.call(ctpop, [builder.and_(bits, mask)])
                builder.store(builder.add(builder.load(total), count), total)
        for slot, total in zip(slots, sums, strict=True):
            builder.store(builder.load(total), slot, align=8)

    return numba.void(numba.int64, words), generate


@numba.njit
def _limit(words: np.ndarray) -> None:
    _count_in_registers(_ROUNDS, words)


def _fastest(call: Callable[[], object], runs: int) -> float:
    return min(timeit.repeat(call, number=1, repeat=runs))


def _measured(path: str, target: str, positive: str) -> dict[str, object]:
    tiles = new_tiles(_BITSETS, _WORDS)
    tiles[:] = np.random.default_rng(0).integers(2**64, size=tiles.shape, dtype=np.uint64)
    everyone = np.full(_WORDS, ~np.uint64(0))
    layout = Layout(everyone, np.zeros_like(everyone), _WORDS // 3, 0)
    counts = np.empty((2, _BITSETS, _BITSETS), np.int32)
    pairs = partial(count_pairs, layout, tiles, 0, len(tiles), tiles, counts)
    search = partial(sdviz.mine, sdviz.read_table(path), target, positive)
    return {
        "limit": _ROUNDS * LANES**2 / _fastest(partial(_limit, tiles[0, :LANES].copy()), 50),
        "kernel": _WORDS * _BITSETS**2 / _fastest(pairs, 20),
        "search": _fastest(search, 3),
        "results": [hashlib.sha256(counts).hexdigest(), search().to_dict()],
    }


if __name__ == "__main__":
    print(json.dumps(_measured(*sys.argv[1:])))
