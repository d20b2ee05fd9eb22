"""Prints the median milliseconds that TVM takes to read and print the program on standard input."""

import statistics
import sys
import time

import tvm

source = sys.stdin.read()
tvm.script.from_source('@R.function\ndef warm(x: R.Tensor((1,), "float32")):\n    return x\n').script()
times = []
while sum(times) < 2000:
    start = time.perf_counter()
    tvm.script.from_source(f"{source}\n# {len(times)}\n").script()
    times.append(1000 * (time.perf_counter() - start))
print(statistics.median(times))
