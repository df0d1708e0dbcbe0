{{- if .Values.prometheusRule.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "whyz.metadata" (dict "root" . "labels" .Values.prometheusRule.labels) }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace "https://whyz.example.com" (include "whyz.externalURL" .) | trim | nindent 2 }}
{{- end }}
