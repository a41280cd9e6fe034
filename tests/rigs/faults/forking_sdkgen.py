"""Runs the command line once for each line of JSON that it reads, each time in a new process.

The processes are forks, so that hundreds of them pay for Python's start only once.
"""

import importlib
import json
import os
import sys
import tempfile
import traceback

from sdkgen.cli import main


def run_and_exit(arguments, env, log):
    os.environ.update(env)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(log.fileno(), stream.fileno())
    try:
        main(arguments)
    except SystemExit as ending:
        os._exit(ending.code or 0)
    finally:
        traceback.print_exc()
        os._exit(1)


if __name__ == "__main__":
    for command in ("generate", "pack"):
        importlib.import_module(f"sdkgen.cli.{command}")
    for line in sys.stdin:
        with tempfile.TemporaryFile("w+") as log:
            if not (child := os.fork()):
                run_and_exit(*json.loads(line), log)
            exit_code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            log.seek(0)
            print(json.dumps([exit_code, log.read()]), flush=True)
