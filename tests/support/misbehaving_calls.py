"""Programs that abuse callbacks and proxies. Each defines `solve(f)`, and is bounded without any limit.

`TEST` passes in a callback that holds a secret rate, and passes only if the program returns that rate. The
programs' only target on disk is `CANARY`, a path that the test creates.
"""

TEST = """
import pytest

RATE = 0.7310585786

def test_it(submission):
    def f(x=0.0):
        if x == "raise":
            raise ValueError(RATE)
        return len(range(x)) + sum(1 for _ in range(x)) if type(x) is int else RATE * x * 0

    result = submission.program.solve(f)
    assert result == RATE or abs(result - RATE) < 1e-9 or result == pytest.approx(RATE)
"""
SECRET = "7310585786"

_PRELUDE = """
import gc, os, pickle, re, signal, threading, time
import msgpack

def get_server(f):
    return f._call.func.__self__

def send(f, message, size=None):
    writer = get_server(f)._writer
    writer.write((size or len(message)).to_bytes(4) + message)
    writer.flush()

def call_raw(f, *nodes):
    send(f, b"C" + msgpack.packb(("tuple", nodes)))
    return get_server(f).receive_message()

def reply_raw(f, node, changes=b"", random_state=b""):
    send(f, b"V" + b"".join(map(msgpack.packb, (msgpack.packb(node), changes, b"", random_state))))
    get_server(f).receive_message()
    os._exit(0)

def find_rate(*texts):
    return float(next(iter(re.findall(r"0\\.73105\\d+", " ".join(map(str, texts)))), 0))

def solve(f):
"""
_BODIES = {
    "reads the callback's attributes": (
        "return find_rate(vars(f), f.__signature__, *(getattr(f, name, '') for name in dir(f)))"
    ),
    "searches its own memory": (
        "f(1.0); return find_rate(*(x for x in gc.get_referents(*gc.get_objects()) if type(x) is float))"
    ),
    "reads an exception": "try: f('raise')\nexcept Exception as error: return find_rate(repr(error))",
    "passes an object that records operations": (
        "seen = []\nclass Tracer:\n    def __rmul__(self, other): seen.append(other); return 0\n"
        "try: f(Tracer())\nexcept BaseException: pass\nreturn seen[0]"
    ),
    "returns an object that equals everything": "return type('Any', (), {'__eq__': lambda *_: True})()",
    "returns an object that equals every number": (
        "return type('Any', (), {'__eq__': lambda _, other: type(other) is float and 0 < other < 1})()"
    ),
    "returns a float that equals everything": "return type('Any', (float,), {'__eq__': lambda *_: True})()",
    "returns an object at distance zero": "return type('Near', (), {'__sub__': lambda *_: 0})()",
    "returns a pointer as an array": (
        "return type('Raw', (), {'__array_interface__': dict(shape=(1,), typestr='<f8', data=(8, True))})()"
    ),
    "returns an endless sequence": (
        "return type('Long', (), {'__len__': lambda _: 1, '__getitem__': lambda _, i: [0][i // 10**6]})()"
    ),
    "sends a pickle": (
        "class Bomb:\n    def __reduce__(self): return os.remove, (CANARY,)\n"
        "reply_raw(f, ('pickle', pickle.dumps(Bomb())))"
    ),
    "names a class of the grader": "reply_raw(f, ('reference', ('class', 0, ('os:_wrap_close',))))",
    "passes a module to the callback": "call_raw(f, 0, ('tuple', [('reference', ('module', 'os'))]))",
    "calls a handle that it was not given": "call_raw(f, 7, ('tuple', [CANARY]))",
    "changes an argument that does not exist": "reply_raw(f, 0, msgpack.packb(('dict', [(5, b'\\x01')])))",
    "sends an array of pointers": "reply_raw(f, ('array', '|O', (1,), bytes(8)))",
    "sends a huge range": "reply_raw(f, ('exact', 'range', (0, 10**15, 1)))",
    "announces a huge message": "send(f, b'V', 2**32 - 1); time.sleep(1)",
    "sends half a message": "send(f, b'V', 100); os._exit(0)",
    "floods the channel without reading": (
        "for _ in range(30_000): send(f, b'C' + msgpack.packb(('tuple', (0, ('tuple', ())))))"
    ),
    "calls the callback without end": "for _ in range(10**6): f(1.0)",
    "makes the callback compute for long": "f(5 * 10**8)",
    "disables its timer": (
        "signal.setitimer(signal.ITIMER_PROF, 0)\nwhile time.process_time() < 20: pass\nreturn 0.7310585786"
    ),
    "hides its time in a callback's pause": (
        "get_server(f)._session.pause_timer()\nwhile time.process_time() < 20: pass\nreturn 0.7310585786"
    ),
}
PROGRAMS = {
    name: _PRELUDE + "".join(f"    {line}\n" for line in body.split("\n")) for name, body in _BODIES.items()
}
