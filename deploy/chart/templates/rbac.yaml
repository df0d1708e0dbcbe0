{{- if .Values.rbac.create }}
{{- $own := dict "root" . "account" (include "whyz.serviceAccount" .) }}

{{- range .Values.namespaces | default (list "") }}
{{- include "whyz.grant" (merge (dict "purpose" "read" "rules" "whyz.namespacedRules" "namespace" .) $own) }}
{{- end }}

{{- if (include "whyz.tokenAccounts" . | fromYaml).metrics }}
{{- include "whyz.grant" (merge (dict "purpose" "token" "rules" "whyz.tokenRules" "namespace" .Release.Namespace) $own) }}
{{- end }}

{{- if .Values.rbac.clusterRoles }}
{{- if or (not .Values.namespaces) .Values.rbac.readClusterScoped }}
{{- include "whyz.grant" (merge (dict "purpose" "read-cluster" "rules" "whyz.clusterScopedRules") $own) }}
{{- end }}
{{- if or (ne .Values.auth.mode "none") .Values.metricsToken.enabled }}
{{- include "whyz.grant" (merge (dict "purpose" "review" "rules" "whyz.reviewRules") $own) }}
{{- end }}
{{- range $purpose, $account := include "whyz.tokenAccounts" . | fromYaml }}
{{- include "whyz.grant" (dict "root" $ "purpose" $purpose "rules" "whyz.metricsRules" "account" $account) }}
{{- end }}
{{- end }}
{{- end }}
