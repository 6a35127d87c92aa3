{{/* A value as text, since --set and YAML make numbers and booleans of some. By JSON, or a large number has an exponent. */}}
{{- define "rollstream.text" -}}
{{- if kindIs "string" . }}{{ . }}{{ else if not (kindIs "invalid" .) }}{{ toJson . }}{{ end }}
{{- end }}

{{/* A map of labels or annotations, as YAML. */}}
{{- define "rollstream.texts" -}}
{{- $texts := dict }}
{{- range $key, $value := . }}
  {{- $_ := set $texts $key (include "rollstream.text" $value) }}
{{- end }}
{{- toYaml $texts }}
{{- end }}

{{/* A list of variables or tolerations, as YAML. */}}
{{- define "rollstream.withTextValues" -}}
{{- $items := deepCopy . }}
{{- range $items }}
  {{- if hasKey . "value" }}
    {{- $_ := set . "value" (include "rollstream.text" .value) }}
  {{- end }}
{{- end }}
{{- toYaml $items }}
{{- end }}
