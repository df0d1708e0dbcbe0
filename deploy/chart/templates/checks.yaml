{{- /* Values that are each valid, and wrong together. */ -}}
{{- $proxy := .Values.auth.proxy -}}
{{- if eq .Values.auth.mode "proxy" -}}
  {{- if not (or $proxy.trustedCIDRs $proxy.sidecar) -}}
    {{- fail "auth.mode=proxy needs auth.proxy.sidecar, or the proxy's addresses in auth.proxy.trustedCIDRs." -}}
  {{- end -}}
{{- else if or $proxy.trustedCIDRs $proxy.sidecar -}}
  {{- fail "auth.proxy has no effect without auth.mode=proxy." -}}
{{- end -}}
{{- if and .Values.rbac.create (not .Values.rbac.clusterRoles) -}}
  {{- if not .Values.namespaces -}}
    {{- fail "rbac.clusterRoles=false needs namespaces: the whole cluster cannot be watched with Roles." -}}
  {{- else if .Values.rbac.readClusterScoped -}}
    {{- fail "rbac.readClusterScoped needs a ClusterRole, which rbac.clusterRoles=false leaves out." -}}
  {{- end -}}
{{- end -}}
{{- if not (or .Values.serviceAccount.create .Values.serviceAccount.name) -}}
  {{- fail "serviceAccount.create=false needs serviceAccount.name." -}}
{{- end -}}
{{- if eq (include "whyz.serviceAccount" .) (include "whyz.metricsAccount" .) -}}
  {{- fail "serviceAccount.name is the metrics account's name, and pods are shown that account's token." -}}
{{- end -}}
{{- if and .Values.ingress.enabled (not .Values.ingress.host) -}}
  {{- fail "ingress.enabled needs ingress.host." -}}
{{- end -}}
{{- if and .Values.prometheusRule.enabled (not (include "whyz.externalURL" .)) -}}
  {{- fail "prometheusRule.enabled needs externalURL or an Ingress, because each alert links to whyz." -}}
{{- end -}}
{{- with include "whyz.scrapeSecret" . -}}
  {{- if has . (list (include "whyz.metricsSecret" $) (include "whyz.metricsAccount" $)) -}}
    {{- fail "serviceMonitor.tokenSecret must not be the metrics token's Secret: pods are shown that token, so whyz refuses it." -}}
  {{- else if eq (include "whyz.serviceAccount" $) (include "whyz.scrapeAccount" $) -}}
    {{- fail "serviceAccount.name is the scrape account's name, and Prometheus is given that account's token." -}}
  {{- end -}}
{{- end -}}
