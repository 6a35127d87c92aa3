{{/* What each role may do. "served" rules hold in the namespaces that are served, and "cluster" rules everywhere. */}}
{{- define "rollstream.rules.ingest" -}}
served:
  - {apiGroups: [rollstream.dev], resources: [fleetrollouts, noderollouts], verbs: [list, watch]}
  - {apiGroups: [agones.dev], resources: [fleets, gameserversets, gameservers], verbs: [list, watch]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
cluster:
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
  {{- if .Values.nodeRollouts }}
  {{- /* A node has matches of any namespace. */}}
  - {apiGroups: [agones.dev], resources: [gameservers], verbs: [list, watch]}
  - {apiGroups: [""], resources: [pods], verbs: [list]}
  - {apiGroups: [karpenter.sh], resources: [nodeclaims], verbs: [list, watch]}
  {{- end }}
{{- end }}

{{/* A read-only trial follows only Agones' own Fleets. */}}
{{- define "rollstream.rules.observer" -}}
served:
  - {apiGroups: [agones.dev], resources: [fleets, gameserversets, gameservers], verbs: [list, watch]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
{{- end }}

{{/* It may delete no GameServer, and no pod but a fetch pod: a server is retired by a patch that loses to an allocation. */}}
{{- define "rollstream.rules.actuator" -}}
served:
  - {apiGroups: [rollstream.dev], resources: [fleetrollouts], verbs: [get, list, watch, patch]}
  - {apiGroups: [rollstream.dev], resources: [noderollouts], verbs: [get, list, patch]}
  - {apiGroups: [rollstream.dev], resources: [fleetrollouts/status, noderollouts/status], verbs: [patch]}
  - {apiGroups: [agones.dev], resources: [gameserversets], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [agones.dev], resources: [gameservers], verbs: [get, list, watch, patch]}
  - {apiGroups: [agones.dev], resources: [fleets], verbs: [get]}
  - {apiGroups: [apps], resources: [controllerrevisions], verbs: [get, list, create, patch, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [get]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  {{- if .Values.prePull }}
  - {apiGroups: [""], resources: [pods], verbs: [list, create, delete]}
  {{- end }}
cluster:
  {{- if .Values.nodeRollouts }}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, patch, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [list]}
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
  - {apiGroups: [karpenter.sh], resources: [nodeclaims], verbs: [get, delete]}
  - {apiGroups: [agones.dev], resources: [gameservers], verbs: [get, list, patch]}
  - {apiGroups: [agones.dev], resources: [gameserversets], verbs: [get, list]}
  - {apiGroups: [agones.dev], resources: [fleets], verbs: [get]}
  {{- end }}
{{- end }}

{{/* A role and its binding, from a dict of "root", "name", "account", "rules" and "namespace" (empty for all). */}}
{{- define "rollstream.grant" -}}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" }}
{{- $account := dict "root" .root "component" .account }}
{{- $metadata := dict "name" .name "labels" (include "rollstream.labels" $account | fromYaml) }}
{{- with .namespace }}
  {{- $_ := set $metadata "namespace" . }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- range .rules }}
  - {apiGroups: {{ toJson .apiGroups }}, resources: [{{ join ", " .resources }}],
    {{- with .resourceNames }} resourceNames: {{ toJson . }},{{ end }} verbs: [{{ join ", " .verbs }}]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ .name }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "rollstream.account" $account | quote }}, namespace: {{ quote .root.Release.Namespace }}}
{{- end }}
