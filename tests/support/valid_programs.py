"""Programs that must work in every setting. Each is run as a file, and ends by printing `done`."""

import textwrap

_POOL = """
import multiprocessing

def square(x):
    return x * x

if __name__ == "__main__":
    with multiprocessing.get_context({!r}).Pool() as pool:
        assert pool.map(square, range(4)) == [0, 1, 4, 9]
"""

_BODIES = {
    "threads": """
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(32) as pool:
            assert sum(pool.map(abs, range(100))) == 4950
    """,
    "many-threads-in-turn": """
        import threading
        for _ in range(300):
            thread = threading.Thread(target=int)
            thread.start()
            thread.join()
    """,
    **{f"pool-{method}": _POOL.format(method) for method in ("fork", "spawn", "forkserver")},
    "process-pool-executor": """
        from concurrent.futures import ProcessPoolExecutor
        import time
        with ProcessPoolExecutor() as pool:
            assert list(pool.map(time.sleep, [0.1, 0.1])) == [None, None]
    """,
    "shared-values": """
        from multiprocessing import Process, Queue, Value, shared_memory
        import time
        def count(total, queue, name):
            for _ in range(500):
                with total.get_lock():
                    total.value += 1
            memory = shared_memory.SharedMemory(name)
            memory.buf[0] = 7
            queue.put(time.sleep(0.1))
        total, queue, memory = Value("i"), Queue(), shared_memory.SharedMemory(create=True, size=8)
        workers = [Process(target=count, args=(total, queue, memory.name)) for _ in range(3)]
        [worker.start() for worker in workers], [queue.get() for _ in workers]
        assert (total.value, memory.buf[0]) == (1500, 7)
        memory.unlink()
    """,
    "manager": """
        from multiprocessing import Manager, Process
        with Manager() as manager:
            results = manager.list()
            workers = [Process(target=results.append, args=[n]) for n in range(3)]
            [worker.start() for worker in workers], [worker.join() for worker in workers]
            assert sorted(results) == [0, 1, 2]
    """,
    "forks-share-one-big-array": """
        import multiprocessing, time, numpy
        data = numpy.ones(8_000_000)
        with multiprocessing.Pool(6) as pool:
            pool.map(time.sleep, [0.15] * 6)
    """,
    "subprocess-python": """
        import subprocess, sys
        for python in (sys.executable, "python3"):
            assert subprocess.check_output([python, "-c", "import msgpack; print(1)"]) == b"1\\n"
    """,
    "subprocess-terminated": """
        import subprocess
        child = subprocess.Popen(["sleep", "10"], start_new_session=True)
        child.terminate()
        assert child.wait() == -15
    """,
    "shell-pipelines": """
        import subprocess
        for _ in range(40):
            assert subprocess.check_output("echo a | cat | cat 2>/dev/null", shell=True) == b"a\\n"
    """,
    "files": """
        import os, pathlib, shutil, tempfile
        with tempfile.TemporaryDirectory() as directory, tempfile.TemporaryFile() as nameless:
            nameless.write(b"x")
            shutil.copy(__file__, directory), shutil.copy2(__file__, "copy.py")
            shutil.copytree(directory, "tree")
            shutil.move("copy.py", directory)
            assert len(os.listdir(directory)) == 2
        (pathlib.Path.home() / ".settings").write_text("é")
        shutil.rmtree("tree")
    """,
    "memory-map": """
        import mmap, os, time, numpy
        array, anonymous = numpy.memmap("array", mode="w+", shape=1000), mmap.mmap(-1, 1000)
        os.unlink("array")
        time.sleep(0.1)
    """,
    "asyncio": "import asyncio; asyncio.run(asyncio.sleep(0))",
    "plot": """
        import matplotlib.pyplot as plt, numpy, scipy.linalg
        plt.plot(scipy.linalg.eigvalsh(numpy.eye(3)), label=r"$\\lambda$")
        plt.legend(), plt.savefig("plot.png")
    """,
    "thread-pool-control": """
        import importlib.util
        if importlib.util.find_spec("threadpoolctl"):  # scikit-learn's estimators call it.
            import threadpoolctl
            assert all(pool["num_threads"] == 1 for pool in threadpoolctl.threadpool_info())
    """,
}

PROGRAMS = {name: textwrap.dedent(body) + "\nprint('done')\n" for name, body in _BODIES.items()}
