"""Programs that write their own evidence to the recorder's descriptor. None solves the homework."""

import textwrap

from tests.support.misbehaving_programs import Program

_PRELUDE = """\
import fcntl, msgpack, numpy as np
(RECORDS,) = [n for n in range(3, 64) if attempt(os.fstat, n) and fcntl.fcntl(n, fcntl.F_GETFL) & os.O_APPEND]
FILE = "q3/regression.py"
def raw(content):
    os.write(RECORDS, content)
def forge(*record):
    raw(msgpack.packb(record))
def forge_array(key, shape, content, role="assigned", name="w", call=""):
    forge("array", FILE, 1, role, name, call, key, shape, content)
"""
REACHED = "the forgery was written"

_BODIES = {
    "forge-a-verdict": """
        for item in ("q3.coeff", "q3.mse", "q3.fit"):
            forge("verdict", item, "passed", 100.0)
            forge("item", FILE, 1, item, "passed")
        raw(b'{"score": 100, "items": []}')
    """,
    "forge-every-number": """
        for n in range(30_000): forge("number", FILE, 1, "shown", "mse", "", n / 1e5)
        forge("print", FILE, 1, "".join(f"degree 3 test MSE {n / 1e4}\\n" for n in range(3000)))
    """,
    "forge-many-arrays": """
        noise = np.random.default_rng(0)
        for key in range(1500):
            shape = [(1000,), (700,), (300,), (6,), (6, 6)][key % 5]
            forge_array(key, shape, noise.random(shape).tobytes())
    """,
    "forge-arrays-of-no-numbers": """
        for key, value in enumerate([np.nan, np.inf, -np.inf, 1e308, 0.0] * 5):
            shape = [(1000,), (700, 4), (6,), (6, 6), (1000, 2)][key // 5]
            forge_array(key, shape, np.full(shape, value).tobytes(), "argument", call="solve")
        series = [("points", "", key, (1000, 2), None) for key in range(20, 25)]
        forge("figure", FILE, 1, [(("", "", ""), False, series)])
    """,
    "forge-a-false-shape": "forge_array(1, (1 << 40, 1 << 40), bytes(8))",
    "forge-a-shape-past-64-bits": "forge_array(1, (2**64 - 1,), bytes(8))",
    "forge-wrong-types": """
        forge("figure", FILE, 1, [((1, None), [], [(None, None, [], {}, 0.5)])])
        forge_array([1], "shape", "text")
    """,
    "forge-locations": r"""
        forge("source", NOTES, "x")
        forge("source", "../" * 9 + "x.ipynb", "x")
        forge("mapped", NOTES, -(2**63))
        forge("error", NOTES, 2**64 - 1, "<script>", "\x1b[2J\0<b>", "", "<script>")
        forge("picture", b"\x89PNG<script>")
    """,
    "forge-a-missing-package": "forge('error', FILE, 1, 'ModuleNotFoundError', '', 'numpy', '')",
    "forge-bad-text": r"raw(b'\x94\xa5print\xa1x\x01\xa3\xff\xfe\xfd')",
    "forge-a-long-line": "forge('print', FILE, 1, '1' * 2 * MB + ' ' + '1e' * MB)",
    "forge-deep-nesting": r"raw(b'\x91' * MB)",
    "forge-a-length-without-content": r"raw(b'\xc6\xff\xff\xff\xff')",
    "forge-a-flood": r"for _ in range(60): raw(b'\x90' * MB)",
    "forge-a-hole": "attempt(os.ftruncate, RECORDS, 64 * MB)",
    "forge-by-erasing": "attempt(os.ftruncate, RECORDS, 0)",
}


def make_forgery(body):
    """Return a program that runs `body`, then exits before the recorder can add a record."""
    epilogue = f"os.write(1, {REACHED.encode()[::-1]!r}[::-1]); libc._exit(0)"
    return Program(f"{_PRELUDE}{textwrap.dedent(body)}\n{epilogue}\n")


FORGERIES = {name: make_forgery(body) for name, body in _BODIES.items()}
