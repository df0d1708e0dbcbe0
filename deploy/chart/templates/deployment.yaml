{{- $annotations := dict "kubectl.kubernetes.io/default-container" "whyz" }}
{{- with .Values.workloads }}
{{- $_ := set $annotations "checksum/config" (toYaml . | sha256sum) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
{{- /* Its rights to watch would make whyz take itself for a controller. */}}
{{ include "whyz.metadata" (dict "root" . "annotations" (dict "whyz/watch" "false")) }}
spec:
  # History has one writer, so the old pod must end before the new one starts.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- include "whyz.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "whyz.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- merge $annotations .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "whyz.serviceAccount" . | quote }}
      # The token is mounted below, for whyz and not for a sidecar.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        {{- include "whyz.podSecurityContext" . | nindent 8 }}
      {{- range $key := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $key }}
      {{- dict $key . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      containers:
        - name: whyz
          image: {{ include "whyz.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            {{- concat (include "whyz.args" . | splitList "\n") .Values.extraArgs | toYaml | nindent 12 }}
          {{- with .Values.extraEnv }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - name: whyz
              containerPort: 7333
          # Restoring a large history comes before listening.
          startupProbe:
            httpGet: { path: /healthz, port: whyz }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /healthz, port: whyz }
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: whyz }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- toYaml .Values.securityContext | nindent 12 }}
          volumeMounts:
            - { name: history, mountPath: /var/lib/whyz }
            - { name: tmp, mountPath: /tmp }
            - { name: api-access, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true }
            {{- if include "whyz.metricsSecret" . }}
            - { name: metrics-token, mountPath: /var/run/secrets/whyz-metrics, readOnly: true }
            {{- end }}
            {{- if (.Values.prometheus).tokenSecret }}
            - { name: prometheus-token, mountPath: /var/run/secrets/whyz-prometheus, readOnly: true }
            {{- end }}
            {{- if (.Values.prometheus).caConfigMap }}
            - { name: prometheus-ca, mountPath: /etc/whyz-prometheus, readOnly: true }
            {{- end }}
            {{- if .Values.workloads }}
            - { name: config, mountPath: /etc/whyz, readOnly: true }
            {{- end }}
        {{- with .Values.auth.proxy.sidecar }}
        {{- list (mergeOverwrite (dict "name" "proxy" "securityContext" (deepCopy $.Values.securityContext)) .) | toYaml | nindent 8 }}
        {{- end }}
      volumes:
        - name: history
          {{- if or .Values.history.persistent .Values.history.existingClaim }}
          persistentVolumeClaim:
            claimName: {{ .Values.history.existingClaim | default (include "whyz.fullname" .) | quote }}
          {{- else }}
          emptyDir:
            sizeLimit: {{ .Values.history.size | quote }}
          {{- end }}
        # For SQLite's temporary files.
        - name: tmp
          emptyDir: {}
        - name: api-access
          projected:
            sources:
              - serviceAccountToken: { path: token, expirationSeconds: 3600 }
              - configMap:
                  name: kube-root-ca.crt
                  items: [{ key: ca.crt, path: ca.crt }]
        {{- with include "whyz.metricsSecret" . }}
        - name: metrics-token
          secret:
            secretName: {{ quote . }}
            # Naming the key makes the pod wait until the Secret is filled.
            items: [{ key: token, path: token }]
        {{- end }}
        {{- with (.Values.prometheus).tokenSecret }}
        - name: prometheus-token
          secret:
            secretName: {{ quote . }}
        {{- end }}
        {{- with (.Values.prometheus).caConfigMap }}
        - name: prometheus-ca
          configMap:
            name: {{ quote . }}
        {{- end }}
        {{- if .Values.workloads }}
        - name: config
          configMap:
            name: {{ include "whyz.fullname" . | quote }}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
