{{/*
The values that are set and have no effect, divided by commas. They are not refused, since one file often serves a trial
and production, and tools such as Rancher give every chart global values of their own.
*/}}
{{- define "rollstream.unused" -}}
{{- $unused := list }}
{{- range $key, $_ := omit (.Values.global | default dict) "imageRegistry" "imagePullSecrets" }}
  {{- $unused = append $unused (print "global." $key) }}
{{- end }}
{{- range $component, $settings := include "rollstream.workloads" . | fromYaml }}
  {{- if and $settings.serviceAccountName $settings.serviceAccountAnnotations }}
    {{- $unused = append $unused (print "the serviceAccountAnnotations of " $component) }}
  {{- end }}
{{- end }}
{{- if .Values.standalone.enabled }}
  {{- $forTheServices := dict
    "kafka" (pick .Values.kafka "bootstrapServers" "topicPrefix" "replicationFactor" "properties")
    "schemaRegistry" .Values.schemaRegistry
    "ingest" .Values.ingest
    "orchestrator" (omit .Values.orchestrator "standbyReplicas" "resources" "persistence")
    "actuator" .Values.actuator
    "standalone" (pick .Values.standalone "replicas") }}
  {{- range $group, $values := $forTheServices }}
    {{- range $key, $value := $values }}
      {{- if $value }}
        {{- $unused = append $unused (print $group "." $key) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- join ", " $unused }}
{{- end }}
