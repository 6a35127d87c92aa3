# Prometheus rules. The chart's PrometheusRule is made from them, and its runbookUrl makes a link of each runbook_url.
# Every orchestrator reports every rollout, and a handover overlaps two actuators, so gauges are joined by max.
# The comment above each alert says when it fires, and goes into docs/reference/metrics.md.
groups:
  - name: rollstream-fleets
    rules:
      # A FleetRollout has no Ready server, while it wants idle ones or all are Allocated. It does not fire for a fleet that
      # is scaled to 0, a high-density one with free slots, or a full one with a Reserved server, which is room on its way.
      - alert: RollstreamNoReadyServers
        # Slots that no policy names may be only a tally, so they excuse only a fleet that is full.
        expr: >-
          sum by (namespace, name) (max by (namespace, name, revision) (rollstream_fleet_servers{state="ready"})) == 0
          and (max by (namespace, name) (rollstream_fleet_spare) > 0
            or (max by (namespace, name) (rollstream_fleet_servers{state="allocated"}) > 0
              unless max by (namespace, name) (rollstream_fleet_desired) == 0
              unless max by (namespace, name) (rollstream_fleet_servers{state="reserved"}) > 0
              unless max by (namespace, name) (rollstream_fleet_free_slots) > 0))
          unless max by (namespace, name) (rollstream_fleet_free_slots{autoscaled="true"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.name }} has no Ready server"
          description: Players are being refused. `rollstream status` says what the fleet waits for.
          runbook_url: docs/when-things-go-wrong.md#rollstreamnoreadyservers
      # The revision that serves players crashes many of its matches: 3 of 3, 5 of 10, or a quarter of very many. It ends when
      # no more than a tenth do, when another revision serves, or 15 minutes after the last crash.
      - alert: RollstreamMatchesCrashing
        expr: max by (cluster_name, kind, namespace, name) (rollstream_rollout_crashing) == 1
        labels: {severity: critical}
        annotations:
          summary: "Matches of {{ $labels.namespace }}/{{ $labels.name }} are crashing"
          description: A stable revision is never rolled back by itself. `rollstream status` has the cause, and the way back.
          runbook_url: docs/when-things-go-wrong.md#rollstreammatchescrashing
      # Ready is under half of the floor.
      - alert: RollstreamBufferLow
        # Players always hold Ready below the floor by what they take in one boot time, so only half of it is asked for.
        expr: >-
          sum by (namespace, name) (max by (namespace, name, revision) (rollstream_fleet_servers{state="ready"}))
          < max by (namespace, name) (rollstream_fleet_floor) / 2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.name }} has under half of its floor Ready"
          description: Servers start more slowly than players take them. Check the cluster's room, or raise the buffer.
          runbook_url: docs/when-things-go-wrong.md#rollstreambufferlow
      # A FleetRollout's spec cannot be used.
      - alert: RollstreamSpecUnusable
        expr: max by (namespace, name) (rollstream_fleet_spec_unusable) == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "The spec of {{ $labels.namespace }}/{{ $labels.name }} cannot be used"
          description: The last usable one stays in force, and no edit takes effect. `rollstream status` names the field.
          runbook_url: docs/when-things-go-wrong.md#rollstreamspecunusable
      # A rollout is Stalled.
      - alert: RollstreamRolloutStalled
        expr: max by (cluster_name, kind, namespace, name) (rollstream_rollout_phase{phase="Stalled"}) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is stalled"
          description: It cannot go on until something changes. `rollstream status` says what.
          runbook_url: docs/when-things-go-wrong.md#rollstreamrolloutstalled
      # A rollout is RolledBack.
      - alert: RollstreamRolledBack
        expr: max by (cluster_name, kind, namespace, name) (rollstream_rollout_phase{phase="RolledBack"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.name }} was rolled back"
          description: The template in its spec is not the one that serves. `rollstream audit` says why.
          runbook_url: docs/when-things-go-wrong.md#rollstreamrolledback
      # A server is still held after the close-by that it was given.
      - alert: RollstreamMatchOverdue
        expr: max by (cluster_name, kind, namespace, name) (rollstream_rollout_overdue_matches) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has matches that are past their close-by"
          description: rollstream ends no match, so they hold an old build or a node. `rollstream status` names them.
          runbook_url: docs/when-things-go-wrong.md#rollstreammatchoverdue
  - name: rollstream-services
    rules:
      # A service has no ready replica. Silence it for a component that this Prometheus does not scrape: the actuator in a
      # read-only trial, or an orchestrator in another cluster.
      - alert: RollstreamServiceDown
        # absent() of a comparison has no labels, so each service's is put back.
        expr: >-
          label_replace(absent(rollstream_ready{component="ingest"} == 1), "component", "ingest", "", "")
          or label_replace(absent(rollstream_ready{component="orchestrator"} == 1), "component", "orchestrator", "", "")
          or label_replace(absent(rollstream_ready{component="actuator"} == 1), "component", "actuator", "", "")
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "rollstream's {{ $labels.component }} has no ready replica"
          description: Rollouts stand still. The service's /readyz says why, and so does `rollstream doctor`.
          runbook_url: docs/when-things-go-wrong.md#rollstreamservicedown
      # The actuator has filled a buffer after 30 s without the orchestrator, or one that the orchestrator has left to it.
      - alert: RollstreamLifelineInUse
        expr: sum(increase(rollstream_lifeline_steps_total{outcome=~"applied|failed"}[5m])) > 0
        labels: {severity: critical}
        annotations:
          summary: The actuator is filling buffers without the orchestrator
          description: Nothing is rolled out or scaled down meanwhile. Check Kafka, ingest and the orchestrator.
          runbook_url: docs/when-things-go-wrong.md#rollstreamlifelineinuse
      # Events from a cluster are late.
      - alert: RollstreamViewStale
        expr: count by (cluster_name) (max by (cluster_name, kind, namespace, name) (rollstream_rollout_fresh) == 0)
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Events from the cluster {{ $labels.cluster_name }} are late"
          description: Nothing is removed, and no deadline runs. Check ingest, its access to the cluster and AWS, and Kafka.
          runbook_url: docs/when-things-go-wrong.md#rollstreamviewstale
      # RBAC refuses one of ingest's watches.
      - alert: RollstreamNamespaceForbidden
        expr: max by (namespace) (rollstream_ingest_namespace_forbidden) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Ingest is forbidden to watch {{ or $labels.namespace \"the cluster\" }}"
          description: Its fleets are stale, and only the lifeline fills them. `rollstream doctor` names the missing verbs.
          runbook_url: docs/when-things-go-wrong.md#rollstreamnamespaceforbidden
      # The 95th percentile from event to command is over 5 s.
      - alert: RollstreamSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(rollstream_event_to_command_seconds_bucket[5m]))) > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Commands follow their events by more than 5 s
          description: Every second costs Ready servers. Check the orchestrator's CPU, Kafka, and the nodes' clocks.
          runbook_url: docs/when-things-go-wrong.md#rollstreamslow
      # Commands are failing, rejected or expiring.
      - alert: RollstreamCommandsFailing
        expr: sum by (action, outcome) (increase(rollstream_commands_total{outcome=~"failed|rejected|expired"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.action }} commands keep ending as {{ $labels.outcome }}"
          description: The actuator's log and `rollstream audit --details` have the answers of the cluster or AWS.
          runbook_url: docs/when-things-go-wrong.md#rollstreamcommandsfailing
      # A rollout cannot be decided for.
      - alert: RollstreamDecisionsFailing
        expr: sum(increase(rollstream_decisions_failed_total[5m])) > 0
        labels: {severity: critical}
        annotations:
          summary: The orchestrator cannot decide for a rollout
          description: That rollout alone is Stalled, and the lifeline fills it. Its status and the orchestrator's log have the cause.
          runbook_url: docs/when-things-go-wrong.md#rollstreamdecisionsfailing
      # A record could not be used.
      - alert: RollstreamDeadLetters
        # A topic's series appears with its first dead letter, which increase() cannot see.
        expr: >-
          sum by (topic) (increase(rollstream_dead_letters_total[15m]) > 0
          or (rollstream_dead_letters_total unless rollstream_dead_letters_total offset 15m)) > 0
        labels: {severity: warning}
        annotations:
          summary: "Records on {{ $labels.topic }} could not be used"
          description: Something else may be writing to the topic. dead-letters has each record, with the cause.
          runbook_url: docs/when-things-go-wrong.md#rollstreamdeadletters
      # A receiver has been owed a notification for over 5 minutes, or no replica reads the journal for it.
      - alert: RollstreamNotificationsFailing
        expr: >-
          max by (receiver) (rollstream_notifications_delay_seconds) > 300
          or max by (receiver) (rollstream_notifications_reading) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Notifications do not reach {{ $labels.receiver }}"
          description: They are kept and tried again. The orchestrator's log and `rollstream notify test` say why they fail.
          runbook_url: docs/when-things-go-wrong.md#rollstreamnotificationsfailing
