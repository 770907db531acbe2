"""Runs the Gradescope zip in a clean root file system, without a Docker engine. It needs root.

    debootstrap --variant=minbase --include=python3,ca-certificates bookworm BASE
    python -m benchmarks.gradescope_rootfs BASE [CLASS] [--scores-only]

BASE stays as it is. `setup.sh` runs on a layer above it, and each submission on a fresh layer above that,
with Docker's default capabilities, no Landlock, 768 MB and half a core. The limits need cgroups version 1.
Environment variables that start with PIP_ or SSL_ are passed into the root file system.
"""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

from tests.support import sandbox_settings
from tests.support.grading import ROOT, SOLUTION, copy_assignment, read_reports, run_grade, write_files

LIMITS = {"memory": ("memory.limit_in_bytes", 768 << 20), "cpu": ("cpu.cfs_quota_us", 50_000)}
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
REPETITIONS = 9
LIBRARY_IMPORTS = "import pandas, scipy.stats, seaborn, sklearn.linear_model, sklearn.metrics\n"
MEMORY_EXHAUSTING_PROGRAMS = {
    "grows a list": "kept = [b'x' * 2**20 for _ in range(2000)]",
    "fills one array": "import numpy\nkept = numpy.ones(120_000_000)",
    "with every library loaded": LIBRARY_IMPORTS + "kept = [b'x' * 2**20 for _ in range(2000)]",
    "in four processes": "import os, time\nos.fork(), os.fork()\nkept = b'x' * 300 * 2**20\ntime.sleep(20)",
}
START = """
mount -t overlay overlay -o "lowerdir=$LOWER,upperdir=$LAYER/upper,workdir=$LAYER/work" "$LAYER/root"
cd "$LAYER/root"
mount -t proc proc proc
mount --rbind /dev dev
for group in $GROUPS_TO_JOIN; do echo $$ > "$group/cgroup.procs"; done
if [ -n "$MEMORY" ]; then mkdir -p sys/fs/cgroup/memory; mount --bind -o ro "$MEMORY" sys/fs/cgroup/memory; fi
exec "$@"
"""


def run_container(lower, layer, setting, command, groups):
    """Runs a shell command on `layer`, in /autograder, and returns its output."""
    for name in ("upper", "work", "root"):
        (layer / name).mkdir(parents=True, exist_ok=True)
    forwarded_variables = [
        f"{name}={value}" for name, value in os.environ.items() if name.startswith(("PIP_", "SSL_"))
    ]
    chroot_command = [
        "chroot",
        ".",
        "env",
        "-i",
        f"PATH={PATH}",
        *forwarded_variables,
        "bash",
        "-ec",
        f"cd /autograder; {command}",
    ]
    names = {"LOWER": ":".join(map(str, lower)), "LAYER": str(layer), "MEMORY": str(groups.get("memory", ""))}
    names["GROUPS_TO_JOIN"] = " ".join(map(str, groups.values()))
    start = ["unshare", "--mount", "--pid", "--kill-child", "sh", "-ec", START, "sh"]
    arguments = [*start, *sandbox_settings.build_command(setting, chroot_command, "/")]
    return subprocess.run(
        arguments, env=os.environ | names, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


@contextlib.contextmanager
def create_cgroups(controllers):
    """New cgroups below this process's own."""
    current_cgroups = dict(line.split(":")[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    with contextlib.ExitStack() as stack:
        groups = {
            name: Path(f"/sys/fs/cgroup/{name}{current_cgroups[name]}/numgrade-{os.getpid()}")
            for name in controllers
        }
        for name, group in groups.items():
            group.mkdir()
            stack.callback(group.rmdir)
            (group / LIMITS[name][0]).write_text(str(LIMITS[name][1]))
        yield groups


class Image:
    def __init__(self, base, upload, scratch):
        self._scratch, self._layers = scratch, [scratch / "image/upper", base]
        autograder = scratch / "image/upper/autograder"
        zipfile.ZipFile(upload).extractall(autograder / "source")
        shutil.copy(autograder / "source/run_autograder", autograder)
        (autograder / "run_autograder").chmod(0o755)
        setup = f"python3 -V; source/setup.sh >&2; /opt/numgrade/bin/python -V; python3 -c '{_HAS_NUMPY}'"
        setup += "; stat -c '%a %n' source results"
        (autograder / "source/setup.sh").chmod(0o755)
        print(run_container([base], scratch / "image", sandbox_settings.DOCKER_WITH_LANDLOCK, setup, {}))

    def run(self, submission, command="./run_autograder", limits=LIMITS):
        """The results, the seconds that the command took, and what the memory limit saw."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as name, create_cgroups(limits) as groups:
            autograder = Path(name, "upper/autograder")
            copy = shutil.copytree if submission.is_dir() else _copy_into
            copy(submission, autograder / "submission")
            timed = f"TIMEFORMAT=%R; {{ time sh -c '{command}' >results/stdout 2>&1; }} 2>&1"
            seconds = float(run_container(self._layers, Path(name), "docker", timed, groups).split()[-1])
            results = autograder / "results/results.json"
            peak = int((groups["memory"] / "memory.max_usage_in_bytes").read_text()) >> 20
            kills = int((groups["memory"] / "memory.oom_control").read_text().split()[-1])
            return results.exists() and json.loads(results.read_text()), seconds, peak, kills


_HAS_NUMPY = 'import importlib.util as u; print("NumPy in the system Python:", bool(u.find_spec("numpy")))'


def _copy_into(file, directory):
    directory.mkdir(parents=True)
    shutil.copy(file, directory)


def compare_scores(image, submissions, reports):
    differences = 0
    for entry in sorted(path for path in submissions.iterdir() if path.stem in reports):
        results, seconds, peak, kills = image.run(entry)
        container_scores = {
            test["extra_data"]["id"]: (test["extra_data"]["status"], test["score"])
            for test in results["tests"]
        }
        items = [item for item in reports[entry.stem]["items"] if not item["manual"]]
        unequal = [
            item["id"]
            for item in items
            if container_scores[item["id"]] != (item["status"], item["score"] or 0)
        ]
        differences += bool(unequal)
        print(f"{entry.name}: {results['score']:g} points, {seconds} s, {peak} MB, {kills} kills", *unequal)
    print(f"Submissions that score differently under `grade`: {differences} of {len(reports)}")


def measure_memory_exhaustion(image, scratch):
    for name, program in MEMORY_EXHAUSTING_PROGRAMS.items():
        results, _, peak, kills = image.run(write_files(scratch / "hog", {"q3/regression.py": program}))
        (runs,) = (test for test in results["tests"] if test["extra_data"]["id"] == "q3.runs")
        print(f"A program that {name}: {peak} MB, {kills} kills. {runs['output'].splitlines()[0]}")


def measure_cold_start(image, scratch):
    solution = write_files(scratch / "solution", {"q3/regression.py": SOLUTION})
    font_cache = "MPLCONFIGDIR=/var/cache/numgrade/matplotlib"
    direct_command = f"cd submission/q3; {font_cache} /opt/numgrade/bin/python regression.py"
    for label, limits in (("Half a core", LIMITS), ("All cores", ["memory"])):
        pairs = [
            (image.run(solution, limits=limits)[1], image.run(solution, direct_command, limits=limits)[1])
            for _ in range(REPETITIONS)
        ]
        graded, direct = map(statistics.median, zip(*pairs, strict=True))
        print(f"{label}: run_autograder {graded:.2f} s, python {direct:.2f} s, ratio {graded / direct:.2f}")


def main(base, submissions, scores_only):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        rubric = copy_assignment(ROOT / "rubric.yaml", scratch / "course")
        run_grade("gradescope", "--rubric", rubric, "--out", scratch / "autograder.zip")
        started = time.monotonic()
        image = Image(base.resolve(), scratch / "autograder.zip", scratch)
        print(f"setup.sh took {time.monotonic() - started:.0f} s")
        if not scores_only:
            measure_cold_start(image, scratch)
            measure_memory_exhaustion(image, scratch)
        run_grade(submissions, "--rubric", rubric, "--out", scratch / "grades", "--jobs", "1")
        compare_scores(image, submissions, read_reports(scratch / "grades"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path)
    parser.add_argument("submissions", type=Path, nargs="?", default=ROOT / "submissions")
    parser.add_argument("--scores-only", action="store_true", help="skip the timing and memory measurements")
    main(**vars(parser.parse_args()))
