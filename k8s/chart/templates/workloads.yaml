{{- range $component, $settings := include "rollstream.workloads" . | fromYaml }}
{{- $workload := dict "root" $ "component" $component "settings" $settings }}
{{- $replicas := eq $component "standalone" | ternary 1 (int $settings.replicas) }}
{{- $stateful := hasKey $settings "persistence" }}
{{- include "rollstream.checkVolumes" $workload }}
{{- if not $settings.serviceAccountName }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "rollstream.metadata" $workload | nindent 2 }}
  {{- with $settings.serviceAccountAnnotations }}
  annotations:
    {{- include "rollstream.texts" . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
{{- end }}
---
apiVersion: apps/v1
kind: {{ $stateful | ternary "StatefulSet" "Deployment" }}
metadata:
  {{- include "rollstream.metadata" $workload | nindent 2 }}
spec:
  replicas: {{ $replicas }}
  minReadySeconds: 10
  {{- if $stateful }}
  serviceName: {{ include "rollstream.fullname" $ }}
  podManagementPolicy: Parallel
  {{- else }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  {{- end }}
  selector:
    matchLabels:
      {{- include "rollstream.selector" $workload | nindent 6 }}
  template:
    {{- include "rollstream.pod" $workload | nindent 4 }}
  {{- if and $stateful $settings.persistence.enabled }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $settings.persistence.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote $settings.persistence.size }}}
  {{- end }}
{{- if gt $replicas 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "rollstream.metadata" $workload | nindent 2 }}
spec:
  maxUnavailable: 1
  {{- /* In a Kafka outage no replica is Ready, and that must not hold up a node's drain. */}}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "rollstream.selector" $workload | nindent 6 }}
{{- end }}
{{- end }}
