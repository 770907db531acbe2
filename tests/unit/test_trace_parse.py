import msgpack
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.guest import records
from autograder.sandbox import SandboxResult
from autograder.trace import printed
from autograder.trace.parse import parse_call_outcome, parse_errors, parse_runs
from autograder.trace.printed import PrintedLine, PrintedNumbers


def make_result(*entries):
    """Return a result whose stream holds `entries`, which are records or forged values."""
    tags = records.RECORD_TAGS
    values = ((tags[type(entry)], *entry) if type(entry) in tags else entry for entry in entries)
    return SandboxResult("finished", "", b"", b"".join(map(msgpack.packb, values)), {})


def test_parse_errors_skips_values_and_text():
    run = parse_errors(
        make_result(
            records.NumberRecord("a.py", 1, "assigned", "x", "", 1.5),
            records.SourceRecord("a.py", "# FileNotFoundError"),
            records.ErrorRecord("a.py", 2, "ModuleNotFoundError", "text", "torch", "ModuleNotFoundError"),
            records.EnvironmentRecord("network", "", "a.py", 2),
            records.FlagRecord("cells_out_of_order"),
        )
    )
    assert [error.kind for error in run.problems] == ["ModuleNotFoundError"]
    assert run.missing_packages == ["torch"] and run.environment_issues[0].kind == "network"
    assert run.cells_out_of_order and not run.numbers and not run.sources


def test_summary_holds_no_forged_text():
    run = parse_errors(make_result(records.ErrorRecord("a.py", 1, "secret", "secret", "", "secret")))
    assert run.problems[0].summary == "Exception"


def test_records_that_break_the_schema_are_ignored():
    forged = [
        (),
        1,
        ("print", "a.py", "1", "x"),
        ("print", "a.py", 1),
        ("flag", "lines"),
        ("call", "returned", 1),
    ]
    result = make_result(records.CallRecord("started", ""), *forged, records.PrintRecord("a.py", 1, "valid"))
    assert [line.text for line in parse_runs([result]).lines] == ["valid"]
    assert parse_call_outcome(result).outcome == "started"


def test_invalid_array_does_not_hide_later_records():
    array = records.ArrayRecord("a.py", 1, "assigned", "x", "", 1, (3,), bytes(8))
    run = parse_runs([make_result(array, records.PrintRecord("a.py", 2, "later"))])
    assert run.incomplete and len(run.lines) == 1


def test_stream_that_reaches_its_size_limit_is_incomplete(monkeypatch):
    result = make_result(records.PrintRecord("a.py", 1, "first"))
    assert not parse_runs([result]).incomplete
    monkeypatch.setattr("autograder.trace.parse.MAX_RECORD_BYTES", len(result.records))
    assert parse_runs([result]).incomplete


def test_result_after_too_many_numbers_is_kept(monkeypatch):
    monkeypatch.setattr(printed, "MAX_NUMBERS", 1000)
    debug_output = records.PrintRecord("a.py", 1, f"{'loss':50} 0.25\n" * 2000)
    run = parse_runs([make_result(debug_output, records.PrintRecord("a.py", 2, "result 7.5"))])
    assert run.printed.values[-1] == 7.5 and run.incomplete


@settings(derandomize=True, database=None, max_examples=200, deadline=None)
@given(
    st.floats(-1e12, 1e12),
    st.sampled_from(["{!r}", "{:.3f}", "{:.2e}", "{:g}", "{:,.2f}", "{:.2%}"]),
    st.sampled_from(["mse = {}", "[{}]", "np.float64({})", "|{}|", "error:{}."]),
)
def test_a_printed_number_is_read_to_its_precision(value, template, context):
    numbers = PrintedNumbers([PrintedLine(context.format(template.format(value)), 0, "", 0)])
    assert len(numbers.values) == 1
    assert abs(numbers.values[0] - value) <= numbers.precision[0] * (1 + 1e-9) + 1e-15 * abs(value)
