from autograder.platforms.gradescope.container_sandbox import ContainerSandbox
from autograder.platforms.gradescope.layout import ContainerLayout
from tests.support.grading import ROOT, Grader, apply_replacements, copy_assignment

MINIMAL = ROOT / "assignments/minimal"


def test_function_call_gets_the_containers_memory_limit(tmp_path):
    allocation = (
        "def moving_average(x, width):\n    import time\n    block = np.ones(40_000_000)\n    time.sleep(1)\n"
    )
    program = apply_replacements(
        (MINIMAL / "solution/homework.py").read_text(), ("def moving_average(x, width):\n", allocation)
    )
    with Grader(copy_assignment(MINIMAL / "rubric.yaml", tmp_path)) as grader:
        grader.worker.sandbox = sandbox = ContainerSandbox(ContainerLayout(tmp_path))
        sandbox.available_mb = 200
        assert grader.grade_item("moving_average", {"homework.py": program}).status != "passed"
        assert sandbox.was_short_of_memory
