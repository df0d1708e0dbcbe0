{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "whyz.metadata" (dict "root" .) }}
spec:
  podSelector:
    matchLabels:
      {{- include "whyz.selectorLabels" . | nindent 6 }}
  policyTypes: [Ingress{{ if .Values.networkPolicy.egress }}, Egress{{ end }}]
  {{- /* A rule with no peers would admit everyone. */}}
  {{- with .Values.networkPolicy.from }}
  ingress:
    - from:
        {{- toYaml . | nindent 8 }}
      ports:
        - port: 7333
        {{- with include "whyz.sidecarPort" $ }}
        - port: {{ . }}
        {{- end }}
  {{- end }}
  {{- with .Values.networkPolicy.egress }}
  egress:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
