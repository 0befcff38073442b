#!/bin/sh
# Runs shouldertap under a Node that works. A coding agent starts this at every step, so it uses
# the shell's own commands. run.cmd does the same on Windows.

case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
main=$here/../pkg/js/cli/main.js

# `doctor` sets SHOULDERTAP_PROBE, to hear what a hook otherwise keeps to itself.
if [ "$1" = hook ] && [ -z "$SHOULDERTAP_PROBE" ]; then
  case " $* " in
    *" --checks "*) [ -e ~/.local/state/shouldertap/checks-on ] || exit 0 ;;
  esac
  exec 2>/dev/null
fi

works() {
  # A relative folder on PATH would run a `node` that the project holds.
  case $1 in /* | ?:*) [ -x "$1" ] || return ;; *) return 1 ;; esac
  case $("$1" --version </dev/null 2>/dev/null) in
    v20.19.* | v20.[2-9][0-9].* | v2[1-9].* | v[3-9][0-9].* | v[1-9][0-9][0-9].*) node=$1 ;;
    *) return 1 ;;
  esac
}

find_node() {
  [ -r "$here/node-path" ] && IFS= read -r node <"$here/node-path" && works "$node" && return
  rest=$PATH:
  while [ -n "$rest" ]; do
    works "${rest%%:*}/node" && return
    rest=${rest#*:}
  done
  data=${XDG_DATA_HOME:-$HOME/.local/share}
  for folder in \
    "${HOMEBREW_PREFIX:-/opt/homebrew}"/bin \
    "${HOMEBREW_PREFIX:-/opt/homebrew}"/opt/node@*/bin \
    "${HOMEBREW_PREFIX:-/home/linuxbrew/.linuxbrew}"/bin \
    "${N_PREFIX:-/usr/local}"/bin \
    "${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin \
    "${FNM_DIR:-$data/fnm}"/node-versions/*/installation/bin \
    "$HOME/Library/Application Support/fnm"/node-versions/*/installation/bin \
    "${VOLTA_HOME:-$HOME/.volta}"/tools/image/node/*/bin \
    "${MISE_DATA_DIR:-$data/mise}"/installs/node/*/bin \
    "${ASDF_DATA_DIR:-$HOME/.asdf}"/installs/nodejs/*/bin \
    "$HOME"/.nodenv/versions/*/bin \
    "$HOME"/.nix-profile/bin; do
    works "$folder/node" && return
  done
  return 1
}

if ! find_node; then
  echo "shouldertap: no Node 20.19 or later was found" >&2
  [ "$1" = hook ] && exit 0
  exit 1
fi
[ "$1" = hook ] || exec "$node" "$main" "$@"

# Agents take other statuses for an order to block.
"$node" "$main" "$@" && [ -n "$SHOULDERTAP_PROBE" ] && echo "shouldertap: the hook ran" >&2
exit 0
