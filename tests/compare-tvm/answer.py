"""Has TVM read and print programs: one JSON string a line in, one JSON answer a line out.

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

import tvm
import tvm.relax

SECONDS = 10
MEMORY = 8 << 30
WARM_UP = "@R.function\ndef main(x: R.Tensor):\n    return x\n"


def answer(source):
    try:
        return {"text": tvm.script.from_source(source).script()}
    except Exception as error:  # TVM rejects with many kinds of exception
        message, _, place = str(error).partition("\n -->")
        line = re.search(r":(\d+):", place)
        return {"error": message[:300], "line": line and int(line[1])}


def work(sources, done):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for index in range(done[0], len(sources)):
        signal.alarm(SECONDS)
        print(json.dumps(answer(sources[index])), flush=True)
        done[0] += 1


def main():
    # TVM's parser spends half its time here, looking for files that no program has.
    inspect.getmodule = lambda *_: None
    sources = [json.loads(line) for line in sys.stdin]
    done = memoryview(mmap.mmap(-1, 8)).cast("q")
    answer(WARM_UP)  # so that no child has anything left to import
    gc.freeze()
    while done[0] < len(sources):
        child = os.fork()
        if child == 0:
            try:
                work(sources, done)
            finally:
                os._exit(0)
        _, status = os.waitpid(child, 0)
        if done[0] < len(sources):
            cause = signal.Signals(os.WTERMSIG(status)).name if os.WIFSIGNALED(status) else "exit"
            print(json.dumps({"crash": cause}), flush=True)
            done[0] += 1


main()
