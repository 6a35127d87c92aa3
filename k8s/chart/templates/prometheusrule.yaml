{{- if (.Values.prometheusRule).enabled }}
{{- $values := .Values.prometheusRule }}
{{- $without := $values.without | default list }}
{{- $unknown := $without }}
{{- $groups := list }}
{{- range $group := (.Files.Get "alerts.yaml" | fromYaml).groups }}
  {{- $rules := list }}
  {{- range $rule := $group.rules }}
    {{- $unknown = without $unknown $rule.alert }}
    {{- $_ := mergeOverwrite $rule.labels (include "rollstream.texts" $values.alertLabels | fromYaml) }}
    {{- with $values.runbookUrl }}
      {{- $_ := set $rule.annotations "runbook_url" (print . (regexFind "#.*" $rule.annotations.runbook_url)) }}
    {{- end }}
    {{- if not (has $rule.alert $without) }}
      {{- $rules = append $rules $rule }}
    {{- end }}
  {{- end }}
  {{- $groups = append $groups (set $group "rules" $rules) }}
{{- end }}
{{- with $unknown }}
  {{- fail (printf "prometheusRule.without has %s, but no alert has that name: docs/reference/metrics.md lists them" (join ", " .)) }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "rollstream.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "rollstream.labels" (dict "root" . "component" "monitoring" "labels" $values.labels) | nindent 4 }}
spec:
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}
