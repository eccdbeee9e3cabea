#!/usr/bin/env bash
# A Telegram bot with no client library: grpcurl, curl and jq. Needs TELEGRAM_TOKEN.
# shellcheck disable=SC2016 # The $names in single quotes are jq's.
set -euo pipefail
shopt -s inherit_errexit
: "${TELEGRAM_TOKEN:?set it to the token of your bot}"
readonly DEADLINE_EXCEEDED=68 UNAVAILABLE=78

# Makes one call, and repeats it through an outage. The request is built by jq, with this
# function's other arguments, from stdin.
onereply() {
  local request code
  request=$(jq -c "${@:2}") || return
  until grpcurl -plaintext -emit-defaults -connect-timeout 3 -max-time 45 -d @ \
    "${ONEREPLY_ADDR:-127.0.0.1:7375}" "onereply.v1.CoordinatorService/$1" <<<"$request"; do
    code=$? # 1 without a connection, else 64 plus the gRPC status.
    ((code == 1 || code == DEADLINE_EXCEEDED || code == UNAVAILABLE)) || return "$code"
    sleep 1
  done
}

# The URL goes through a pipe, so that the token does not show in the list of processes.
telegram() {
  curl --silent --show-error --fail --max-time 45 -H 'Content-Type: application/json' -d @- \
    --config <(echo "url = ${TELEGRAM_API:-https://api.telegram.org}/bot$TELEGRAM_TOKEN/$1")
}

# Stands in for your model. It has the lease's 60 s; call CheckVersion in a loop for longer.
llm() {
  sleep 1
  jq -nr --rawfile text /dev/stdin '"You said: " + ($text | rtrimstr("\n") | split("\n") | join(" / "))'
}

# Turns a text into an outbox. Telegram takes 4,096 UTF-16 units at a time, and no blank message.
# With --raw-input, jq 1.6 would garble the characters that straddle its buffers.
outbox() {
  jq -n --rawfile text /dev/stdin 'def parts: select(. != "")
    | ([foreach explode[] as $c (0; . + if $c > 65535 then 2 else 1 end; select(. <= 4096))]
      | length) as $fits
    | (if $fits == length then . else .[:$fits] | match("\\A[\\s\\S]*\\s").string // . end) as $part
    | $part, (.[$part | length:] | parts);
    [{text: ($text | parts | select(test("\\S")))}]'
}

# Waiting for room in one conversation would hold up all the others, so its user is told instead.
turn_down() {
  jq '.message | {chat_id: "\(.chat.id)", text: "I could not take that. Please say it again later."}' |
    telegram sendMessage >/dev/null || true
}

# Telegram forgets an update once a higher offset is asked for: only after Arrive, then.
receive() {
  local offset=0 updates update
  while true; do
    updates=$(telegram getUpdates <<<"{\"offset\": $offset, \"timeout\": 30}") || { sleep 1; continue; }
    while read -r update; do
      if jq -e '.message.text' <<<"$update" >/dev/null; then
        onereply Arrive '.message | {
          bot: "shell", conversation: "\(.chat.id)", messageId: "\(.message_id)",
          order: .message_id, content: {text: "\(.from.first_name): \(.text)"}
        }' <<<"$update" >/dev/null || turn_down <<<"$update"
      fi
      offset=$(jq '.update_id + 1' <<<"$update")
    done < <(jq -c '.result[]' <<<"$updates")
  done
}

answer() {
  local turn=$1 parts part reply status
  parts=$(jq -c '.unsent[]' <<<"$turn") # A committed reply that its sender did not finish.
  if [[ -z $parts ]]; then
    reply=$(jq -r '.messages[].content.text' <<<"$turn" | llm) || return
    # If the user has said more meanwhile, Commit returns no parts, and the draft is dropped.
    parts=$(onereply Commit --slurpfile parts <(printf %s "$reply" | outbox) \
      '{token, outbox: $parts[0]}' <<<"$turn" | jq -c '.unsent[]') || return
  fi
  while read -r part && [[ -n $part ]]; do
    jq --arg chat "$(jq -r .conversation <<<"$turn")" '{chat_id: $chat, text: .content.text}' <<<"$part" |
      telegram sendMessage >/dev/null || return
    status=$(onereply Ack "{token, sentCount: $(jq '.index + 1' <<<"$part")}" <<<"$turn" |
      jq -r .status) || return
    [[ $status == TURN_STATUS_CURRENT ]] || break
  done <<<"$parts"
}

work() {
  local turn
  while true; do
    turn=$(onereply TryAcquire -n '{bot: "shell", holder: "telegram.sh", wait: "30s"}' |
      jq -c '.turn // empty') || sleep 1
    if [[ -n $turn ]] && ! answer "$turn"; then
      onereply Release '{token, failure: {message: "see the log of telegram.sh"}}' \
        <<<"$turn" >/dev/null || true
    fi
  done
}

receive &
receiver=$!
trap 'kill $receiver' EXIT
work
