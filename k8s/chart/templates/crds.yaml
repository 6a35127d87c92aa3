{{- /* Helm never upgrades what is in crds/. Deleting a CRD deletes every rollout, so each tool is told to leave them. */}}
{{- if .Values.crds.install }}
{{- $keep := dict
  "helm.sh/resource-policy" "keep"
  "argocd.argoproj.io/sync-options" "Prune=false,Delete=false"
  "kustomize.toolkit.fluxcd.io/prune" "disabled" }}
{{- $metadata := dict "annotations" $keep }}
{{- with .Values.commonLabels }}
  {{- $_ := set $metadata "labels" (include "rollstream.texts" . | fromYaml) }}
{{- end }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
---
{{ $.Files.Get $path | replace "\nmetadata:\n" (printf "\nmetadata:%s\n" (toYaml $metadata | nindent 2)) }}
{{- end }}
{{- end }}
