#!/bin/sh
# Install whichever of the named programs and Octave packages are missing, with the system's package manager.
set -eu

packages=""
for program in "$@"; do
  command -v "$program" >/dev/null && continue
  case "$program" in
    octave-cli) [ -n "${OCTAVE_EXECUTABLE:-}" ] || packages="$packages octave" ;;
    bwrap) [ "$(uname)" != Linux ] || packages="$packages bubblewrap" ;;
    octave-*) ls -d "/usr/share/octave/packages/${program#octave-}"-* >/dev/null 2>&1 ||
      packages="$packages $program" ;;
    libarchive) # macOS has it already
      [ "$(uname)" != Linux ] || /sbin/ldconfig -p | grep -q 'libarchive\.so' ||
        packages="$packages libarchive" ;;
    chromedriver) packages="$packages chromium-driver" ;;
    *) packages="$packages $program" ;;
  esac
done
[ -n "$packages" ] || exit 0

sudo=""
[ "$(id -u)" = 0 ] || sudo=sudo
echo "Installing with the system's package manager:$packages"
if command -v apt-get >/dev/null; then
  # Octave is several times slower with the reference BLAS that it would otherwise get.
  case "$packages" in *octave*) packages="$packages libopenblas0" ;; esac
  packages=$(echo "$packages" | sed 's/libarchive/libarchive13/')
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $packages
elif command -v dnf >/dev/null; then
  $sudo dnf install -y $packages
elif command -v pacman >/dev/null; then
  $sudo pacman -S --needed --noconfirm $packages
elif command -v brew >/dev/null; then
  brew install $packages
else
  echo "No apt-get, dnf, pacman or brew here: install$packages yourself, then try again." >&2
  exit 1
fi
