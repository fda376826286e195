{{- if .Values.webhooks.enabled }}
{{- $name := include "ingress-guard.name" . }}
{{- $webhooks := .Values.webhooks }}
{{- /* Argo CD registers the webhook only once the pods of wave 0 are ready. */}}
{{- $annotations := dict "argocd.argoproj.io/sync-wave" "1" }}
{{- if $webhooks.certManager.create }}
{{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace $name) }}
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ $name }}
  labels: {{- include "ingress-guard.labels" . | nindent 4 }}
  annotations: {{- merge $annotations ($webhooks.annotations | default dict) | toYaml | nindent 4 }}
webhooks:
  - name: ingress-guard.ws-shared.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ $webhooks.failurePolicy }}
    timeoutSeconds: {{ $webhooks.timeoutSeconds }}
    clientConfig:
      {{- /* Unless the user gives it, caBundle is absent, not empty: an upgrade then leaves it alone. */}}
      {{- with $webhooks.existingSecret.caBundle }}
      caBundle: {{ b64enc . }}
      {{- end }}
      service:
        name: {{ $name }}
        namespace: {{ quote .Release.Namespace }}
        path: /validate
        port: {{ .Values.service.port }}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: {{ include "ingress-guard.exempt" . }}
    rules:
      - apiGroups: [networking.k8s.io]
        apiVersions: [v1]
        resources: [ingresses]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      {{- if $webhooks.httpRoutes }}
      - apiGroups: [gateway.networking.k8s.io]
        apiVersions: [v1]
        resources: [httproutes]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      {{- end }}
      {{- if $webhooks.ingressRoutes }}
      - apiGroups: [traefik.io]
        apiVersions: [v1alpha1]
        resources: [ingressroutes]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      {{- end }}
{{- end }}
