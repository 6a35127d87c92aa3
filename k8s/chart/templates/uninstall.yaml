{{- /*
Only the services can undo what a NodeRollout has done to Nodes and in AWS. So Helm must create a ConfigMap before it
deletes anything, and a policy refuses that while one is at work. A Job could do the same, but would hold up the
uninstall of a release whose image cannot run.
*/}}
{{- if and .Values.admission.enabled .Values.admission.guardUninstall .Values.nodeRollouts (not .Values.standalone.readOnly) }}
{{- $guard := dict "root" . "component" "uninstall" }}
{{- $name := include "rollstream.name" $guard }}
{{- /* A binding reads one namespace. A NodeRollout is in one that has a grant, or had one before this revision. */}}
{{- $namespaces := concat (keys (.Values.nodeGroups | default dict) (.Values.nodeSelectors | default dict)) (list .Release.Namespace) }}
{{- if and (not .Values.namespaces) (.Capabilities.APIVersions.Has "rollstream.dev/v1/NodeRollout") }}
  {{- range (lookup "rollstream.dev/v1" "NodeRollout" "" "").items }}
    {{- $namespaces = append $namespaces .metadata.namespace }}
  {{- end }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rollstream.metadata" $guard | nindent 2 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
data:
  {{- /* Helm leaves a release as uninstalling when a hook fails, and upgrades no such release. */}}
  toStay: helm rollback {{ .Release.Name }} {{ .Release.Revision }} --namespace={{ .Release.Namespace }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels:
    {{- include "rollstream.labels" $guard | nindent 4 }}
spec:
  {{- /* With the CRDs deleted it cannot be evaluated, and there is no NodeRollout. */}}
  failurePolicy: Ignore
  paramKind: {apiVersion: rollstream.dev/v1, kind: NodeRollout}
  matchConstraints:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: {{ quote .Release.Namespace }}}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps], resourceNames: [{{ $name }}], operations: [CREATE]}
  validations:
    - expression: >-
        !params.?status.?begun.orValue(false)
        || (params.status.?phase.orValue('') == 'Complete' && params.status.?marked.orValue(0) == 0)
      reason: Forbidden
      messageExpression: >-
        'nothing was uninstalled: the NodeRollout ' + params.metadata.namespace + '/' + params.metadata.name + ' is '
        + params.status.phase + ', and only rollstream can undo its cordons and its changes in AWS. Wait until it is Complete'
        + ' with status.marked at 0, or delete it and wait until it is gone, and then uninstall again. To keep rollstream instead, run: ' + object.data.toStay
{{- range .Values.namespaces | default $namespaces | uniq | sortAlpha }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}-{{ . }}
  labels:
    {{- include "rollstream.labels" $guard | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
  paramRef: {namespace: {{ quote . }}, selector: {}, parameterNotFoundAction: Allow}
{{- end }}
{{- end }}
