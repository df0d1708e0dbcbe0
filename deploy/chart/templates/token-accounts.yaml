{{- range $purpose, $name := include "whyz.tokenAccounts" . | fromYaml }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "whyz.metadata" (dict "root" $ "name" $name) }}
automountServiceAccountToken: false
{{- if eq $purpose "scrape" }}
---
# A ServiceMonitor takes its token from a Secret. Kubernetes fills this one.
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
{{ include "whyz.metadata" (dict "root" $ "name" $name "annotations" (dict "kubernetes.io/service-account.name" $name)) }}
{{- end }}
{{- end }}
