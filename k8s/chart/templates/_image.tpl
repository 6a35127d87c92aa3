{{- define "rollstream.image" -}}
{{- $image := .Values.image }}
{{- $repository := $image.repository }}
{{- with (.Values.global).imageRegistry }}
  {{- /* As in a container runtime, the first part of a name is a registry if it looks like a host. */}}
  {{- $repository = print (trimSuffix "/" .) "/" (regexReplaceAll "^([^/]*[.:][^/]*|localhost)/" $repository "") }}
{{- end }}
{{- $repository }}
{{- with include "rollstream.text" $image.tag | default (empty $image.digest | ternary .Chart.AppVersion "") }}:{{ . }}{{ end }}
{{- with $image.digest }}@{{ . }}{{ end }}
{{- end }}

{{/* As YAML, or nothing. Other charts take the global ones as names or as references, so both are met. */}}
{{- define "rollstream.pullSecrets" -}}
{{- $references := list }}
{{- range concat ((.Values.global).imagePullSecrets | default list) (.Values.image.pullSecrets | default list) }}
  {{- $references = append $references (kindIs "string" . | ternary (dict "name" .) .) }}
{{- end }}
{{- with uniq $references }}{{ toYaml . }}{{ end }}
{{- end }}
