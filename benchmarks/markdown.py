"""Figures as the docs show them."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import llvmlite.binding
import numba


def table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return f"\n### {title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1e3:.{int(seconds < 0.01)}f} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def hardware() -> str:
    described = Path("/proc/cpuinfo")
    named = described.exists() and re.search(r"model name\s*: (.*)", described.read_text())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return (
        f"{os.cpu_count()} cores of {named[1] if named else platform.machine()} "
        f"({llvmlite.binding.get_host_cpu_name()}), {memory / 2**30:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}, numba {numba.__version__}."
    )
