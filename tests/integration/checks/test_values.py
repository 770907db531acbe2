"""Numbers and arrays, and the rules of evidence that all searching checks share."""

import pytest

SCALARS = [
    ("print(x.std(ddof=1))", "passed"),
    ("print(f'spread = {x.std(ddof=1):.1f}')", "passed"),
    ("print('by n: %.3e' % x.std())", "passed"),
    ("s = x.std(ddof=1)", "passed"),
    ("open('notes.txt', 'w').write(f'{x.std(ddof=1):.5f}')", "passed"),
    ("print('variance', x.var(ddof=1), 'std', x.std(ddof=1))", "passed"),
    ("print('spread', x.var(ddof=1))", "variance-given"),
    ("s = x.std(ddof=1)\nprint('spread', s * s)", "variance-given"),
    ("print('spread:', np.abs(x).mean())", "failed"),
    ("spread = np.ptp(x)", "failed"),
    ("print('spread', x.sdt())", "failed"),
    ("print('spread: 2.9088')", "pasted"),
    ("print(np.ptp(x))", "pending"),
    ("print('error', x.std(ddof=1))\nprint('spread', np.ptp(x) / 3)", "pending"),
    ("print('spread:', 1.004 * x.std(ddof=1))", "pending"),
    ("print('spread: 3')", "pending"),
    ("print('spread:', x.std(ddof=1))\nprint('spread:', np.ptp(x))", "pending"),
    ("s = x.std(ddof=1)\nprint('spread:', s + 1)", "pending"),
    ("spread = 1 + np.std(x, ddof=1)", "pending"),
    ("for k in range(20_000):\n    print(round(k * 3e-4, 4))", "pending"),
]


@pytest.mark.parametrize(("code", "expected"), SCALARS)
def test_scalar(verdict, code, expected):
    assert verdict("spread", code) == expected


@pytest.mark.parametrize(
    ("item", "code", "expected"),
    [
        ("centre", "m = P.mean(axis=0)[:, None]", "passed"),
        ("centre", "for column in P.T:\n    print(round(sum(column) / 8, 4))", "passed"),
        ("centre", "mean = np.median(P, axis=0)", "failed"),
        ("centre", "mean = P[1:].mean(axis=0)", "failed"),
        ("centre", "m = np.median(P, axis=0)", "pending"),
        ("constant", "print(f'{np.log(7):.5f}')", "passed"),
        ("constant", "print('1.94591')", "pending"),
        ("untested", "print('spread:', x.std())", "passed"),
        ("untested", "print('spread:', 2.9088)", "pending"),
        ("spectrum", "print('DFT:', np.fft.fft(x))", "passed"),
        ("spectrum", "print('DFT:', 8 * np.fft.ifft(x))", "failed"),
        ("lengths", "r = np.linalg.norm(P, axis=1)\nprint('shortest', max(r), 'longest', min(r))", "failed"),
        (
            "extremes",
            "r = np.linalg.norm(P, axis=1)\nprint('shortest', max(r))\nprint('longest', min(r))",
            "pending",
        ),
        ("extremes", "r = np.linalg.norm(P, axis=1)\nprint('longest', max(r), 'shortest', min(r))", "passed"),
        ("sorted", "print(P[:, ::-1].mean(axis=0))", "passed"),
        ("lengths", "print(*sorted(np.hypot(np.hypot(x, y), z))[::-7])", "passed"),
        ("lengths", "print('shortest', min(map(np.linalg.norm, P[:5])), 'longest', P.max())", "partial"),
        ("lengths", "print('shortest', abs(P).min(), 'longest', P.max())", "failed"),
        ("lengths", "print(abs(P).min(), P.max())", "pending"),
    ],
)
def test_several_numbers(verdict, item, code, expected):
    assert verdict(item, code) == expected


@pytest.mark.parametrize(
    ("spread", "error", "expected"),
    [
        ("x.var(ddof=1)", "s / 8**0.5", "passed"),
        ("x.std(ddof=1)", "s**2 / 8**0.5", "variance-given"),
        ("np.ptp(x)", "s / 8**0.5", "carried-error"),
        ("np.ptp(x)", "s / 7", "pending"),
        ("x.std(ddof=1)", "s / 7", "failed"),
    ],
)
def test_errors_are_carried_forward(verdict, spread, error, expected):
    assert verdict("error", f"s = {spread}\nprint('spread:', s)\nprint('error:', {error})") == expected


DRAWN = "print('resampled:', np.random.choice(x, 400).mean())"


@pytest.mark.parametrize(
    ("item", "code", "expected"),
    [
        ("resampled", f"print(P.mean(axis=0))\nnp.random.seed(1)\n{DRAWN}", "passed"),
        (
            "resampled",
            "print(P.mean(axis=0))\nprint('resampled:', np.random.choice(z, 400).mean())",
            "failed",
        ),
        ("resampled", "print(P.mean(axis=0))\nprint('resampled: 0.713')", "pending"),
        ("resampled", DRAWN, "pending"),
        ("unproven", f"print(P.mean(axis=0))\n{DRAWN}", "pending"),
    ],
)
def test_band(verdict, item, code, expected):
    assert verdict(item, code) == expected


def test_manual_runs_and_layout(verdict):
    assert [verdict(item, "") for item in ("discussion", "runs", "files")] == ["pending", "passed", "passed"]
    assert verdict("runs", "1 / 0") == "failed"


def test_program_that_never_reads_the_data_loses_the_item(verdict):
    assert verdict("spread", "", **{"cloud.py": "import math\nprint(math.e)"}) == "failed"


def test_unused_script_does_not_excuse_a_wrong_value(verdict):
    assert verdict("spread", "print('spread:', np.ptp(x))", **{"part2.py": "print('other work')"}) == "failed"
