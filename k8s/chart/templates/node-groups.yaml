{{- /* The grants that the policy node-groups asks for. No API serves autoscalinggroups or nodeselectors: RBAC only holds the names. */}}
{{- if and .Values.admission.enabled .Values.nodeRollouts (not .Values.standalone.readOnly) }}
{{- $role := dict "root" . "component" "node-groups" }}
{{- $nodeGroups := .Values.nodeGroups | default dict }}
{{- $nodeSelectors := .Values.nodeSelectors | default dict }}
{{- range $namespace := concat (keys $nodeGroups $nodeSelectors) (list .Release.Namespace) | uniq | sortAlpha }}
{{- /* The release's own namespace has everything, until it is listed in either value. */}}
{{- $listed := or (hasKey $nodeGroups $namespace) (hasKey $nodeSelectors $namespace) }}
{{- $groups := $listed | ternary (get $nodeGroups $namespace) (list "*") }}
{{- $selectors := $listed | ternary (get $nodeSelectors $namespace) (list "*") }}
{{- if or $groups $selectors }}
{{- $name := printf "%s-%s" (include "rollstream.name" $role) $namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "rollstream.labels" $role | nindent 4 }}
rules:
  {{- range $resource, $names := dict "autoscalinggroups" $groups "nodeselectors" $selectors }}
  {{- /* A rule with no names would grant them all. */}}
  {{- if $names }}
  - {apiGroups: [rollstream.dev], resources: [{{ $resource }}],
    {{- if not (has "*" $names) }} resourceNames: {{ toJson $names }},{{ end }} verbs: [roll]}
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "rollstream.labels" $role | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:serviceaccounts:{{ $namespace }}"}
{{- end }}
{{- end }}
{{- end }}
