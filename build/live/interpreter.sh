#!/bin/sh
# Scores the toolshim's interpreter on the SmolLM3 that prepare.sh has put into the folder $1. THREADS limits the model's.
set -eu

cache=$1
here=$(dirname "$0")
work=$(mktemp -d)
. "$here/ollama.sh"
trap 'kill "$server"; rm -rf "$work"' EXIT

cat >"$work/Modelfile" <<END
FROM $cache/smollm3-3b.gguf
TEMPLATE """$(cat "$here/smollm3.gotmpl")
"""
PARAMETER num_thread ${THREADS:-0}
END
"$ollama" create smollm3 --file "$work/Modelfile" 2>"$work/create.log" || { cat "$work/create.log"; exit 1; }
go test ./backend/model/provider/toolshim -run OnARealModel -count 1 -v -timeout 1h -ollama "http://$OLLAMA_HOST/v1" -model smollm3
