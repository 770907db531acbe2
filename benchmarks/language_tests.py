"""Compares the outcomes of CPython's language tests with and without instrumentation.

Usage: python -m benchmarks.language_tests [--directory DIRECTORY] [MODULE ...]
"""

import argparse
from pathlib import Path

from tests.support.language_tests import DEBIAN_TEST_DIRECTORY, find_differences, run_test_files

MODULES = """
    abc augassign binop bool class compare complex contains contextlib contextlib_async coroutines copy
    dataclasses decorators descr dictcomps dynamic enum enumerate except_star exception_group
    exception_variations exceptions fstring funcattrs generator_stop generators genericclass genexps global
    grammar index isinstance iter keywordonlyarg listcomps metaclass named_expressions opcodes patma
    positional_only_arg property raise richcmp scope setcomps slice subclassinit super type_annotations unary
    unpack unpack_ex with yield_from
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--directory", type=Path, default=DEBIAN_TEST_DIRECTORY)
    parser.add_argument("modules", nargs="*", default=MODULES.split(), help="names without `test_`")
    arguments = parser.parse_args()
    paths = [arguments.directory / f"test_{name}.py" for name in arguments.modules]
    if missing := [str(path) for path in paths if not path.exists()]:
        parser.error(f"no such test files: {', '.join(missing)}")
    module_count = test_count = passed_count = difference_count = 0
    for module, outcomes in run_test_files(paths).items():
        if "(module)" in outcomes["plain"]:
            print(f"{module}: does not run under plain Python")
            continue
        module_count += 1
        test_count += len(outcomes["plain"])
        passed_count += list(outcomes["plain"].values()).count("passed")
        for test_id, modes in find_differences(outcomes).items():
            difference_count += 1
            print(f"{test_id}: plain {outcomes['plain'].get(test_id)}; differs in {', '.join(modes)}")
    print(f"{module_count} modules, {test_count} tests, {passed_count} pass plain, {difference_count} differ")


if __name__ == "__main__":
    main()
