#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
umask 022
here=$(cd "$(dirname "$0")" && pwd)

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends octave libarchive13 python3 python3-venv
# apt has one version of each package, which may not be the instructor's. An answer that needs a
# package which apt lacks is held.
while read -r name version; do
    apt-get install -y --no-install-recommends "octave-$name" </dev/null || true
    [ -d "/usr/share/octave/packages/$name-$version" ] ||
        echo "Warning: Octave's $name package is not version $version, as it was when packed." >&2
done <"$here/octave-packages.txt"
python=/usr/bin/python3
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    apt-get install -y --no-install-recommends python3.11 python3.11-venv
    python=/usr/bin/python3.11
fi

# Students' code can read this environment, so pyported, which holds the answers, stays out of it.
"$python" -m venv /opt/pyported
/opt/pyported/bin/pip install --no-cache-dir -r "$here/requirements.txt"
/opt/pyported/bin/pip uninstall --yes --quiet pyported # in case a requirement brought it in
/opt/pyported/bin/python -m compileall -q "$here/lib"
chmod 700 "$here"
