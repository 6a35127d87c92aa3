{{- if (.Values.podMonitor).enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "rollstream.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "rollstream.labels" (dict "root" . "component" "monitoring" "labels" .Values.podMonitor.labels) | nindent 4 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: rollstream
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
  podMetricsEndpoints:
    {{- /* A metric's namespace label is that of its fleet, not that of the pod. */}}
    - {port: http, honorLabels: true}
{{- end }}
