#!/usr/bin/env bash
# The last commit, installed as users install it. Its demo must run in any folder and leave only its graph and report,
# and its explorer must give pages and the editor.
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH

explore() {
  coproc explorer { cd "$1/work" && TMPDIR="$1/tmp" exec "$scratch/venv/bin/lineagraph" explore --no-browser --port 0; }
  local process=$explorer_PID address page status=0
  read -r address <&"${explorer[0]}"
  for page in "cell/ABp:The likeliest sender" "query:Named queries" "editor/index.js:EditorView"; do
    curl --silent --fail --noproxy 127.0.0.1 --output "$scratch/page" "${address/\/\?//${page%%:*}?}" &&
      grep --quiet "${page#*:}" "$scratch/page" || { echo "The explorer lacks $page"; status=1; }
  done
  kill "$process"
  wait "$process" && return "$status"
}

git clone --quiet "$project" "$scratch/clone"
python3 -m pip wheel --quiet --no-deps --wheel-dir "$scratch" "$scratch/clone"
python3 -m venv "$scratch/venv"
for package in "$scratch"/*.whl "git+file://$scratch/clone"; do
  "$scratch/venv/bin/pip" install --quiet "$package"
  place=$(mktemp -d "$scratch/a user's folder.XXXX")
  mkdir "$place/work" "$place/tmp"
  (cd "$place/work" && TMPDIR="$place/tmp" "$scratch/venv/bin/lineagraph" demo)
  explore "$place"
  diff <(cd "$place" && find . -mindepth 2 -maxdepth 2 | sort) <(printf './work/%s\n' demo-report.html lineagraph.db)
  "$scratch/venv/bin/pip" uninstall --quiet --yes lineagraph
  echo "The demo and the explorer run from $package"
done
