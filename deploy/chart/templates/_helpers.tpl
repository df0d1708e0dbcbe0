{{/* Short enough for the longest suffix, "-metrics". */}}
{{- define "whyz.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-whyz" .Release.Name) (contains "whyz" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 55 | trimAll "-" -}}
{{- end -}}

{{/* For objects outside the release's namespace, where two releases of one name could meet. */}}
{{- define "whyz.sharedName" -}}
{{ include "whyz.fullname" . }}:{{ .Release.Namespace }}
{{- end -}}

{{- define "whyz.selectorLabels" -}}
app.kubernetes.io/name: whyz
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "whyz.labels" -}}
{{ include "whyz.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end -}}

{{/* Takes `root`, and optionally `name`, `labels` and `annotations`. */}}
{{- define "whyz.metadata" -}}
metadata:
  name: {{ .name | default (include "whyz.fullname" .root) | quote }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels:
    {{- merge (include "whyz.labels" .root | fromYaml) (.labels | default dict) | toYaml | nindent 4 }}
  {{- with .annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end -}}

{{- define "whyz.serviceAccount" -}}
{{ .Values.serviceAccount.name | default (include "whyz.fullname" .) }}
{{- end -}}

{{- define "whyz.metricsAccount" -}}
{{ include "whyz.fullname" . }}-metrics
{{- end -}}

{{/* Empty unless the metrics token is one that you bring. */}}
{{- define "whyz.metricsSecret" -}}
{{- if .Values.metricsToken.enabled -}}
{{ .Values.metricsToken.existingSecret }}
{{- end -}}
{{- end -}}

{{- define "whyz.scrapeAccount" -}}
{{ include "whyz.fullname" . }}-scrape
{{- end -}}

{{/* Empty when nothing scrapes with a token. */}}
{{- define "whyz.scrapeSecret" -}}
{{- if and .Values.serviceMonitor.enabled (ne .Values.auth.mode "none") -}}
{{ .Values.serviceMonitor.tokenSecret | default (include "whyz.scrapeAccount" .) }}
{{- end -}}
{{- end -}}

{{/* The accounts that the chart makes to get /metrics, by purpose. */}}
{{- define "whyz.tokenAccounts" -}}
{{- if and .Values.metricsToken.enabled (not .Values.metricsToken.existingSecret) }}
metrics: {{ include "whyz.metricsAccount" . | quote }}
{{- end }}
{{- if and (include "whyz.scrapeSecret" .) (not .Values.serviceMonitor.tokenSecret) }}
scrape: {{ include "whyz.scrapeAccount" . | quote }}
{{- end }}
{{- end -}}

{{/* Without an fsGroup a claim may belong to root. OpenShift sets its own, and refuses any other. */}}
{{- define "whyz.podSecurityContext" -}}
{{- $context := deepCopy .Values.podSecurityContext -}}
{{- $claimed := or .Values.history.persistent .Values.history.existingClaim -}}
{{- $assigned := .Capabilities.APIVersions.Has "security.openshift.io/v1" -}}
{{- if and $claimed (not $assigned) (not (hasKey $context "fsGroup")) -}}
{{- $_ := set $context "fsGroup" 65532 -}}
{{- end -}}
{{- toYaml $context -}}
{{- end -}}

{{- define "whyz.image" -}}
{{- with .Values.image -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end -}}
{{- end -}}

{{- define "whyz.basePath" -}}
{{ .Values.basePath | trimSuffix "/" }}
{{- end -}}

{{/* With no slash at the end. Empty when it is not known. */}}
{{- define "whyz.externalURL" -}}
{{- if .Values.externalURL -}}
{{ .Values.externalURL | trimSuffix "/" }}
{{- else if .Values.ingress.enabled -}}
{{ ternary "https" "http" .Values.ingress.tls }}://{{ .Values.ingress.host }}{{ include "whyz.basePath" . }}
{{- end -}}
{{- end -}}

{{/* Empty when there is no sidecar. */}}
{{- define "whyz.sidecarPort" -}}
{{- with .Values.auth.proxy.sidecar -}}
{{ (first .ports).containerPort | int }}
{{- end -}}
{{- end -}}
