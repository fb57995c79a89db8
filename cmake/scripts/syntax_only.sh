#!/bin/sh
# Runs a compile command with -fsyntax-only, and leaves an empty object file to show that it passed.
set -e
"$@" -fsyntax-only
while [ "$1" != -o ]; do shift; done
touch "$2"
