import signal
import subprocess
import sys

from tests.rigs.downloads import synthetic

# Devices that never answer, and a clean-up that lasts.
STUCK_VERIFY = """
import atexit, os, signal, time
from sdkgen.cli import main
from sdkgen.harness import trial

def stall(word):
    os.write(1, word + b"\\n")
    time.sleep(60)

signal.signal(signal.SIGINT, signal.default_int_handler)
trial.open_site = lambda device: stall(b"running")
atexit.register(stall, b"cleaning")
main()
"""


def test_a_second_ctrl_c_ends_the_clean_up_after_fake_devices_without_a_traceback():
    arguments = ["verify", synthetic("4M"), "--device", "one", "--device", "two"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", STUCK_VERIFY, *arguments], **pipes) as process:
        assert [process.stdout.readline() for _ in range(2)] == [b"running\n"] * 2
        process.send_signal(signal.SIGINT)
        assert process.stdout.readline() == b"cleaning\n"

        process.send_signal(signal.SIGINT)

        assert process.stderr.read().strip() == b"Aborted!"
    assert process.returncode == -signal.SIGINT
