"""Instrumented programs compute what uninstrumented ones do."""

import ast
import builtins
import warnings

import pytest

from autograder.guest.recorder import hooks
from autograder.guest.recorder.instrument import instrument_tree
from autograder.guest.recorder.loading import ProgramLoader
from autograder.guest.recorder.values import extract_numbers
from tests.support.generated_programs import generate_program


class MemoryWriter:
    def __init__(self):
        self.student_files = {}
        self.records = []

    def write_source(self, file, text):
        pass

    def write_value(self, site, value, expression):
        self.records += [(site[2], *result) for result in extract_numbers(value, site[3], 1000)]
        return 1


@pytest.fixture
def writer(monkeypatch):
    # The recursion limit belongs to the whole process, so an integration test covers it.
    monkeypatch.setattr(hooks, "_reserve_frames", lambda: None)
    writer = MemoryWriter()
    hooks.install_hooks(writer)
    yield writer
    for name in hooks.HOOK_NAMES:
        delattr(builtins, name)


def run_tree(tree):
    namespace = {"__name__": "__main__", "events": []}
    exec(compile(tree, "p.py", "exec"), namespace)
    return namespace["events"], list(namespace)


def assert_equivalent(source, monkeypatch):
    tree = ast.parse(source)
    original_dump = ast.dump(tree, include_attributes=True)
    expected = run_tree(tree)
    assert expected[0]
    for iterations in (0, 2, 64):
        monkeypatch.setattr(hooks, "RECORDED_ITERATIONS", iterations)
        assert run_tree(instrument_tree(tree, "p.py")) == expected
    assert ast.dump(tree, include_attributes=True) == original_dump


@pytest.mark.parametrize("seed", range(25))
def test_generated_program_is_equivalent(writer, monkeypatch, seed):
    assert_equivalent(generate_program(seed), monkeypatch)


PROGRAMS = {
    "global in a function in a loop": """
for i in range(100):
    def remember(x):
        global last
        last = x
    remember(i)
events.append(last)
""",
    "nonlocal in a hot function": """
def total():
    result = 0
    def add():
        nonlocal result
        result += 1
    add()
    return result
events += [total() for _ in range(100)]
""",
    "global in module and class loops": """
for i in range(3):
    global x
    x = i
class C:
    for j in range(3):
        global y
        y = abs(j)
events += x, y, sorted(vars(C))
""",
    "custom class namespace": """
class Namespace(dict):
    def __getitem__(self, key):
        events.append(key)
        return super().__getitem__(key)
    def __contains__(self, key):
        events.append(key)
class Meta(type):
    def __prepare__(name, bases):
        return Namespace()
class C(metaclass=Meta):
    "Docstring."
    for i in range(3):
        x = abs(i) + 1
events.append(C.__doc__)
""",
    "annotations and aliases as text": """
import annotationlib
type Alias[T: list[int] = list[int]] = dict[str, T] | None
def f(x: list[Undefined]) -> tuple[int, ...]: pass
STRING = annotationlib.Format.STRING
events += annotationlib.call_evaluate_function(Alias.evaluate_value, STRING), Alias.__value__.__args__[1]
events.append(annotationlib.get_annotations(f, format=STRING))
""",
    "object lifetimes": """
class C:
    def __del__(self):
        events.append("deleted")
def f():
    for i in range(3):
        x = [C()]
        x.reverse()
        del x
        events.append(i)
    C()
    events.append("end")
f()
""",
    "traceback positions": """
import traceback
def f(x):
    return (1 +
        [x][0]
        .bit_length(
            x))
for i in range(3):
    try:
        f(i)
    except TypeError as error:
        frames = traceback.extract_tb(error.__traceback__)
        events += [(frame.name, frame.lineno, frame.colno, frame.end_colno) for frame in frames]
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_construct_is_equivalent(writer, monkeypatch, name):
    assert_equivalent(PROGRAMS[name], monkeypatch)


def test_first_iterations_and_final_values_are_recorded(writer):
    run_tree(instrument_tree(ast.parse("for i in range(100):\n    x = i\n"), "p.py"))
    assert [value for _, name, value in writer.records if name == "x"] == [*range(64), 99]


def test_lazy_import_stays_unresolved(writer):
    source = "lazy import absent_module\nfor i in range(2):\n    if i > 5:\n        absent_module.run()\n"
    assert "absent_module" in run_tree(instrument_tree(ast.parse(source), "p.py"))[1]


def test_nested_bodies_grow_quadratically():
    def count_nodes(depth):
        source = "".join(f"{' ' * level}def f():\n" for level in range(depth)) + " " * depth + "g()"
        return len(list(ast.walk(instrument_tree(ast.parse(source), "p.py"))))

    assert count_nodes(16) < 4 * count_nodes(8)


def test_syntax_warning_is_raised_once(writer, tmp_path):
    (tmp_path / "p.py").write_text("for x in range(2):\n    x is 1\n")
    with warnings.catch_warnings(record=True, action="always") as caught:
        ProgramLoader(writer, tmp_path).compile_file(tmp_path / "p.py")
    assert [warning.category for warning in caught] == [SyntaxWarning]


def test_misplaced_declaration_is_a_syntax_error(writer, tmp_path):
    (tmp_path / "p.py").write_text("def f():\n    x = 1\n    global x\n")
    with pytest.raises(SyntaxError, match="before global declaration"):
        ProgramLoader(writer, tmp_path).compile_file(tmp_path / "p.py")


def test_error_from_a_signal_handler_propagates_through_a_hook(writer):
    writer.student_files["p.py"] = "p.py"
    # A handler runs on top of whichever frame the signal interrupts.
    writer.write_value = eval(compile("lambda *_: 1 / 0", "p.py", "eval"))
    with pytest.raises(ZeroDivisionError):
        run_tree(instrument_tree(ast.parse("x = 1"), "p.py"))
