# Rules for Prometheus. monitoring.md says what each means; alerts-test.yml tests them.
groups:
  - name: tallystream
    rules:
      - alert: TallyAllNodesDown
        expr: absent(tally_up)
        for: 2m
        labels: {severity: page}
        annotations: {summary: "No api node answers"}
      - alert: TallyNodeDown
        expr: up{job=~"tally.*"} == 0
        for: 2m
        labels: {severity: ticket}
        annotations: {summary: "The node {{ $labels.instance }} does not answer"}
      - alert: TallyServerDown
        expr: max by (server) (tally_up) == 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.server }} does not answer"}
      - alert: TallyLagging
        expr: max by (stage) (tally_lag_seconds) > 60
        for: 5m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.stage }} trails by {{ $value }} s"}
      - alert: TallyForgettingSlowly
        expr: max(tally_forgetting_seconds) > 6 * 3600
        labels: {severity: ticket}
        annotations: {summary: "A horizon is still being swept after six hours"}
      - alert: TallyNotReady
        expr: max by (store) (tally_ready) == 0
        for: 15m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.store }} is still being rebuilt"}
      - alert: TallyRebuilt
        expr: sum by (store) (increase(tally_projection_rebuilds_total[15m])) > 0
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.store }} lost data and was filled again"}
      - alert: TallyWritesFailing
        expr: sum by (store) (rate(tally_projection_failures_total[2m])) > 0
        for: 5m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.store }} takes no writes"}
      - alert: TallyHttpErrors
        expr: >-
          sum by (route) (rate(tally_http_requests_total{route=~".* /v1/.*", status=~"5.."}[5m]))
          / sum by (route) (rate(tally_http_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: page}
        annotations: {summary: "Over 5% of the requests to {{ $labels.route }} fail"}
      - alert: TallyHttpSlow
        expr: >-
          histogram_quantile(0.99,
          sum by (route, le) (rate(tally_http_latency_seconds_bucket{route=~".* /v1/.*"}[5m]))) > 1
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "Over 1% of the requests to {{ $labels.route }} take more than a second"}
      - alert: TallyLosingLocks
        expr: sum(increase(tally_lock_losses_total[30m])) > 20
        labels: {severity: ticket}
        annotations: {summary: "Nodes keep stalling past their leases"}
      - alert: TallyRejecting
        expr: sum(increase(tally_rejects_total[15m])) > 0
        labels: {severity: ticket}
        annotations: {summary: "Producers send invalid records"}
      - alert: TallyBatchOpen
        expr: max(tally_batch_open_seconds) > 7 * 86400
        labels: {severity: ticket}
        annotations: {summary: "A batch has been open for a week, and horizons wait for it"}
      - alert: TallyQueueBacklog
        expr: max by (queue) (tally_queue_backlog) > 10000
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "Workers trail the queue {{ $labels.queue }}"}
      - alert: TallyDeadJobs
        expr: max by (queue) (tally_queue_dead) > 0
        labels: {severity: ticket}
        annotations: {summary: "The queue {{ $labels.queue }} has dead jobs"}
