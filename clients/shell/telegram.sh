#!/usr/bin/env bash
# A Telegram bot with no client library: grpcurl, curl and jq. Needs TELEGRAM_TOKEN.
# shellcheck disable=SC2016 # The $names in single quotes are jq's.
set -euo pipefail
shopt -s inherit_errexit
: "${TELEGRAM_TOKEN:?set it to the token of your bot}"

# Makes one call. The request is built by jq, with this function's other arguments, from stdin.
onereply() {
  jq -c "${@:2}" | grpcurl -plaintext -emit-defaults -max-time 45 -d @ \
    "${ONEREPLY_ADDR:-127.0.0.1:7375}" "onereply.v1.CoordinatorService/$1"
}

# The URL goes through a pipe, so that the token does not show in the list of processes.
telegram() {
  curl --silent --show-error --fail --max-time 45 -H 'Content-Type: application/json' -d @- \
    --config <(echo "url = ${TELEGRAM_API:-https://api.telegram.org}/bot$TELEGRAM_TOKEN/$1")
}

# Stands in for your model. It has the lease's 60 s; call CheckVersion in a loop for longer.
llm() {
  sleep 1
  jq -Rrs '"You said: " + (rtrimstr("\n") | split("\n") | join(" / "))'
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
        }' <<<"$update" >/dev/null || { sleep 1; break; }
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
    parts=$(onereply Commit --rawfile text <(printf %s "$reply") '{token, outbox: [{text: $text}]}' \
      <<<"$turn" | jq -c '.unsent[]') || return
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
