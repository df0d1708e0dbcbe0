{{/* One argument a line. */}}
{{- define "whyz.args" -}}
serve
--host=0.0.0.0
--port=7333
--data-dir=/var/lib/whyz
--log-format={{ .Values.logFormat }}
--auth={{ .Values.auth.mode }}
{{- if eq .Values.auth.mode "proxy" }}
{{- $proxy := .Values.auth.proxy }}
{{- range $proxy.trustedCIDRs | default (list "127.0.0.1/32") }}
--trusted-proxy={{ . }}
{{- end }}
{{- range $key := list "userHeader" "groupsHeader" "userPrefix" "groupsPrefix" }}
{{- with get $proxy $key }}
--proxy-{{ kebabcase $key }}={{ . }}
{{- end }}
{{- end }}
{{- end }}
{{- with include "whyz.basePath" . }}
--base-path={{ . }}
{{- end }}
{{- range include "whyz.hosts" . | splitList " " }}
--allowed-host={{ . }}
{{- end }}
{{- range .Values.namespaces }}
--namespace={{ . }}
{{- end }}
--reach=pod-ip
{{- if .Values.rbac.podProxy }}
--reach=proxy
{{- end }}
{{- if .Values.rbac.portForward }}
--reach=port-forward
{{- end }}
{{- if include "whyz.metricsSecret" . }}
--metrics-token-file=/var/run/secrets/whyz-metrics/token
{{- else if .Values.metricsToken.enabled }}
--metrics-account={{ .Release.Namespace }}/{{ include "whyz.metricsAccount" . }}
{{- end }}
{{- with (.Values.prometheus).url }}
--prometheus={{ . }}
{{- end }}
{{- if (.Values.prometheus).tokenSecret }}
--prometheus-token-file=/var/run/secrets/whyz-prometheus/token
{{- end }}
{{- if (.Values.prometheus).caConfigMap }}
--prometheus-ca-file=/etc/whyz-prometheus/ca.crt
{{- end }}
{{- if .Values.workloads }}
--config=/etc/whyz/config.yaml
{{- end }}
{{- if .Values.allWorkloads }}
--all
{{- end }}
{{- if not .Values.stacks }}
--no-stacks
{{- end }}
{{- end -}}

{{/* Every name that whyz is reached by, with spaces between. */}}
{{- define "whyz.hosts" -}}
{{- $name := include "whyz.fullname" . -}}
{{- $service := printf "%s.%s" $name .Release.Namespace -}}
{{- $hosts := list $name $service (printf "%s.svc" $service) (printf "%s.svc.cluster.local" $service) -}}
{{- if .Values.ingress.enabled }}{{ $hosts = append $hosts .Values.ingress.host }}{{ end -}}
{{- with .Values.externalURL }}{{ $hosts = append $hosts (urlParse .).hostname }}{{ end -}}
{{- concat $hosts .Values.allowedHosts | uniq | join " " -}}
{{- end -}}
