#!/bin/sh
# Makes `pbm` a command in every terminal, for this user alone.
# Usage: link-command.sh PROGRAM
set -e

folder="$HOME/.local/bin"
mkdir -p "$folder"
ln -sf "$1" "$folder/pbm"

case ":$PATH:" in
*":$folder:"*)
    echo "Installed. Next: mkdir ~/club && cd ~/club && pbm init"
    ;;
*)
    case "$SHELL" in
    */zsh) startup='~/.zshrc' ;;
    *) startup='~/.bashrc' ;;
    esac
    echo "Installed, but your shell does not look in ~/.local/bin yet. Paste this line, once:"
    echo "    echo 'export PATH=\"\$HOME/.local/bin:\$PATH\"' >> $startup && . $startup"
    ;;
esac
