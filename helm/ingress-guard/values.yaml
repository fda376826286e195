image:
  # No image is published. Build the Dockerfile under this name, or say where you pushed it.
  repository: ws-shared-webhook
  # Empty means the chart's version.
  tag: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Admit everything, and return errors as warnings.
warnOnly: false
# Severities by rule: error, warning or "off".
rules: {}

webhooks:
  # With false, the chart renders nothing.
  enabled: true
  # Ingresses are always reviewed. Switch these on where the cluster has their CRDs.
  httpRoutes: false
  ingressRoutes: false
  failurePolicy: Fail
  timeoutSeconds: 10
  # The release's namespace and kube-system are always exempt.
  exemptNamespaces: []
  # For the ValidatingWebhookConfiguration.
  annotations: {}

  # The serving certificate comes from exactly one of the next three. To use the second or the
  # third, set certManager.create to false as well.
  certManager:
    create: true
  selfSigned:
    bootstrap: false
    validityDays: 3650
    renewBeforeDays: 365
  existingSecret:
    name: ''
    # PEM of the authority that signed it.
    caBundle: ''

service:
  port: 443
  # Empty lets the cluster choose.
  clusterIP: ''

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may reach each port. Empty means any.
  webhookFrom: []
  metricsFrom: []

replicas: 2
resources:
  requests:
    cpu: 50m
    memory: 192Mi
  limits:
    memory: 384Mi
podAnnotations: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  seccompProfile:
    type: RuntimeDefault
priorityClassName: ''
nodeSelector: {}
tolerations: []
