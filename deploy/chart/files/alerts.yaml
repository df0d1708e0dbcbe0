# Alert rules for whyz. The links below start with whyz's external URL, which the chart fills in.
# docs/alerts.md explains each rule.
groups:
  - name: whyz
    rules:
      # Labels are an alert's identity, so the cause and the scraped instance are kept out of them.
      # The second half holds an alert that already fires: through a calm between two crashes, and
      # while whyz has no verdict because it restarts or cannot see.
      - alert: WhyzControllerFailing
        expr: |
          max by (cluster, controller_namespace, controller_kind, controller_name) (
            max_over_time(whyz_controller_verdict{verdict="failing"}[2m])
            or
            (
              max_over_time(whyz_controller_verdict{verdict="failing"}[5m])
              or
              max_over_time(whyz_controller_verdict{verdict=~"failing|unknown"}[15m])
              unless on (cluster, controller_namespace, controller_kind, controller_name)
              whyz_controller_verdict{verdict!="unknown"}
            )
            and on (cluster, controller_namespace, controller_kind, controller_name)
            ALERTS{alertname="WhyzControllerFailing", alertstate="firing"}
          )
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.controller_kind }} {{ $labels.controller_namespace }}/{{ $labels.controller_name }} is failing'
          description: >-
            {{- $series := printf "whyz_controller_cause{cluster=%q, controller_namespace=%q, controller_kind=%q, controller_name=%q}"
            $labels.cluster $labels.controller_namespace $labels.controller_kind $labels.controller_name -}}
            {{- with printf "max by (cause, title) (%s)" $series | query | sortByLabel "cause" -}}
            Cause:{{ range . }} {{ .Labels.title }} ({{ .Labels.cause }}).{{ end }}
            {{- else -}}
            {{- with printf "max by (cause, title) (last_over_time(%s[15m]))" $series | query | sortByLabel "cause" -}}
            It failed earlier with:{{ range . }} {{ .Labels.title }} ({{ .Labels.cause }}).{{ end }}
            {{- else -}}
            It was failing when whyz last saw it.
            {{- end -}}
            {{- end -}}
          dashboard_url: 'https://whyz.example.com/controller/?id={{ $labels.controller_namespace }}/{{ $labels.controller_kind }}/{{ $labels.controller_name }}'
          incident_url: 'https://whyz.example.com/incidents/?id={{ $labels.controller_namespace }}/{{ $labels.controller_kind }}/{{ $labels.controller_name }}'

      # Held in the same way. It gives way to the alert above, so that one trouble raises one alert.
      - alert: WhyzControllerAtRisk
        expr: |
          max by (cluster, controller_namespace, controller_kind, controller_name) (
            max_over_time(whyz_controller_verdict{verdict="at-risk"}[2m])
            or
            (
              max_over_time(whyz_controller_verdict{verdict="at-risk"}[5m])
              or
              max_over_time(whyz_controller_verdict{verdict=~"at-risk|unknown"}[15m])
              unless on (cluster, controller_namespace, controller_kind, controller_name)
              whyz_controller_verdict{verdict!="unknown"}
            )
            and on (cluster, controller_namespace, controller_kind, controller_name)
            ALERTS{alertname="WhyzControllerAtRisk", alertstate="firing"}
          )
          unless on (cluster, controller_namespace, controller_kind, controller_name)
          ALERTS{alertname="WhyzControllerFailing", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.controller_kind }} {{ $labels.controller_namespace }}/{{ $labels.controller_name }} is at risk'
          description: >-
            {{- $series := printf "whyz_controller_warning{cluster=%q, controller_namespace=%q, controller_kind=%q, controller_name=%q}"
            $labels.cluster $labels.controller_namespace $labels.controller_kind $labels.controller_name -}}
            {{- with printf "max by (warning, title) (%s)" $series | query | sortByLabel "warning" -}}
            Warning:{{ range . }} {{ .Labels.title }} ({{ .Labels.warning }}).{{ end }}
            {{- else -}}
            {{- with printf "max by (warning, title) (last_over_time(%s[15m]))" $series | query | sortByLabel "warning" -}}
            whyz warned earlier of:{{ range . }} {{ .Labels.title }} ({{ .Labels.warning }}).{{ end }}
            {{- else -}}
            It was at risk when whyz last saw it.
            {{- end -}}
            {{- end -}}
          dashboard_url: 'https://whyz.example.com/controller/?id={{ $labels.controller_namespace }}/{{ $labels.controller_kind }}/{{ $labels.controller_name }}'
          incident_url: 'https://whyz.example.com/incidents/?id={{ $labels.controller_namespace }}/{{ $labels.controller_kind }}/{{ $labels.controller_name }}'

      # The wait outlasts an upgrade that replaces a role or a CRD. The second half holds an alert that
      # already fires until whyz has checked again, as after its own restart.
      - alert: WhyzControllerRestartRisk
        expr: |
          max by (cluster, controller_namespace, controller_kind, controller_name) (
            max_over_time(whyz_controller_restart_risk[2m])
            or
            (
              max_over_time(whyz_controller_restart_risk[15m])
              unless on (cluster, controller_namespace, controller_kind, controller_name)
              max_over_time(whyz_controller_restart_checked[2m])
            )
            and on (cluster, controller_namespace, controller_kind, controller_name)
            ALERTS{alertname="WhyzControllerRestartRisk", alertstate="firing"}
          )
          unless on (cluster, controller_namespace, controller_kind, controller_name)
          ALERTS{alertname="WhyzControllerFailing", alertstate="firing"}
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.controller_kind }} {{ $labels.controller_namespace }}/{{ $labels.controller_name }} may not survive a restart'
          description: >-
            {{- $series := printf "whyz_controller_restart_risk{cluster=%q, controller_namespace=%q, controller_kind=%q, controller_name=%q}"
            $labels.cluster $labels.controller_namespace $labels.controller_kind $labels.controller_name -}}
            {{- with printf "max by (cause, title) (%s)" $series | query | sortByLabel "cause" -}}
            Risk:{{ range . }} {{ .Labels.title }} ({{ .Labels.cause }}).{{ end }}
            {{- else -}}
            {{- with printf "max by (cause, title) (last_over_time(%s[15m]))" $series | query | sortByLabel "cause" -}}
            An earlier check found:{{ range . }} {{ .Labels.title }} ({{ .Labels.cause }}).{{ end }}
            {{- else -}}
            An earlier check found a risk.
            {{- end -}}
            {{- end -}}
          dashboard_url: 'https://whyz.example.com/controller/?id={{ $labels.controller_namespace }}/{{ $labels.controller_kind }}/{{ $labels.controller_name }}'
          incident_url: 'https://whyz.example.com/incidents/?id={{ $labels.controller_namespace }}/{{ $labels.controller_kind }}/{{ $labels.controller_name }}'

      - alert: WhyzDisconnected
        expr: max by (cluster, namespace, job) (whyz_cluster_connected) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: whyz cannot reach its cluster
          description: Every verdict is unknown, so a controller that starts to fail raises no alert. whyz's page says why.
          dashboard_url: https://whyz.example.com/

      # A release is known by its own metric, so that the rule works under any job name.
      - alert: WhyzDown
        expr: |
          group by (cluster, namespace, job) (last_over_time(whyz_cluster_connected[1d]))
          unless
          group by (cluster, namespace, job) (whyz_cluster_connected)
          or
          absent_over_time(whyz_cluster_connected[1d])
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Prometheus gets no metrics from whyz
          description: whyz is down, or refuses the scrape, so a controller that starts to fail raises no alert. Prometheus's Targets page says which.
          dashboard_url: https://whyz.example.com/
