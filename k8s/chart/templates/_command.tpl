{{/* What a workload runs. Each template takes a dict of "root", "component" and "settings". */}}
{{- define "rollstream.args" -}}
{{- $values := .root.Values }}
{{- $args := list .component "--http-address=0.0.0.0" "--http-port=8470" (print "--log-format=" $values.logFormat) }}
{{- if ne .component "orchestrator" }}
  {{- range $values.namespaces }}
    {{- $args = append $args (print "--namespace=" .) }}
  {{- end }}
{{- end }}
{{- if eq .component "ingest" }}
  {{- $args = append $args (printf "--lease=%s/%s" .root.Release.Namespace (include "rollstream.name" .)) }}
  {{- $args = append $args "--instance-id=$(POD_NAME)" }}
{{- else if eq .component "actuator" }}
  {{- $args = append $args (print "--metrics-lease=" (include "rollstream.name" .)) }}
{{- else if eq .component "orchestrator" }}
  {{- $args = append $args "--state-dir=/var/lib/rollstream/state" }}
  {{- /* Orchestrators in several clusters can share a group, and their pods have the same names. */}}
  {{- $args = append $args (printf "--instance-id=%s.$(POD_NAME)" (regexReplaceAll "[^A-Za-z0-9._-]" $values.cluster "-")) }}
  {{- $args = append $args (print "--standby-replicas=" (int .settings.standbyReplicas)) }}
{{- else if eq .component "standalone" }}
  {{- $args = append $args "--data-dir=/var/lib/rollstream/data" }}
  {{- if .settings.readOnly }}
    {{- $args = append $args "--read-only" }}
  {{- end }}
{{- end }}
{{- if include "rollstream.sourceVolumes" . }}
  {{- $args = append $args "--sources=/etc/rollstream-sources/config/sources.yaml" }}
{{- end }}
{{- toYaml (concat $args (.settings.extraArgs | default list)) }}
{{- end }}

{{- define "rollstream.env" -}}
{{- $values := .root.Values }}
{{- $kafka := $values.kafka }}
{{- /* Variables rather than flags, so that a command that is run in the pod finds them too. One that is left out can come from a Secret. */}}
{{- $env := dict "JAVA_OPTS" $values.javaOptions }}
{{- if ne $values.cluster "default" }}
  {{- $_ := set $env "ROLLSTREAM_CLUSTER" $values.cluster }}
{{- end }}
{{- if ne .component "orchestrator" }}
  {{- $_ := set $env "AWS_REGION" ($values.aws).region }}
{{- end }}
{{- $_ := set $env "ROLLSTREAM_PARTITIONS" $kafka.partitions }}
{{- $_ = set $env "ROLLSTREAM_EVENT_RETENTION" $kafka.eventRetention }}
{{- $_ = set $env "ROLLSTREAM_JOURNAL_RETENTION" $kafka.journalRetention }}
{{- if include "rollstream.notificationVolumes" . }}
  {{- $_ := set $env "ROLLSTREAM_NOTIFICATIONS" "/etc/rollstream-notifications/config/notifications.yaml" }}
{{- end }}
{{- if eq .component "standalone" }}
  {{- /* In a cluster it acts for everyone who may write a rollout, and its broker and registry are on loopback. */}}
  {{- $_ := set $env "ROLLSTREAM_ALLOW_LOOPBACK" "false" }}
{{- else }}
  {{- if and (not .settings.envSecrets) (not (and $kafka.bootstrapServers $values.schemaRegistry.url)) }}
    {{- fail "set kafka.bootstrapServers and schemaRegistry.url, or name a Secret that has them in defaults.envSecrets, or use values-trial.yaml" }}
  {{- end }}
  {{- $_ := set $env "ROLLSTREAM_BOOTSTRAP_SERVERS" $kafka.bootstrapServers }}
  {{- $_ = set $env "ROLLSTREAM_SCHEMA_REGISTRY_URL" $values.schemaRegistry.url }}
  {{- $_ = set $env "ROLLSTREAM_TOPIC_PREFIX" $kafka.topicPrefix }}
  {{- $_ = set $env "ROLLSTREAM_REPLICATION_FACTOR" $kafka.replicationFactor }}
  {{- range $property, $value := $kafka.properties }}
    {{- $_ := set $env (print "ROLLSTREAM_KAFKA_" ($property | replace "_" "__" | replace "-" "___" | replace "." "_" | upper)) $value }}
  {{- end }}
{{- end -}}
- name: POD_NAME
  valueFrom: {fieldRef: {fieldPath: metadata.name}}
{{- range $name, $value := $env }}
{{- with include "rollstream.text" $value }}
- name: {{ $name }}
  value: {{ quote . }}
{{- end }}
{{- end }}
{{- with .settings.env }}
{{ include "rollstream.withTextValues" . }}
{{- end }}
{{- end }}
