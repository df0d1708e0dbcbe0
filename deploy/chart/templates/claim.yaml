{{- if and .Values.history.persistent (not .Values.history.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
{{ include "whyz.metadata" (dict "root" .) }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.history.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.history.size | quote }}
{{- end }}
