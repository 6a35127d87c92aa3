# promtool test rules alerts.test.yaml.
rule_files: [alerts.yaml]
tests:
  - name: an empty buffer pages, unless no server is wanted
    interval: 1m
    input_series:
      - {series: 'rollstream_fleet_servers{namespace="eu", name="game", revision="a", state="ready"}', values: 8 0x9}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="game", revision="a", state="allocated"}', values: 50x10}
      - {series: 'rollstream_fleet_spare{namespace="eu", name="game"}', values: 8x10}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="off", revision="a", state="ready"}', values: 0x10}
      - {series: 'rollstream_fleet_spare{namespace="eu", name="off"}', values: 0x10}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="rolling", revision="a", state="ready"}', values: 0x10}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="rolling", revision="b", state="ready"}', values: 8x10}
      - {series: 'rollstream_fleet_spare{namespace="eu", name="rolling"}', values: 8x10}
    promql_expr_test:
      - {expr: &empty 'count by (name) (ALERTS{alertname="RollstreamNoReadyServers", alertstate="firing"})', eval_time: 2m}
      - {expr: *empty, eval_time: 3m, exp_samples: [{labels: '{name="game"}', value: 1}]}

  - name: crashing matches page at the first evaluation, once for both orchestrators
    interval: 1m
    input_series:
      - {series: 'rollstream_rollout_crashing{name="game", pod="a"}', values: 0 1 1 0}
      - {series: 'rollstream_rollout_crashing{name="game", pod="b"}', values: 0 1 1 0}
      - {series: 'rollstream_rollout_crashing{name="lobby", pod="a"}', values: 0x3}
    promql_expr_test:
      - {expr: &crashing 'count by (name) (ALERTS{alertname="RollstreamMatchesCrashing", alertstate="firing"})', eval_time: 0m}
      - {expr: *crashing, eval_time: 1m, exp_samples: [{labels: '{name="game"}', value: 1}]}
      - {expr: *crashing, eval_time: 3m}

  - name: a full fleet pages, unless it has free slots, waits in Reserved, or is scaled to 0
    interval: 1m
    input_series:
      - {series: 'rollstream_fleet_servers{namespace="eu", name="full", revision="a", state="ready"}', values: 0x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="full", revision="a", state="allocated"}', values: 50x5}
      - {series: 'rollstream_fleet_spare{namespace="eu", name="full"}', values: 0x5}
      - {series: 'rollstream_fleet_desired{namespace="eu", name="full"}', values: 50x5}
      - {series: 'rollstream_fleet_free_slots{namespace="eu", name="full", autoscaled="false"}', values: 0x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="dense-full", revision="a", state="ready"}', values: 0x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="dense-full", revision="a", state="allocated"}', values: 5x5}
      - {series: 'rollstream_fleet_spare{namespace="eu", name="dense-full"}', values: 0x5}
      - {series: 'rollstream_fleet_desired{namespace="eu", name="dense-full"}', values: 5x5}
      - {series: 'rollstream_fleet_free_slots{namespace="eu", name="dense-full", autoscaled="true"}', values: 0x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="dense", revision="a", state="ready"}', values: 0x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="dense", revision="a", state="allocated"}', values: 5x5}
      - {series: 'rollstream_fleet_spare{namespace="eu", name="dense"}', values: 0x5}
      - {series: 'rollstream_fleet_desired{namespace="eu", name="dense"}', values: 5x5}
      - {series: 'rollstream_fleet_free_slots{namespace="eu", name="dense", autoscaled="false"}', values: 9x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="dense-growing", revision="a", state="ready"}', values: 0x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="dense-growing", revision="a", state="allocated"}', values: 5x5}
      - {series: 'rollstream_fleet_spare{namespace="eu", name="dense-growing"}', values: 1x5}
      - {series: 'rollstream_fleet_desired{namespace="eu", name="dense-growing"}', values: 6x5}
      - {series: 'rollstream_fleet_free_slots{namespace="eu", name="dense-growing", autoscaled="true"}', values: 9x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="tallied", revision="a", state="ready"}', values: 0x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="tallied", revision="a", state="allocated"}', values: 5x5}
      - {series: 'rollstream_fleet_spare{namespace="eu", name="tallied"}', values: 4x5}
      - {series: 'rollstream_fleet_desired{namespace="eu", name="tallied"}', values: 9x5}
      - {series: 'rollstream_fleet_free_slots{namespace="eu", name="tallied", autoscaled="false"}', values: 9x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="reserving", revision="a", state="ready"}', values: 0x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="reserving", revision="a", state="allocated"}', values: 5x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="reserving", revision="a", state="reserved"}', values: 4x5}
      - {series: 'rollstream_fleet_spare{namespace="eu", name="reserving"}', values: 0x5}
      - {series: 'rollstream_fleet_desired{namespace="eu", name="reserving"}', values: 9x5}
      - {series: 'rollstream_fleet_free_slots{namespace="eu", name="reserving", autoscaled="false"}', values: 0x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="closing", revision="a", state="ready"}', values: 0x5}
      - {series: 'rollstream_fleet_servers{namespace="eu", name="closing", revision="a", state="allocated"}', values: 5x5}
      - {series: 'rollstream_fleet_spare{namespace="eu", name="closing"}', values: 0x5}
      - {series: 'rollstream_fleet_desired{namespace="eu", name="closing"}', values: 0x5}
      - {series: 'rollstream_fleet_free_slots{namespace="eu", name="closing", autoscaled="false"}', values: 0x5}
    promql_expr_test:
      - expr: *empty
        eval_time: 3m
        exp_samples:
          - {labels: '{name="full"}', value: 1}
          - {labels: '{name="dense-full"}', value: 1}
          - {labels: '{name="tallied"}', value: 1}

  - name: a spec that cannot be used alerts after a minute
    interval: 1m
    input_series:
      - {series: 'rollstream_fleet_spec_unusable{namespace="eu", name="game"}', values: 0 1x4}
      - {series: 'rollstream_fleet_spec_unusable{namespace="eu", name="sound"}', values: 0x5}
    promql_expr_test:
      - {expr: &unusable 'count by (name) (ALERTS{alertname="RollstreamSpecUnusable", alertstate="firing"})', eval_time: 1m}
      - {expr: *unusable, eval_time: 2m, exp_samples: [{labels: '{name="game"}', value: 1}]}

  - name: a low buffer is not hidden by two actuators, and a busy fleet just under its floor is left alone
    interval: 1m
    input_series:
      - {series: 'rollstream_fleet_servers{pod="1", namespace="eu", name="low", revision="a", state="ready"}', values: 4x10}
      - {series: 'rollstream_fleet_servers{pod="2", namespace="eu", name="low", revision="a", state="ready"}', values: 4x10}
      - {series: 'rollstream_fleet_floor{pod="1", namespace="eu", name="low"}', values: 10x10}
      - {series: 'rollstream_fleet_floor{pod="2", namespace="eu", name="low"}', values: 10x10}
      - {series: 'rollstream_fleet_servers{pod="1", namespace="eu", name="busy", revision="a", state="ready"}', values: 194x10}
      - {series: 'rollstream_fleet_floor{pod="1", namespace="eu", name="busy"}', values: 221x10}
    alert_rule_test:
      - {alertname: RollstreamBufferLow, eval_time: 4m}
      - alertname: RollstreamBufferLow
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: eu, name: low}
            exp_annotations:
              summary: eu/low has under half of its floor Ready
              description: Servers start more slowly than players take them. Check the cluster's room, or raise the buffer.
              runbook_url: docs/when-things-go-wrong.md#rollstreambufferlow

  - name: a phase alerts once, however many orchestrators report it
    interval: 1m
    input_series:
      - {series: 'rollstream_rollout_phase{pod="1", name="stuck", phase="Stalled"}', values: 1x12}
      - {series: 'rollstream_rollout_phase{pod="2", name="stuck", phase="Stalled"}', values: 1x12}
      - {series: 'rollstream_rollout_phase{pod="1", name="brief", phase="Stalled"}', values: 1x5 0x6}
      - {series: 'rollstream_rollout_phase{pod="1", name="brief", phase="RolledBack"}', values: 0x5 1x6}
    promql_expr_test:
      - {expr: &phases 'count by (alertname, name) (ALERTS{name!="", alertstate="firing"})', eval_time: 5m}
      - expr: *phases
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="RollstreamRolloutStalled", name="stuck"}', value: 1}
          - {labels: '{alertname="RollstreamRolledBack", name="brief"}', value: 1}

  - name: an overdue match fires once for all orchestrators, unless it ends within five minutes
    interval: 1m
    input_series:
      - {series: 'rollstream_rollout_overdue_matches{pod="1", name="endless"}', values: 0 3x9}
      - {series: 'rollstream_rollout_overdue_matches{pod="2", name="endless"}', values: 0 3x9}
      - {series: 'rollstream_rollout_overdue_matches{pod="1", name="overtime"}', values: 0 1x3 0x5}
    promql_expr_test:
      - {expr: &overdue 'count by (name) (ALERTS{alertname="RollstreamMatchOverdue", alertstate="firing"})', eval_time: 4m}
      - {expr: *overdue, eval_time: 6m, exp_samples: [{labels: '{name="endless"}', value: 1}]}

  - name: a service is down when no replica is ready, or none is scraped
    interval: 1m
    input_series:
      - {series: 'rollstream_ready{pod="1", component="ingest"}', values: 1x10}
      - {series: 'rollstream_ready{pod="2", component="ingest"}', values: 0x10}
      - {series: 'rollstream_ready{pod="3", component="orchestrator"}', values: 1 0x9}
      - {series: 'rollstream_ready{pod="4", component="actuator"}', values: 1 stale}
    promql_expr_test:
      - {expr: &down 'count by (component) (ALERTS{alertname="RollstreamServiceDown", alertstate="firing"})', eval_time: 3m}
      - expr: *down
        eval_time: 4m
        exp_samples: [{labels: '{component="orchestrator"}', value: 1}, {labels: '{component="actuator"}', value: 1}]

  - name: nothing fires while all is well, and each trouble does once it has lasted
    interval: 1m
    input_series:
      - {series: 'rollstream_ready{component="ingest"}', values: 1x60}
      - {series: 'rollstream_ready{component="orchestrator"}', values: 1x60}
      - {series: 'rollstream_ready{component="actuator"}', values: 1x60}
      - {series: 'rollstream_lifeline_steps_total{outcome="applied"}', values: 0x20 1+1x39}
      - {series: 'rollstream_rollout_fresh{cluster_name="eu", name="a"}', values: 1x20 0x39}
      - {series: 'rollstream_rollout_fresh{cluster_name="eu", name="b"}', values: 1x20 0x39}
      - {series: 'rollstream_event_to_command_seconds_bucket{le="0.25"}', values: 0+10x20 200x39}
      - {series: 'rollstream_event_to_command_seconds_bucket{le="15.0"}', values: 0+10x60}
      - {series: 'rollstream_event_to_command_seconds_bucket{le="+Inf"}', values: 0+10x60}
      - {series: 'rollstream_commands_total{action="retire", outcome="refused"}', values: 0+5x60}
      - {series: 'rollstream_commands_total{action="scale", outcome="failed"}', values: 0x8 1x11 2+1x39}
      - {series: 'rollstream_ingest_namespace_forbidden{namespace="games"}', values: 0x20 1x39}
      - {series: rollstream_decisions_failed_total, values: 0x20 1+1x39}
      - {series: 'rollstream_dead_letters_total{topic="pod-events"}', values: _x30 1x30}
    promql_expr_test:
      - {expr: &firing 'count by (alertname) (ALERTS{alertstate="firing"})', eval_time: 20m}
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="RollstreamLifelineInUse"}', value: 1}
          - {labels: '{alertname="RollstreamViewStale"}', value: 1}
          - {labels: '{alertname="RollstreamNamespaceForbidden"}', value: 1}
          - {labels: '{alertname="RollstreamSlow"}', value: 1}
          - {labels: '{alertname="RollstreamCommandsFailing"}', value: 1}
          - {labels: '{alertname="RollstreamDecisionsFailing"}', value: 1}
          - {labels: '{alertname="RollstreamDeadLetters"}', value: 1}
      - {expr: 'ALERTS{alertname="RollstreamDeadLetters"}', eval_time: 50m}
  - name: a receiver that keeps failing or is not read for fires, and a short outage or one replica's restart does not
    interval: 1m
    input_series:
      - {series: 'rollstream_notifications_delay_seconds{receiver="down", pod="a"}', values: 0+60x20}
      - {series: 'rollstream_notifications_delay_seconds{receiver="down", pod="b"}', values: 0x20}
      - {series: 'rollstream_notifications_delay_seconds{receiver="back", pod="a"}', values: 0x10 0+60x4 0x5}
      - {series: 'rollstream_notifications_reading{receiver="back", pod="a"}', values: 1x20}
      - {series: 'rollstream_notifications_reading{receiver="back", pod="b"}', values: 0x20}
      - {series: 'rollstream_notifications_reading{receiver="unread", pod="a"}', values: 0x20}
    promql_expr_test:
      - expr: count by (receiver) (ALERTS{alertname="RollstreamNotificationsFailing", alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{receiver="down"}', value: 1}
          - {labels: '{receiver="unread"}', value: 1}
