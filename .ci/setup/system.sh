# shellcheck shell=bash
# Installs Chromium and Redis from Debian's packages, unless they are on the path already.
missing=()
for program in chromium redis-server; do
    command -v "$program" >/dev/null || missing+=("$program")
done
if ((${#missing[@]})); then
    apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -y)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install "${missing[@]}"
fi
