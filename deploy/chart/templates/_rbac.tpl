{{- define "whyz.namespacedRules" -}}
- apiGroups: [apps]
  resources: [deployments, daemonsets, statefulsets, replicasets, controllerrevisions]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [pods, events, services]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [pods/log, serviceaccounts, persistentvolumeclaims]
  verbs: [get]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [list, watch]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles, rolebindings]
  verbs: [list, watch]
- apiGroups: [monitoring.coreos.com]
  resources: [servicemonitors, podmonitors]
  verbs: [list]
{{- if .Values.rbac.podProxy }}
- apiGroups: [""]
  resources: [pods/proxy]
  verbs: [get]
{{- end }}
{{- if .Values.rbac.portForward }}
# A WebSocket opens with a GET, and newer API servers ask for create as well.
- apiGroups: [""]
  resources: [pods/portforward]
  verbs: [get, create]
{{- end }}
{{- end -}}

{{- define "whyz.clusterScopedRules" -}}
- apiGroups: [""]
  resources: [nodes]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [get]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [clusterroles, clusterrolebindings]
  verbs: [list, watch]
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
  verbs: [list, watch]
{{- end -}}

{{- define "whyz.reviewRules" -}}
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
{{- if ne .Values.auth.mode "none" }}
- apiGroups: [authentication.k8s.io]
  resources: [tokenreviews]
  verbs: [create]
{{- end }}
{{- end -}}

{{- define "whyz.tokenRules" -}}
- apiGroups: [""]
  resources: [serviceaccounts/token]
  resourceNames: [{{ include "whyz.metricsAccount" . | quote }}]
  verbs: [create]
{{- end -}}

{{- define "whyz.metricsRules" -}}
- nonResourceURLs: [/metrics]
  verbs: [get]
{{- end -}}

{{/* A role and its binding. Takes `root`, `purpose`, `rules`, `account`, and `namespace` for a Role. */}}
{{- define "whyz.grant" -}}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) -}}
{{- $name := printf "%s:%s" (include "whyz.sharedName" .root) .purpose -}}
{{- $metadata := dict "name" $name "labels" (include "whyz.labels" .root | fromYaml) -}}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- include .rules .root | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $name | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ .account | quote }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end -}}
