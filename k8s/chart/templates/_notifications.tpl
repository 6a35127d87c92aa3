{{/* The file of receivers. A Secret's name becomes the path at which it is mounted. */}}
{{- define "rollstream.notifications" -}}
{{- $receivers := dict }}
{{- range $name, $receiver := (.Values.notifications).receivers }}
  {{- $directory := dict "secretDirectory" (print "/etc/rollstream-notifications/secrets/" $name) }}
  {{- $_ := set $receivers $name (merge $directory (omit $receiver "secret")) }}
{{- end }}
{{- with $receivers }}{{ toYaml (dict "receivers" .) }}{{ end }}
{{- end }}

{{/* The volumes that hold them and where they go, from a dict of "root" and "component". Only the orchestrator has any. */}}
{{- define "rollstream.notificationVolumes" -}}
{{- $receivers := (.root.Values.notifications).receivers }}
{{- if and (has .component (list "orchestrator" "standalone")) $receivers }}
{{- $names := keys $receivers | sortAlpha -}}
mounts:
  - {name: notifications, mountPath: /etc/rollstream-notifications/config, readOnly: true}
  {{- range $index, $name := $names }}
  - {name: receiver-{{ $index }}, mountPath: /etc/rollstream-notifications/secrets/{{ $name }}, readOnly: true}
  {{- end }}
volumes:
  - {name: notifications, configMap: {name: {{ include "rollstream.fullname" .root }}-notifications}}
  {{- /* Optional, so that a missing Secret costs only its receiver, and stops no rollout. */}}
  {{- range $index, $name := $names }}
  - {name: receiver-{{ $index }}, secret: {secretName: {{ quote (get $receivers $name).secret }}, optional: true}}
  {{- end }}
{{- end }}
{{- end }}
