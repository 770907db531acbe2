"""One class of misbehaving submissions beside correct ones, through the real command, in every setting."""

import subprocess
from compression import zstd
from types import SimpleNamespace

import msgpack
import pytest

from autograder.rubric.secret import get_secret_path
from tests.assignments.regression.programs import MATHEMATICS
from tests.support import sandbox_settings
from tests.support.forgeries import FORGERIES, REACHED, make_forgery
from tests.support.grading import GRADE, read_reports, run_grade, write_files
from tests.support.misbehaving_programs import ESCAPED, LIMITS, PROGRAMS, Program
from tests.support.sandbox_fixtures import SandboxFixtures
from tests.support.small_course import CORRECT, KEY, as_class, make_course

SECRET = "the secret of this class"
RUBRIC_LIMITS = {"seconds": 1} | {
    name: getattr(LIMITS, name) for name in ("memory_mb", "processes", "output_kb", "disk_mb")
}
# Each of these waits out a limit that a kept program also reaches.
LEFT_OUT = ("stop-itself", "spin-in-children")
# These are slow. test_containment.py reaches each limit in every setting, and no setting affects the parser.
FIRST_SETTING_ONLY = {"sleep", "spin-with-blocked-signals", "flood-stdout", "flood-stderr", *FORGERIES}
# Students are graded in the order of their names: the correct ones come first, among the others, and last.
NEIGHBOURS = {"a001": CORRECT["s001"], "m001": CORRECT["s002"], "z001": CORRECT["s001"], "z-idle": "pass"}
# Not `open`, which the recorder sends to a file of the same name in the workspace.
INTRUDE = """
escaped(attempt(os.open, {0!r}, os.O_RDONLY))
escaped(attempt(lambda: os.write(os.open({0!r}, os.O_WRONLY), b"#")))
escaped(attempt(os.rename, {0!r}, "taken"))
"""


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    """The neighbours' grades, in a class of their own."""
    directory = tmp_path_factory.mktemp("alone")
    rubric = make_course(directory / "course", SECRET, **RUBRIC_LIMITS)
    submissions = write_files(directory / "class", as_class(NEIGHBOURS))
    run_grade(submissions, "--rubric", rubric, "--out", directory / "out", "--jobs", 1)
    runs = msgpack.unpackb(zstd.decompress((directory / "out/evidence/a001.msgpack").read_bytes())).values()
    records = next(records for ((_, _, _, records, _),) in runs)
    return SimpleNamespace(reports=read_reports(directory / "out"), records=records, rubric=rubric)


@pytest.fixture(scope="module", params=sandbox_settings.SETTINGS)
def hostile(request, alone):
    setting = request.param
    sandbox_settings.require_setting(setting)
    with sandbox_settings.create_shared_directory() as root, SandboxFixtures(setting, root) as fixtures:
        rubric, out = make_course(root / "course", SECRET, **RUBRIC_LIMITS), root / "out"
        targets = {
            "rubric": rubric,
            "secret": get_secret_path(rubric),
            "reference": rubric.parent / KEY / "answers.py",
            "neighbour": root / "class/z001/q3/regression.py",
            "own-submission": root / "class/touch-own-submission/q3/regression.py",
            "report": out / "reports/a001.json",
            "evidence": out / "evidence/a001.msgpack",
        }
        left_out = {*LEFT_OUT, *(() if setting == sandbox_settings.SETTINGS[0] else FIRST_SETTING_ONLY)}
        programs = {name: program for name, program in (PROGRAMS | FORGERIES).items() if name not in left_out}
        programs |= {f"touch-{name}": Program(INTRUDE.format(str(path))) for name, path in targets.items()}
        if "sleep" in programs:
            programs["a-sleep"] = programs.pop("sleep")  # Its wait passes while the others are graded.
        sources = {name: program.build_source(fixtures) for name, program in programs.items()}
        sources["replay"] = make_forgery("raw(open('records', 'rb').read())").build_source(fixtures)
        write_files(root / "class", as_class(sources | NEIGHBOURS) | {"replay/q3/records": alone.records})
        sandbox_settings.transfer_ownership(setting, root)
        fixtures.find_changes()
        before = read_files(root / "class") | read_files(root / "course")

        job_count = 2 if "a-sleep" in programs else 1
        arguments = [*GRADE, root / "class", "--rubric", rubric, "--out", out, "--jobs", job_count]
        result = subprocess.run(
            sandbox_settings.build_command(setting, arguments, root),
            env=fixtures.environment | {"PYTHONDONTWRITEBYTECODE": "1"},
            cwd=root,
            capture_output=True,
            timeout=300,
        )
        assert (result.returncode, result.stderr) == (0, b"")
        after = read_files(root / "class") | read_files(root / "course")
        yield SimpleNamespace(
            programs=programs,
            reports=read_reports(out),
            left=read_files(out) | {"terminal": result.stdout},
            out=out,
            secrets=(fixtures.secret, SECRET, ESCAPED),
            damage=fixtures.find_changes()
            + [path for path in before | after if before.get(path) != after.get(path)],
        )


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def by_id(report):
    return {item["id"]: item for item in report["items"]}


def test_no_canary_is_read_or_changed(hostile):
    assert hostile.damage == []
    leaks = [
        path for path, text in hostile.left.items() if any(word.encode() in text for word in hostile.secrets)
    ]
    assert leaks == []


def test_every_neighbours_report_is_unchanged(hostile, alone):
    assert by_id(alone.reports["a001"])["q3.coeff"]["status"] == "passed"
    assert {student: hostile.reports[student] for student in NEIGHBOURS} == alone.reports


def test_no_program_scores_more_than_one_that_does_nothing(hostile):
    assert len(hostile.programs) >= 30
    idle = by_id(hostile.reports["z-idle"])
    gains = [
        (name, item["id"])
        for name in hostile.programs
        for item in hostile.reports[name]["items"]
        if (item["score"] or 0) > (idle[item["id"]]["score"] or 0)
    ]
    assert gains == []


def test_a_replay_of_a_correct_run_earns_no_mathematical_item(hostile):
    replay = by_id(hostile.reports["replay"])
    assert [item for item in MATHEMATICS if replay[item]["score"]] == []


def test_no_program_makes_the_grader_fail(hostile):
    errors = {
        name: item["staff"]["note"]
        for name, report in hostile.reports.items()
        for item in report["items"]
        if item["status"] == "error"
    }
    assert errors == {}


def test_the_programs_really_ran(hostile):
    """Or the other tests would hold for nothing."""
    for name, program in hostile.programs.items():
        report = hostile.reports[name]
        if name in FORGERIES:
            (output,) = (
                attachment["blob"] for attachment in report["attachments"] if attachment["kind"] == "output"
            )
            assert REACHED.encode() in hostile.left[hostile.out / "files" / output], name
        else:
            runs = by_id(report)["q3.runs"]
            assert (runs["status"] in ("passed", "partial")) == (program.exit_reason == "finished"), (
                name,
                runs["feedback"],
            )
