"""Output past the limit loses its middle, and the program runs on."""

from tests.support.recording import record_program

OUTPUT_BYTES = 50_000


def test_both_ends_and_other_lines_are_kept_in_order(grader):
    source = """for index in range(5000): print("first", index)
print("result", 2.5)
for index in range(5000): print("second", index)
print("result", 3.5)
"""
    run = record_program(grader, {"hw.py": source}, output_bytes=OUTPUT_BYTES)
    expected = ["first 0", "first 4999", "result 2.5", "second 0", "second 4999", "result 3.5"]
    assert [line.text for line in run.lines if line.text in expected] == expected
    assert run.incomplete and not run.problems and len(run.lines) < 500


def test_dropped_text_without_numbers_leaves_the_run_complete(grader):
    run = record_program(grader, {"hw.py": "print('word ' * 50_000 + '2.5')"}, output_bytes=OUTPUT_BYTES)
    assert run.printed.values.tolist() == [2.5] and not run.incomplete and not run.problems


def test_endless_printing_reaches_the_output_limit(grader):
    run = record_program(grader, {"hw.py": "while True: print('step', 1)"}, output_bytes=OUTPUT_BYTES)
    assert [(error.kind, error.line) for error in run.problems] == [("output", 1)]
    assert not run.incomplete and len(run.lines) < 500


def test_unreadable_figure_makes_the_run_incomplete(grader):
    source = """import matplotlib.pyplot as plt
del plt.figure().add_subplot(projection="3d").scatter([1], [2], [3])._offsets3d
"""
    assert record_program(grader, {"hw.py": source}).incomplete
