#!/bin/sh
# The script that the manual of 0.1.0 gave. Its files must stay readable, and closable.
set -eu
verb=$1 id=$2
shift 2
case $id in '' | *[!A-Za-z0-9._-]*) echo "An episode's id takes letters, digits and ._- only." >&2; exit 1 ;; esac
root=$(git rev-parse --show-toplevel) head=$(git rev-parse HEAD) branch=$(git branch --show-current)
now=$(date -u +%Y-%m-%dT%H:%M:%SZ) state=$root/.ai/local/state
record=$state/sessions-open/$id.yaml
json() { printf '"%s"' "$(printf %s "$1" | sed 's/[\\"]/\\&/g')"; }
log() {
  printf '{"ts":"%s","event":"%s","head":"%s","branch":%s,"by":"hook","session":"%s"%s}\n' \
    "$now" "$1" "$head" "$(json "$branch")" "$id" "${2:-}" >>"$state/ledger.jsonl"
}
mkdir -p "$state/sessions-open"
if [ "$verb" = start ] && [ ! -e "$record" ]; then
  printf 'session_id: %s\nstarted_at: %s\nworktree: %s\nbranch: %s\nstart_head: %s\n' \
    "$id" "$now" "$root" "$branch" "$head" >"$record.tmp"
  mv "$record.tmp" "$record"
  log session.started
  scope=$(for path; do printf ,; json "$path"; done)
  [ $# = 0 ] || log task.started ",\"task_id\":\"$id\",\"scope\":[${scope#,}]"
elif [ "$verb" = stop ] && [ -e "$record" ]; then
  log session.closed
  rm "$record"
fi
