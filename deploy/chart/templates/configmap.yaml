{{- with .Values.workloads }}
apiVersion: v1
kind: ConfigMap
{{ include "whyz.metadata" (dict "root" $) }}
data:
  config.yaml: |
    {{- dict "workloads" . | toYaml | nindent 4 }}
{{- end }}
