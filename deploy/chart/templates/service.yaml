apiVersion: v1
kind: Service
{{ include "whyz.metadata" (dict "root" . "annotations" .Values.service.annotations) }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "whyz.selectorLabels" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: whyz
    {{- with include "whyz.sidecarPort" . }}
    - name: proxy
      port: {{ . }}
      targetPort: {{ . }}
    {{- end }}
