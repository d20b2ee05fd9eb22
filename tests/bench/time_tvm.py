"""Times TVM on the program on standard input, and prints median milliseconds as JSON.

Usage: time_tvm.py analyze | lower | run INPUTS.npz
"""

import json
import os
import statistics
import sys
import time

os.environ["TVM_NUM_THREADS"] = "1"

import numpy
import tvm
from tvm import relax

LOWERING = """LegalizeOps AnnotateTIROpPattern FoldConstant FuseOps FuseTIR RewriteDataflowReshape
ToNonDataflow RemovePurityChecking CallTIRRewrite StaticPlanBlockMemory LowerAllocTensor
KillAfterLastUse""".split()


def median_ms(work, budget=1500):
    times = []
    end = time.perf_counter() + budget / 1000
    while time.perf_counter() < end:
        start = time.perf_counter()
        work(len(times))
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def read(source, edit):
    return tvm.script.from_source(f"{source}\n# {edit}\n")


def analyze(source):
    return {"whole": median_ms(lambda edit: read(source, edit).script())}


def lower(source):
    passes = tvm.transform.Sequential([getattr(relax.transform, name)() for name in LOWERING])
    return {"whole": median_ms(lambda edit: passes(read(source, edit)).script())}


def run(source):
    def build(edit):
        program = read(source, edit)
        if isinstance(program, relax.Function):
            program = tvm.IRModule({"main": program})
        return relax.VirtualMachine(tvm.compile(program, "llvm"), tvm.cpu())["main"]

    inputs = [tvm.runtime.tensor(array) for array in numpy.load(sys.argv[2]).values()]
    main = build(0)
    return {
        "whole": median_ms(lambda edit: build(edit)(*inputs)),
        "compiled": median_ms(lambda _: main(*inputs), 500),
    }


read('@R.function\ndef warm(x: R.Tensor((1,), "float32")):\n    return x\n', 0).script()
print(json.dumps({"analyze": analyze, "lower": lower, "run": run}[sys.argv[1]](sys.stdin.read())))
