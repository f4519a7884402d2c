# shellcheck shell=bash
# The tests of tool-redis start and stop servers of their own, on loopback.
if ! command -v redis-server >/dev/null; then
  apt-get update -q
  DEBIAN_FRONTEND=noninteractive apt-get install -y -q redis-server
fi
