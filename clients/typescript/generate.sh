#!/bin/sh
# Writes the protobuf codec and its types into the given directory.
set -eu
cd "$(dirname "$0")"
flags='--target static-module --wrap commonjs --root onereply --path ../../proto --force-number
  --no-create --no-verify --no-convert --no-delimited --no-typeurl --no-service'
# The types are made from the comments, which the code itself can do without.
node_modules/.bin/pbjs $flags --dts --out "$1/coordinator.js" onereply/v1/coordinator.proto
node_modules/.bin/pbjs $flags --no-comments --out "$1/coordinator.js" onereply/v1/coordinator.proto
# Naming the member of a oneof deletes the others, which puts each answer on V8's slow path.
grep -v '^ *message.response = "' "$1/coordinator.js" >"$1/code" && mv "$1/code" "$1/coordinator.js"
# With --force-number this import is unused, and "long" is not a dependency of ours.
grep -v '^import Long' "$1/coordinator.d.ts" >"$1/types" && mv "$1/types" "$1/coordinator.d.ts"
