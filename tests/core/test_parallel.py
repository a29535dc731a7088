"""Tests of the process pool. Each runs a script in a new process, since a process with threads must not fork."""

import subprocess
import sys

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")]

# The script has no main guard. `wait_for_workers` returns once each of three workers has received an item.
PREAMBLE = """
import multiprocessing, os, signal, threading, time
from quizgen.core.parallel import create_process_pool, get_start_method, map_in_processes

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits SIG_IGN.
parent_id, barrier = os.getpid(), multiprocessing.get_context("fork").Barrier(3)

def wait_for_workers():
    barrier.wait(30)
"""


@pytest.fixture
def run_script(tmp_path):
    """Workers share the script's pipes, so the returned function returns only when all of them have exited."""

    def run(code):
        (script := tmp_path / "script.py").write_text(PREAMBLE + code, encoding="utf-8")
        process = subprocess.run(
            [sys.executable, script], capture_output=True, encoding="utf-8", timeout=60, start_new_session=True
        )
        return process.stdout, process.stderr

    return run


def test_map_returns_results_in_order_from_every_worker(run_script):
    assert run_script("""
def work(index):
    if index < 3:
        wait_for_workers()
    return index, os.getpid()
indexes, process_ids = zip(*map_in_processes(work, range(100), 3))
print(indexes == tuple(range(100)), len(set(process_ids) - {parent_id}))
""") == ("True 3\n", "")


def test_map_raises_error_of_earliest_item_without_waiting_for_later_items(run_script):
    _, stderr = run_script("""
def work(index):
    wait_for_workers()
    time.sleep([0.2, 0, 600][index])
    raise ValueError(index)
map_in_processes(work, range(3), 3)
""")
    assert stderr.endswith("ValueError: 0\n")
    assert "Exception in thread" not in stderr


def test_map_reports_killed_worker(run_script):
    _, stderr = run_script("map_in_processes(signal.raise_signal, [signal.SIGKILL] * 3, 3)")
    assert stderr.endswith("QuizgenError: A worker process was killed, perhaps for lack of memory.\n")


@pytest.mark.parametrize("send_signal", ["os.killpg(0, signal.SIGINT)", "os.kill(parent_id, signal.SIGINT)"])
def test_sigint_terminates_workers_without_output(run_script, send_signal):
    assert run_script(f"""
def work(index):
    wait_for_workers()
    if index == 0:
        time.sleep(0.2)
        {send_signal}
    time.sleep(600)
try:
    map_in_processes(work, range(20), 3)
except KeyboardInterrupt:
    print("stopped")
""") == ("stopped\n", "")


def test_workers_ignore_sigint_if_parent_does(run_script):
    assert run_script("""
signal.signal(signal.SIGINT, signal.SIG_IGN)
print(map_in_processes(signal.raise_signal, [signal.SIGINT] * 2, 2))
""") == ("[None, None]\n", "")


def test_workers_exit_when_parent_is_killed(run_script):
    assert run_script("""
def work(index):
    wait_for_workers()
    if index == 0:
        os.kill(parent_id, signal.SIGKILL)
    time.sleep(600)
map_in_processes(work, range(3), 3)
""") == ("", "")


def test_unguarded_script_with_threads_runs_once_without_workers(run_script):
    assert run_script("""
threading.Thread(target=time.sleep, args=[600], daemon=True).start()
print(get_start_method(), map_in_processes(abs, [-1, -2], 2))
""") == ("None [1, 2]\n", "")
