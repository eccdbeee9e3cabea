#!/usr/bin/env bash
# Shows that the simulation can fail: breaks one safeguard at a time in a copy of the source,
# and expects a failing seed for each.
set -euo pipefail
root=$(git rev-parse --show-toplevel)
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git -C "$root" ls-files -z | tar -C "$root" --null -T - -cf - | tar -C "$copy" -xmf -
cd "$copy/server"
export CARGO_TARGET_DIR="$root/target/teeth"

broken() {
    local safeguard=$1 file=src/$2 output
    cp "$file" "$copy/intact"
    FROM=$3 TO=$4 perl -pi -e 's/\Q$ENV{FROM}\E/$ENV{TO}/' "$file"
    if cmp -s "$file" "$copy/intact"; then
        echo "$safeguard: $file no longer has the code to break" >&2
        exit 1
    fi
    output=$(cargo test --quiet --test simulation promises 2>&1) || true
    if ! grep -Eq 'seed [0-9]+ failed' <<<"$output"; then
        printf '%s\n%s: the simulation did not notice\n' "$output" "$safeguard" >&2
        exit 1
    fi
    echo "$safeguard: $(grep -Eom1 'seed [0-9]+ failed' <<<"$output")"
    grep -A2 -m1 'panicked at' <<<"$output" | tail -n 2
    cp "$copy/intact" "$file"
}

# A failure means something only if the intact copy passes.
export SEEDS=0..60
cargo test --quiet --test simulation promises

broken "version check" rules/inbox.rs 'stale = !lease.holding.sealed' 'stale = false'
broken "fence" rules/lease.rs 'lease.holding.fence == token.fence && lease.secret == token.secret' 'true'
broken "duplicate check" rules/inbox.rs '!step.has_seen(&self.id)' 'true'
broken "outbox" rules/outbox.rs 'outbox.sent == outbox.part_count()' 'outbox.sent >= outbox.part_count().min(1)'
broken "unknown outcome taken as missed" layout/mod.rs '(true, _) => Fate::Landed' '(true, _) => Fate::Missed'
broken "unknown outcome taken as landed" layout/mod.rs '(false, true) => Fate::Missed' '(false, true) => Fate::Landed'
