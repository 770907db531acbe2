#!/usr/bin/env bash
# Runs once, when the image is built. Gradescope's harness needs the system's python3 unchanged, so this
# script installs a separate Python 3.15 from conda-forge, and a virtual environment on top of it.
set -euo pipefail
umask 022
python_prefix=/opt/numgrade-python
environment=/opt/numgrade
cd /autograder/source

if ! command -v apt-get >/dev/null || ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "This autograder needs Ubuntu 22.04 or newer as its base image." >&2
  exit 1
fi
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends python3-venv libseccomp2
if [ -f system-packages.txt ]; then
  DEBIAN_FRONTEND=noninteractive xargs -a system-packages.txt apt-get install -y -qq --no-install-recommends
fi

bootstrap=$(mktemp -d)
python3 -m venv "$bootstrap"
"$bootstrap/bin/pip" install --quiet --no-cache-dir py-rattler==0.30.2
RATTLER_CACHE_DIR="$bootstrap/cache" "$bootstrap/bin/python" - "$python_prefix" <<'PYTHON'
import asyncio
import os
import sys

import rattler


async def install_python(prefix):
    # The build string excludes the free-threaded build.
    specs = ["python 3.15.* *_cp315"]
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)


asyncio.run(install_python(sys.argv[1]))
os._exit(0)  # Does not wait for rattler's native threads.
PYTHON
rm -rf "$bootstrap"

"$python_prefix/bin/python3.15" -m compileall -qq "$python_prefix/lib/python3.15" || true
"$python_prefix/bin/python3.15" -m venv "$environment"
# pip compiles the bytecode, which a fresh container would otherwise do for every submission.
"$environment/bin/pip" install --quiet --no-cache-dir --compile --constraint pins.txt \
  numgrade-*.whl --requirement requirements.txt
ln -sf "$environment/bin/grade" /usr/local/bin/grade

mkdir -p /autograder/results
chmod 700 /autograder/source /autograder/results
"$environment/bin/python" -I -m autograder.platforms.gradescope.prepare /autograder
"$environment/bin/grade" doctor || echo "Submissions may run on another machine. Use Test Autograder to find out." >&2
