{{- if .Values.ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "whyz.metadata" (dict "root" . "annotations" .Values.ingress.annotations) }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .Values.ingress.tls }}
  tls:
    - hosts: [{{ .Values.ingress.host | quote }}]
      {{- with .Values.ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  {{- end }}
  rules:
    - host: {{ .Values.ingress.host | quote }}
      http:
        paths:
          - path: {{ include "whyz.basePath" . | default "/" | quote }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "whyz.fullname" . | quote }}
                port:
                  name: {{ if .Values.auth.proxy.sidecar }}proxy{{ else }}http{{ end }}
{{- end }}
