# No image is published: build one from deploy/Dockerfile, and name it here.
image:
  repository: whyz
  # Empty for the chart's appVersion.
  tag: ''
  # sha256:…, which wins over the tag.
  digest: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

fullnameOverride: ''

# Watch only these, with a Role in each. Empty for the whole cluster, with a ClusterRole.
namespaces: []

rbac:
  create: true
  # False leaves out every ClusterRole and its binding. It needs `namespaces`.
  clusterRoles: true
  # With `namespaces`: also read nodes, namespaces, CRDs, ClusterRoles, their bindings and webhook configurations.
  readClusterScoped: false
  # Reach pods through the API server when their address does not answer. It opens every port of
  # every watched pod to whyz's account, past any NetworkPolicy.
  podProxy: false
  # Reach endpoints that listen on a pod's loopback. It opens every such port to whyz's account.
  portForward: false

serviceAccount:
  create: true
  # Empty for the release's full name.
  name: ''
  annotations: {}

# The token that whyz shows to secured /metrics endpoints. It lasts 10 minutes, and goes only to pods
# that may create TokenReviews.
metricsToken:
  enabled: true
  # A Secret of yours with the key `token`, in place of the chart's second service account.
  existingSecret: ''

# It gives the metrics that whyz cannot scrape, and those from before whyz started.
prometheus:
  # Such as http://prometheus-operated.monitoring:9090. Anything with its query API will do.
  url: ''
  # A Secret whose key `token` it asks for.
  tokenSecret: ''
  # A ConfigMap whose key `ca.crt` signed its certificate.
  caConfigMap: ''

auth:
  # kubernetes, proxy or none. With none, whoever reaches whyz reads every watched log.
  mode: kubernetes
  proxy:
    # The addresses whose identity headers are believed. With a sidecar, empty for loopback.
    trustedCIDRs: []
    # Empty for whyz's defaults.
    userHeader: ''
    groupsHeader: ''
    userPrefix: ''
    groupsPrefix: ''
    # A container, such as oauth2-proxy. The Ingress then leads to its first port.
    sidecar: {}

# Such as /whyz. The proxy in front must pass it on.
basePath: ''
# Host names besides the Ingress's and the Service's.
allowedHosts: []
# Where people open whyz, with the base path, for the links in alerts. Empty for the Ingress's address.
externalURL: ''

# Take every workload for a controller.
allWorkloads: false
# Take a goroutine dump from a hung pod that serves pprof.
stacks: true
# Settings for workloads that you cannot annotate, as in the --config file.
workloads: []
# json or text.
logFormat: json

history:
  # False keeps it in an emptyDir, which ends with the pod.
  # The chart's own claim ends with the release.
  persistent: false
  size: 3Gi
  # Empty for the cluster's default.
  storageClass: ''
  existingClaim: ''

service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  enabled: false
  className: ''
  host: ''
  annotations: {}
  # False only if nothing in front of whyz serves HTTPS: tokens then travel in the clear.
  tls: true
  # Empty for the ingress controller's own certificate.
  tlsSecret: ''

networkPolicy:
  enabled: false
  # The peers that may connect, such as the ingress controller and Prometheus. Empty for nobody.
  from: []
  # Egress rules. Empty leaves egress open: whyz needs the API server and the watched pods.
  egress: []

# It scrapes as the account NAME-scrape, whose token no watched pod receives.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
  # A Secret whose key `token` may get /metrics. Empty for an account that the chart makes.
  tokenSecret: ''

prometheusRule:
  enabled: false
  labels: {}

# Sized for about 50 controllers.
resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 1Gi

# It names no user, so the image's or the platform's applies. A claim gets the image's group as its
# fsGroup, except on OpenShift, which assigns one.
podSecurityContext:
  runAsNonRoot: true
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

podAnnotations: {}
podLabels: {}
priorityClassName: ''
nodeSelector: {}
tolerations: []
affinity: {}
extraArgs: []
extraEnv: []
# For the sidecar to mount.
extraVolumes: []
