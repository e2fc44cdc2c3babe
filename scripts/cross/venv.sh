# shellcheck shell=bash

# Makes a virtual environment of Python, and prints the absolute path of the folder with its programs.
make_venv() {
  local python=python3
  # On Windows that name may be missing, or only advertise the Store.
  python3 -c '' >/dev/null 2>&1 || python=python
  $python -m venv "$1" >&2
  (cd "$1/bin" 2>/dev/null || cd "$1/Scripts" || exit; pwd)
}
