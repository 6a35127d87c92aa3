{{- /* What RBAC cannot say: which part of a rollout may be changed, to what, and how a set may be deleted. A read-only trial acts on no rollout. */}}
{{- if and .Values.admission.enabled (not .Values.standalone.readOnly) }}
{{- $names := list "node-groups" "edits" "orders" "keep-orders" "sets" "depth" }}
{{- range $name := empty .Values.prePull | ternary $names (append $names "fetch-pods") }}
{{- $policy := dict "root" $ "component" $name }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ include "rollstream.name" $policy }}
  labels:
    {{- include "rollstream.labels" $policy | nindent 4 }}
spec:
  failurePolicy: Fail
  {{- include (print "rollstream.policy." $name) $ | nindent 2 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ include "rollstream.name" $policy }}
  labels:
    {{- include "rollstream.labels" $policy | nindent 4 }}
spec:
  policyName: {{ include "rollstream.name" $policy }}
  validationActions: [Deny]
  {{- /* One rollout that is too deep, in any namespace, stops the API server's watches in all. */}}
  {{- with and (ne $name "depth") $.Values.namespaces }}
  matchResources:
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: In, values: {{ toJson . }}}
  {{- end }}
{{- end }}
{{- end }}
