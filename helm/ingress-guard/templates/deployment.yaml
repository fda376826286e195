{{- if .Values.webhooks.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "ingress-guard.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels: {{- include "ingress-guard.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "ingress-guard.labels" . | nindent 8 }}
        {{- include "ingress-guard.selector" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "ingress-guard.name" . }}
      {{- include "ingress-guard.pod" . | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "ingress-guard.selector" . | nindent 14 }}
      containers:
        - name: webhook
          {{- include "ingress-guard.container" . | nindent 10 }}
          args:
            - serve
            - --cert-dir=/tls
            {{- if .Values.webhooks.httpRoutes }}
            - --kind=HTTPRoute
            {{- end }}
            {{- if .Values.webhooks.ingressRoutes }}
            - --kind=IngressRoute
            {{- end }}
            {{- if .Values.warnOnly }}
            - --warn-only
            {{- end }}
            {{- range $rule, $severity := .Values.rules }}
            {{- /* YAML 1.1 reads an unquoted `off` as false. */}}
            - --rule={{ $rule }}={{ $severity | default "off" }}
            {{- end }}
          ports:
            - { name: webhook, containerPort: 9443 }
            - { name: status, containerPort: 8081 }
          readinessProbe:
            httpGet: { path: /readyz, port: status }
            periodSeconds: 3
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: status }
            timeoutSeconds: 5
            failureThreshold: 6
          volumeMounts:
            - { name: tls, mountPath: /tls, readOnly: true }
      volumes:
        - name: tls
          secret:
            secretName: {{ include "ingress-guard.secretName" . | quote }}
            items:
              - { key: tls.crt, path: tls.crt }
              - { key: tls.key, path: tls.key }
{{- end }}
