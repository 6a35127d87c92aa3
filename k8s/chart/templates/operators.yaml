{{- $role := dict "root" . "component" "operator" }}
{{- $name := include "rollstream.name" $role -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "rollstream.labels" $role | nindent 4 }}
rules:
  - {apiGroups: [rollstream.dev], resources: [fleetrollouts, noderollouts], verbs: [get, list, watch, patch]}
  - {apiGroups: [apps], resources: [controllerrevisions], verbs: [get, list]}
  {{- /* What the runbook sends them to. Not pods, whose specs and logs are every other program's too. */}}
  - {apiGroups: [agones.dev], resources: [fleets, gameserversets, gameservers], verbs: [get, list, watch]}
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [get, list, watch]}
{{- if .Values.operators }}
{{- range .Values.namespaces | default (list "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ empty . | ternary "ClusterRoleBinding" "RoleBinding" }}
metadata:
  name: {{ $name }}
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "rollstream.labels" $role | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  {{- toYaml $.Values.operators | nindent 2 }}
{{- end }}
{{- end }}
