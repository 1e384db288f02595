#!/bin/sh
# Fetches uv and a few Python packages, so that tests can run real Python servers offline. Usage: python.sh FOLDER
set -eu

folder=$1
rm -rf "$folder"
python3 -m pip install --quiet --target "$folder" uv==0.13.15
# Servers on MCP's first SDK are common, and speak an older revision than those on its second.
python3 -m pip download --quiet --dest "$folder/wheels" mcp==2.4.1 mcp-server-time==2026.10.19 inflection==0.5.1
python3 -m pip download --quiet --dest "$folder/wheels" mcp==1.30.0

cat >"$folder/uv.toml" <<END
offline = true
no-index = true
python-downloads = "never"
find-links = ['$folder/wheels']
cache-dir = '$folder/cache'
END
