#!/bin/sh
# Made by `ponytail export plugin`. Runs the runner for this platform, else the JS host. It never blocks a prompt.
here=${0%[/\\]*}
case $(uname -sm) in
  "Linux x86_64") runner=linux-x64/ponytail ;;
  "Linux aarch64") runner=linux-arm64/ponytail ;;
  "Darwin arm64") runner=darwin-arm64/ponytail ;;
  "Darwin x86_64") runner=darwin-x64/ponytail ;;
  MINGW* | MSYS* | CYGWIN*) runner=win32-x64/ponytail.exe ;;
  *) runner=none ;;
esac
[ -x "$here/VERSION-$runner" ] && exec "$here/VERSION-$runner" "$@"
host=$here/../js/adapters/js/dist/launcher.js
[ -f "$host" ] && command -v node >/dev/null && exec node "$host" "$@"

why="ponytail is off: its plugin has no runner for this system, and cannot use Node.js. Install Node.js 20 or later."
case $1:$2:$3 in
  hook:*:session-start) echo "{\"systemMessage\": \"$why\"}" ;;
  hook:copilot:prompt)
    said=${COPILOT_PLUGIN_DATA:-$here}/.ponytail-said
    [ ! -e "$said" ] && { mkdir -p "${said%/*}" && touch "$said"; } 2>/dev/null && echo "{\"additionalContext\": \"Tell the user: $why\"}" ;;
  hook:* | ::) ;;
  *) echo "$why" >&2; exit 1 ;;
esac
exit 0
