{{/* Short enough for a StatefulSet's revision label, once "-orchestrator" is added. */}}
{{- define "rollstream.fullname" -}}
{{- $usual := contains "rollstream" .Release.Name | ternary .Release.Name (printf "%s-rollstream" .Release.Name) }}
{{- .Values.fullnameOverride | default $usual | trunc 39 | trimSuffix "-" -}}
{{- end }}

{{/* The templates below take a dict of "root" and "component". */}}
{{- define "rollstream.name" -}}
{{ include "rollstream.fullname" .root }}-{{ .component }}
{{- end }}

{{- define "rollstream.selector" -}}
app.kubernetes.io/name: rollstream
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .component }}
{{- end }}

{{/* The dict may also have "labels", which win over the common ones. */}}
{{- define "rollstream.labels" -}}
{{- $selector := include "rollstream.selector" . }}
{{- $others := dict "app.kubernetes.io/version" .root.Chart.AppVersion }}
{{- range list .root.Values.commonLabels .labels }}
  {{- range $key, $value := . }}
    {{- if hasKey (fromYaml $selector) $key }}
      {{- fail (printf "the chart selects its pods by the label %s, so take that out of your labels" $key) }}
    {{- end }}
    {{- $_ := set $others $key $value }}
  {{- end }}
{{- end }}
{{- $selector }}
{{ include "rollstream.texts" $others }}
{{- end }}

{{- define "rollstream.account" -}}
{{- (include "rollstream.workloads" .root | fromYaml | dig .component "serviceAccountName" "") | default (include "rollstream.name" .) }}
{{- end }}

{{- define "rollstream.metadata" -}}
name: {{ include "rollstream.name" . }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "rollstream.labels" . | nindent 2 }}
{{- end }}

{{/* The workloads of this release, as YAML: each one's name, and its settings laid over the defaults. A null replaces one too. */}}
{{- define "rollstream.workloads" -}}
{{- $workloads := dict }}
{{- range .Values.standalone.enabled | ternary (list "standalone") (list "ingest" "orchestrator" "actuator") }}
  {{- $settings := deepCopy $.Values.defaults }}
  {{- range $key, $value := index $.Values . }}
    {{- $_ := set $settings $key $value }}
  {{- end }}
  {{- $_ := set $workloads . $settings }}
{{- end }}
{{- toYaml $workloads }}
{{- end }}
