{{/* A workload's pod template. It takes a dict of "root", "component" and "settings". */}}
{{- define "rollstream.pod" -}}
{{- $values := .root.Values }}
{{- $sources := include "rollstream.sourceVolumes" . | fromYaml }}
{{- $notifications := include "rollstream.notificationVolumes" . | fromYaml }}
{{- /* The files of sources and of receivers are read at start, so a change in one must replace the pods. */}}
{{- $checksum := empty $sources | ternary dict (dict "checksum/sources" (include "rollstream.sources" .root | sha256sum)) }}
{{- if $notifications }}
  {{- $_ := set $checksum "checksum/notifications" (include "rollstream.notifications" .root | sha256sum) }}
{{- end }}
{{- $scrape := empty ($values.podMonitor).enabled | ternary (dict "prometheus.io/scrape" "true" "prometheus.io/port" "8470") dict -}}
metadata:
  labels:
    {{- include "rollstream.labels" (dict "root" .root "component" .component "labels" .settings.podLabels) | nindent 4 }}
  {{- with merge (include "rollstream.texts" .settings.podAnnotations | fromYaml) $scrape $checksum }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  serviceAccountName: {{ include "rollstream.account" . | quote }}
  automountServiceAccountToken: {{ ne .component "orchestrator" }}
  {{- /* A Service named rollstream-kafka would set ROLLSTREAM_KAFKA_PORT, which reads as a client property. */}}
  enableServiceLinks: false
  securityContext:
    {{- toYaml (merge (dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault")) (.settings.podSecurityContext | default dict)) | nindent 4 }}
  {{- with include "rollstream.pullSecrets" .root }}
  imagePullSecrets:
    {{- . | nindent 4 }}
  {{- end }}
  {{- with .settings.nodeSelector }}
  nodeSelector:
    {{- include "rollstream.texts" . | nindent 4 }}
  {{- end }}
  {{- with .settings.tolerations }}
  tolerations:
  {{- include "rollstream.withTextValues" . | nindent 2 }}
  {{- end }}
  {{- range $field := list "priorityClassName" "affinity" }}
  {{- with index $.settings $field }}
  {{- toYaml (dict $field .) | nindent 2 }}
  {{- end }}
  {{- end }}
  topologySpreadConstraints:
    {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
    - topologyKey: {{ . }}
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "rollstream.selector" $ | nindent 10 }}
    {{- end }}
  containers:
    - name: {{ .component }}
      image: {{ include "rollstream.image" .root | quote }}
      imagePullPolicy: {{ $values.image.pullPolicy }}
      args:
        {{- include "rollstream.args" . | nindent 8 }}
      env:
        {{- include "rollstream.env" . | nindent 8 }}
      {{- with .settings.envSecrets }}
      envFrom:
        {{- range . }}
        - secretRef: {name: {{ quote . }}}
        {{- end }}
      {{- end }}
      ports:
        - {name: http, containerPort: 8470}
      startupProbe:
        httpGet: {path: /healthz, port: http}
        periodSeconds: 2
        failureThreshold: 60
      {{- /* Not /readyz: a restart mends no Kafka outage, and would stop the actuator's lifeline. */}}
      livenessProbe:
        httpGet: {path: /healthz, port: http}
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /readyz, port: http}
        periodSeconds: 5
        timeoutSeconds: 5
      resources:
        {{- toYaml (.settings.resources | default dict) | nindent 8 }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
        {{- /* RocksDB and the compression codecs unpack their native libraries there. */}}
        - {name: tmp, mountPath: /tmp}
        {{- if .settings.persistence }}
        - {name: data, mountPath: /var/lib/rollstream}
        {{- end }}
        {{- if .settings.filesSecret }}
        - {name: files, mountPath: /etc/rollstream, readOnly: true}
        {{- end }}
        {{- with concat ($sources.mounts | default list) ($notifications.mounts | default list) (.settings.extraVolumeMounts | default list) }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumes:
    - {name: tmp, emptyDir: {}}
    {{- if and .settings.persistence (not .settings.persistence.enabled) }}
    - {name: data, emptyDir: {}}
    {{- end }}
    {{- with .settings.filesSecret }}
    - {name: files, secret: {secretName: {{ quote . }}}}
    {{- end }}
    {{- with concat ($sources.volumes | default list) ($notifications.volumes | default list) (.settings.extraVolumes | default list) }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}

{{/* Says so before an upgrade has changed anything. It takes the same dict. */}}
{{- define "rollstream.checkVolumes" -}}
{{- $pod := (include "rollstream.pod" . | fromYaml).spec }}
{{- $names := (.settings.persistence).enabled | default false | ternary (list "data") list }}
{{- range $pod.volumes }}
  {{- if has .name $names }}
    {{- fail (printf "%s already has a volume named %s: give the one in extraVolumes another name" $.component .name) }}
  {{- end }}
  {{- $names = append $names .name }}
{{- end }}
{{- range .settings.extraVolumeMounts }}
  {{- if not (has .name $names) }}
    {{- fail (printf "%s has no volume named %s for extraVolumeMounts: add it to extraVolumes" $.component .name) }}
  {{- end }}
{{- end }}
{{- end }}
