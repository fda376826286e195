{{- if .Values.webhooks.enabled }}
{{- $name := include "ingress-guard.name" . }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "ingress-guard.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "ingress-guard.labels" . | nindent 4 }}
rules:
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [list, watch]
  {{- if .Values.webhooks.httpRoutes }}
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes, gateways, gatewayclasses]
    verbs: [list, watch]
  {{- end }}
  {{- if .Values.webhooks.ingressRoutes }}
  - apiGroups: [traefik.io]
    resources: [ingressroutes]
    verbs: [list, watch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "ingress-guard.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }} }
{{- end }}
