# promtool test rules docs/alerts-test.yml
rule_files: [alerts.yml]
tests:
  - name: one node dies, and later the other
    interval: 1m
    input_series:
      - {series: 'up{job="tallystream", instance="a"}', values: 1x4 0x20}
      - {series: 'up{job="tallystream", instance="b"}', values: 1x14 0x10}
      - {series: 'tally_up{instance="a", server="kafka"}', values: 1x4 stale}
      - {series: 'tally_up{instance="b", server="kafka"}', values: 1x14 stale}
    alert_rule_test:
      - {eval_time: 6m, alertname: TallyNodeDown, exp_alerts: []}
      - eval_time: 7m
        alertname: TallyNodeDown
        exp_alerts:
          - exp_labels: {severity: ticket, job: tallystream, instance: a}
            exp_annotations: {summary: The node a does not answer}
      - {eval_time: 16m, alertname: TallyAllNodesDown, exp_alerts: []}
      - eval_time: 17m
        alertname: TallyAllNodesDown
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: No api node answers}

  - name: MySQL hangs
    interval: 1m
    input_series:
      - {series: 'tally_up{server="kafka"}', values: 1x30}
      - {series: 'tally_up{server="redis"}', values: 1x30}
      - {series: 'tally_up{server="mysql"}', values: 1x4 0x25}
      - {series: 'tally_ready{store="mysql"}', values: 1x4 NaN+0x25}
    alert_rule_test:
      - {eval_time: 6m, alertname: TallyServerDown, exp_alerts: []}
      - eval_time: 7m
        alertname: TallyServerDown
        exp_alerts:
          - exp_labels: {severity: page, server: mysql}
            exp_annotations: {summary: mysql does not answer}
      - {eval_time: 30m, alertname: TallyNotReady, exp_alerts: []}

  - name: the processors are stuck, and one of two nodes cannot tell
    interval: 1m
    input_series:
      - {series: 'tally_lag_seconds{instance="a", stage="processors"}', values: 0+60x10}
      - {series: 'tally_lag_seconds{instance="b", stage="processors"}', values: NaN+0x10}
      - {series: 'tally_lag_seconds{instance="a", stage="redis"}', values: 0x10}
    alert_rule_test:
      - {eval_time: 6m, alertname: TallyLagging, exp_alerts: []}
      - eval_time: 7m
        alertname: TallyLagging
        exp_alerts:
          - exp_labels: {severity: page, stage: processors}
            exp_annotations: {summary: processors trails by 420 s}

  - name: a horizon is swept for hours
    interval: 1m
    input_series:
      - {series: tally_forgetting_seconds, values: 0+60x400}
      - {series: 'tally_lag_records{stage="processors"}', values: 8x400}
      - {series: 'tally_lag_seconds{stage="processors"}', values: 0x400}
    alert_rule_test:
      - {eval_time: 6h, alertname: TallyForgettingSlowly, exp_alerts: []}
      - {eval_time: 6h1m, alertname: TallyLagging, exp_alerts: []}
      - eval_time: 6h1m
        alertname: TallyForgettingSlowly
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: A horizon is still being swept after six hours}

  - name: a batch is left open
    interval: 1m
    input_series:
      - {series: tally_batch_open_seconds, values: 604680+60x5}
    alert_rule_test:
      - {eval_time: 2m, alertname: TallyBatchOpen, exp_alerts: []}
      - eval_time: 3m
        alertname: TallyBatchOpen
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "A batch has been open for a week, and horizons wait for it"}

  - name: one route fails, beside a few failures, callers' mistakes and a health check
    interval: 1m
    input_series:
      - {series: 'tally_http_requests_total{route="GET /v1/top", status="200"}', values: 0+90x20}
      - {series: 'tally_http_requests_total{route="GET /v1/top", status="503"}', values: 0+10x20}
      - {series: 'tally_http_requests_total{route="GET /v1/items", status="200"}', values: 0+50x20}
      - {series: 'tally_http_requests_total{route="GET /v1/items", status="400"}', values: 0+50x20}
      - {series: 'tally_http_requests_total{route="GET /v1/items", status="503"}', values: 0+1x20}
      - {series: 'tally_http_requests_total{route="GET /health", status="503"}', values: 0+10x20}
    alert_rule_test:
      - {eval_time: 4m, alertname: TallyHttpErrors, exp_alerts: []}
      - eval_time: 10m
        alertname: TallyHttpErrors
        exp_alerts:
          - exp_labels: {severity: page, route: GET /v1/top}
            exp_annotations: {summary: Over 5% of the requests to GET /v1/top fail}

  - name: one route is slow
    interval: 1m
    input_series:
      - {series: 'tally_http_latency_seconds_bucket{route="GET /v1/top", le="1.0"}', values: 0+95x20}
      - {series: 'tally_http_latency_seconds_bucket{route="GET /v1/top", le="2.5"}', values: 0+100x20}
      - {series: 'tally_http_latency_seconds_bucket{route="GET /v1/top", le="+Inf"}', values: 0+100x20}
      - {series: 'tally_http_latency_seconds_bucket{route="GET /v1/items", le="1.0"}', values: 0+999x20}
      - {series: 'tally_http_latency_seconds_bucket{route="GET /v1/items", le="2.5"}', values: 0+1000x20}
      - {series: 'tally_http_latency_seconds_bucket{route="GET /v1/items", le="+Inf"}', values: 0+1000x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: TallyHttpSlow, exp_alerts: []}
      - eval_time: 15m
        alertname: TallyHttpSlow
        exp_alerts:
          - exp_labels: {severity: ticket, route: GET /v1/top}
            exp_annotations: {summary: Over 1% of the requests to GET /v1/top take more than a second}
