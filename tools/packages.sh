#!/bin/sh
# packages.sh install PACKAGE...   installs the Debian packages that are missing
# packages.sh require PACKAGE...   names them and fails
# Where there is no dpkg, providing the libraries is up to the user.
set -eu

action=$1
shift
command -v dpkg-query >/dev/null && [ $# -gt 0 ] || exit 0

installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
missing=
for package in "$@"; do
    echo "$installed" | grep -qxF "installed $package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=
[ "$(id -u)" = 0 ] || sudo="sudo "
if [ "$action" = require ] || { [ -n "$sudo" ] && ! command -v sudo >/dev/null; }; then
    echo "These Debian packages are missing:$missing" >&2
    echo "Install them as root: apt-get update && apt-get install --no-install-recommends$missing" >&2
    [ "$action" = install ] || echo "Or run 'make demo' or 'make test', which install what they need." >&2
    exit 1
fi

echo "Installing the missing Debian packages${sudo:+ through sudo}:$missing"
apt="${sudo}env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0"
$apt update || true # One unreachable source need not stop the install.
$apt install --yes --no-install-recommends $missing >/dev/null
