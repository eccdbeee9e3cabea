# Prometheus alert rules for onereply. They assume one scrape job for each cluster.
groups:
  - name: onereply
    rules:
      - alert: OnereplyStoreDown
        expr: onereply_store_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "Sidecar {{ $labels.instance }} cannot use its store, so its calls fail."
          description: "Run `onereply doctor` against it. Check etcd's quorum, or the data directory's disk."

      - alert: OnereplyStoreFull
        expr: max by (job) (onereply_store_full) == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "etcd is near its quota, so new messages are refused."
          description: "Run `onereply doctor`. Let workers catch up, drop dead letters, or raise the quota."

      - alert: OnereplyStoreUnwatched
        expr: min by (job) (onereply_store_upkeep_failing) == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "No sidecar can measure or compact etcd, so it may fill up."
          description: "`onereply doctor` has the cause. Drop this rule if etcd compacts itself."

      - alert: OnereplyRepliesOverdue
        expr: max by (job) (onereply_oldest_due_seconds) > 30
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "A conversation has waited {{ $value | humanizeDuration }} for a worker."
          description: "`onereply doctor` names the bot. Start its workers, or raise their concurrency."

      - alert: OnereplyMessagesRefused
        expr: sum by (job) (rate(onereply_calls_total{method="arrive", outcome="resource_exhausted"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "New messages keep being refused."
          description: "The bot's log has the limit that was met. `onereply ls --sort pending --descending` finds a full conversation."

      - alert: OnereplyLeasesLapsing
        expr: >
          sum by (job) (rate(onereply_lapsed_leases_total[10m]))
          / sum by (job) (rate(onereply_calls_total{method="try_acquire", outcome="acquired"}[10m]))
          > 0.05
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of turns end with their lease running out."
          description: "Look for workers that crash, block their event loop, or run longer than --max-turn."

      - alert: OnereplyDeadLetters
        expr: max by (job) (onereply_dead_letters) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} dead letters await an operator."
          description: "`onereply dead` shows their errors. Fix the cause, then requeue or drop them."

      - alert: OnereplyCorruptRecord
        expr: sum by (job) (increase(onereply_corrupt_records_total[2h])) > 0
        labels: { severity: warning }
        annotations:
          summary: "A stored record cannot be read."
          description: "The sidecar's log names the conversation. Restore a backup, or run `onereply discard` on it."
