{{- if .Values.prometheusRule.enabled }}
{{- $rules := .Files.Get "files/alerts.yaml" | replace "https://whyz.example.com" (include "whyz.externalURL" .) }}
{{- if .Values.serviceMonitor.enabled }}
{{- /* Kept to this release's series, so that among several releases each alert fires once and links to the right one. */}}
{{- $own := printf "namespace=%q, job=%q" .Release.Namespace (include "whyz.fullname" .) }}
{{- $rules = $rules | replace "whyz_controller_verdict{" (printf "whyz_controller_verdict{%s, " $own) }}
{{- $rules = $rules | replace "whyz_controller_restart_risk[" (printf "whyz_controller_restart_risk{%s}[" $own) }}
{{- $rules = $rules | replace "whyz_controller_restart_checked" (printf "whyz_controller_restart_checked{%s}" $own) }}
{{- $rules = $rules | replace "whyz_cluster_connected" (printf "whyz_cluster_connected{%s}" $own) }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "whyz.metadata" (dict "root" . "labels" .Values.prometheusRule.labels) }}
spec:
  {{- $rules | trim | nindent 2 }}
{{- end }}
