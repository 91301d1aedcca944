# shellcheck shell=bash
# Stands in for a reader who sees that a server has started, and then presses Ctrl-C.

syrtis() {
  local log pid
  if [[ ! $1 =~ ^(serve|view|host|season)$ || " $* " == *" --once "* ]]; then
    command syrtis "$@"
    return
  fi
  log=$(mktemp -p ..)
  "$(type -P syrtis)" "$@" >"$log" &
  pid=$!
  while kill -0 "$pid" 2>/dev/null && ! grep -qE ' at http://|on port ' "$log"; do
    sleep 0.05
  done
  kill -TERM "$pid" 2>/dev/null || true
  # A server that has only just spoken may not be handling signals yet.
  wait "$pid" || (($? == 143))
  cat "$log"
}
