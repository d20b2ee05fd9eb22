"""Puts questions to TVM: one JSON question a line in, one JSON answer a line out.

A question has a `source`, which is printed; with `passes` it is transformed first, and with `inputs`
it is compiled and run instead.

The work is done in a forked child, so a program that crashes or hangs TVM costs one fork.
"""
import gc
import inspect
import json
import mmap
import os
import re
import resource
import signal
import sys

import numpy
import tvm
from tvm import relax

SECONDS = 10
MEMORY = 8 << 30
# The level changes how long LLVM takes, and no value.
TARGET = tvm.target.Target({"kind": "llvm", "opt-level": 0})
WARM_UP = {
    "source": '@R.function\ndef main(x: R.Tensor((), "int8")):\n    return R.abs(x)\n',
    "inputs": [{"dtype": "int8", "shape": [], "data": [1]}],
}


def described(value):
    if not hasattr(value, "numpy"):
        return [described(field) for field in value]
    array = value.numpy()
    # As strings, since JSON has no NaN.
    data = [json.dumps(element) for element in array.astype("float64").ravel().tolist()]
    return {"dtype": str(value.dtype), "shape": array.shape, "data": data}


def run(function_or_module, inputs):
    is_module = isinstance(function_or_module, tvm.IRModule)
    module = function_or_module if is_module else tvm.IRModule({"main": function_or_module})
    module = relax.transform.LambdaLift()(module)
    built = tvm.compile(module, TARGET, relax_pipeline=relax.get_default_pipeline(TARGET))
    arrays = [numpy.array(each["data"], each["dtype"]).reshape(each["shape"]) for each in inputs]
    return relax.VirtualMachine(built, tvm.cpu())["main"](*map(tvm.runtime.tensor, arrays))


def transformed(module, passes):
    for text in passes:
        call = text if "(" in text else f"{text}()"
        module = eval(call, vars(relax.transform))(module)
    return module.script(show_meta=True)


def answer(question):
    try:
        program = tvm.script.from_source(question["source"])
        if "inputs" in question:
            return {"value": described(run(program, question["inputs"]))}
        if "passes" in question:
            return {"text": transformed(program, question["passes"])}
        return {"text": program.script()}
    except Exception as error:  # TVM rejects with many kinds of exception
        message, _, place = str(error).partition("\n -->")
        line = re.search(r":(\d+):", place)
        return {"error": message[:300], "line": line and int(line[1])}


def work(questions, done):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for index in range(done[0], len(questions)):
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        print(json.dumps(answer(questions[index])), flush=True)
        done[0] += 1


def main():
    # TVM's parser spends half its time here, looking for files that no program has.
    inspect.getmodule = lambda *_: None
    questions = [json.loads(line) for line in sys.stdin]
    done = memoryview(mmap.mmap(-1, 8)).cast("q")
    answer(WARM_UP)  # so that no child has anything left to import
    gc.freeze()
    while done[0] < len(questions):
        child = os.fork()
        if child == 0:
            try:
                work(questions, done)
            finally:
                os._exit(0)
        _, status = os.waitpid(child, 0)
        if done[0] < len(questions):
            cause = signal.Signals(os.WTERMSIG(status)).name if os.WIFSIGNALED(status) else "exit"
            print(json.dumps({"crash": cause}), flush=True)
            done[0] += 1


main()
