#!/bin/sh
# WeasyPrint needs Pango, which pip cannot install. Installs it where that takes no password, or says how.
# Usage: ensure-pango.sh PYTHON

has_pango() { "$1" -c 'import weasyprint' >/dev/null 2>&1; }
has() { command -v "$1" >/dev/null 2>&1; }

has_pango "$1" && exit 0

sudo=sudo
if has apt-get; then
    install='apt-get update && apt-get install -y libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0'
elif has dnf; then
    install='dnf install -y pango'
elif has pacman; then
    install='pacman -S --noconfirm pango'
elif has apk; then
    install='apk add pango'
elif has brew; then
    install='brew install pango'
    sudo=
else
    echo "PDFs need the Pango library. Install it with your system's package manager, then run make again." >&2
    exit 1
fi

if [ -z "$sudo" ] || [ "$(id -u)" = 0 ]; then
    sh -c "$install"
elif has sudo && sudo -n true 2>/dev/null; then
    sudo sh -c "$install"
fi
has_pango "$1" && exit 0

echo "PDFs need the Pango library. Run this, then run make again:" >&2
echo "    ${sudo:+sudo }sh -c '$install'" >&2
exit 1
