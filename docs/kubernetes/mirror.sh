#!/bin/sh
# Keeps a bare mirror of $MIRROR_URL in $MIRROR_DIR, and touches `fetched` there after each complete fetch.
# $MIRROR_CREDENTIALS may name a directory with the files `username` and `password`.
set -eu
export GIT_DIR="${MIRROR_DIR:?}" GIT_TERMINAL_PROMPT=0
: "${MIRROR_URL:?}"

# Nothing else writes here, so these were left by a git that was killed.
mkdir -p "$GIT_DIR"
find "$GIT_DIR" -type f \( -name '*.lock' -o -name gc.pid -o -name packed-refs.new -o -path '*/objects/*/tmp_*' \) -delete
git -c init.defaultBranch=main init --quiet --bare
git config gc.autoDetach false
git config http.lowSpeedLimit 1
git config http.lowSpeedTime 120
# The files are read at each fetch, so a new password needs no restart.
git config credential.helper '!answer() {
  for key in username password; do
    file="$MIRROR_CREDENTIALS/$key"
    if [ "$1" = get ] && [ -f "$file" ]; then printf "%s=%s\n" "$key" "$(cat "$file")"; fi
  done
}; answer'

fetch() { git fetch --quiet --force --no-tags --no-write-fetch-head "$@"; }

update() {
  advertised=$(git ls-remote --symref "$MIRROR_URL" HEAD) || return
  default=$(printf '%s\n' "$advertised" | awk '$1 == "ref:" && $3 == "HEAD" { print $2 }')
  # A renamed default branch comes first, or pruning would leave HEAD with no commit for a moment.
  if [ -n "$default" ] && [ "$default" != "$(git symbolic-ref HEAD)" ] && fetch "$MIRROR_URL" "$default:$default"; then
    git symbolic-ref HEAD "$default"
  fi
  fetch --prune "$MIRROR_URL" 'refs/heads/*:refs/heads/*' 'refs/tags/*:refs/tags/*' 'refs/majordomus/*:refs/majordomus/*' &&
    git rev-parse --quiet --verify HEAD >/dev/null &&
    touch "$GIT_DIR/fetched"
}

# A shell takes a signal only while it waits for the background.
trap 'kill "$!" 2>/dev/null || :; exit 0' TERM INT
while :; do
  update &
  wait "$!" || echo 'The fetch failed, or the remote has no default branch. The mirror keeps what it has.' >&2
  sleep "${MIRROR_PERIOD_SECONDS:-10}" &
  wait "$!"
done
