#!/usr/bin/env bash
# Gradescope's own Python is too old, so uv finds or fetches the one that made this zip.
set -euo pipefail
cd "$(dirname "$0")"
[ -f requirements.txt ] || cd /autograder/source

if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-pip
fi
python3 -m pip install --quiet --upgrade --target tools uv
export UV_PYTHON_INSTALL_DIR="$PWD/python"
tools/bin/uv venv --clear --seed --python "$(cat python-version.txt)" venv
venv/bin/python -m pip install --quiet --requirement requirements.txt

# A broken package should fail the build, and not the first student.
venv/bin/python -m mlexam.gradescope --check
