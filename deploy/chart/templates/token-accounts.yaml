{{- range $name := include "whyz.tokenAccounts" . | fromYaml }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "whyz.metadata" (dict "root" $ "name" $name) }}
automountServiceAccountToken: false
---
# A pod can project only its own account's token, so this one comes from a Secret that Kubernetes fills.
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
{{ include "whyz.metadata" (dict "root" $ "name" $name "annotations" (dict "kubernetes.io/service-account.name" $name)) }}
{{- end }}
