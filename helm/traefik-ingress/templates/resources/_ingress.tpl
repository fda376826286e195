{{/* (resolved group annotations): fills in the Ingress's annotations. */}}
{{- define "traefik-ingress.ingress.annotations" }}
  {{- $resolved := index . 0 }}
  {{- $group := index . 1 }}
  {{- $annotations := index . 2 }}
  {{- $router := "traefik.ingress.kubernetes.io/router." }}
  {{- if $resolved.tls.enabled }}{{ $_ := set $annotations (print $router "tls") "true" }}{{ end }}
  {{- include "traefik-ingress.presentFields" (list $annotations $resolved.issuerAnnotations $resolved.annotations (dict (print $router "entrypoints") $group.entrypoints)) }}
  {{- range list (print $router "entrypoints") (print $router "tls") }}
    {{- if not (get $annotations .) }}{{ $_ := unset $annotations . }}{{ end }}
  {{- end }}

  {{- $references := list }}
  {{- range $group.middlewares }}
    {{- $reference := print (regexReplaceAll "[^a-zA-Z0-9]+" (print $resolved.namespace "-" .) "-") "@kubernetescrd" }}
    {{- $references = append $references (ternary . $reference (contains "@" .)) }}
  {{- end }}
  {{- with $references }}
    {{- $key := print $router "middlewares" }}
    {{- $_ := set $annotations $key (concat . (regexFindAll "[^,\\s]+" (get $annotations $key) -1) | uniq | join ",") }}
  {{- end }}

  {{- /* Two Ingresses that ask for one certificate would take it from each other. */}}
  {{- if not $group.isFirst }}
    {{- range keys $annotations }}
      {{- if or (hasPrefix "cert-manager.io/" .) (eq . "kubernetes.io/tls-acme") }}{{ $_ := unset $annotations . }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/* (backend): sets `reference`, the backend as an Ingress writes it. */}}
{{- define "traefik-ingress.ingress.backend" }}
  {{- if .given.resource }}
    {{- $_ := set . "reference" (dict "resource" dict) }}
    {{- include "traefik-ingress.presentFields" (list .reference.resource .given.resource) }}
  {{- else }}
    {{- $port := pick .port (ternary "number" "name" (not .port.name)) }}
    {{- $_ := set . "reference" (dict "service" (dict "name" .service "port" $port)) }}
  {{- end }}
{{- end }}

{{/* (resolved) */}}
{{- define "traefik-ingress.ingresses" }}
  {{- $resolved := . }}
  {{- range .backends }}{{ include "traefik-ingress.ingress.backend" . }}{{ end }}
  {{- range $group := .hostGroups }}
    {{- $spec := dict }}
    {{- with $resolved.route.className }}{{ $_ := set $spec "ingressClassName" . }}{{ end }}
    {{- with and .isFirst $resolved.defaultBackend }}{{ $_ := set $spec "defaultBackend" .reference }}{{ end }}
    {{- if $resolved.tls.enabled }}
      {{- $hosts := ternary (or $resolved.tls.hosts $resolved.hosts) .hosts .isFirst | compact }}
      {{- $certificates := list }}
      {{- range or $resolved.tls.certificates (list (dict "hosts" $hosts "secretName" $resolved.secretName)) }}
        {{- $certificate := dict }}
        {{- range $key, $value := . }}{{ if $value }}{{ $_ := set $certificate $key $value }}{{ end }}{{ end }}
        {{- $certificates = append $certificates $certificate }}
      {{- end }}
      {{- $_ := set $spec "tls" $certificates }}
    {{- end }}
    {{- $rules := list }}
    {{- range .hosts }}
      {{- $paths := list }}
      {{- range get $resolved.pathsOn . }}
        {{- $path := dict "pathType" .pathType "backend" .reference }}
        {{- with .path }}{{ $_ := set $path "path" . }}{{ end }}
        {{- $paths = append $paths $path }}
      {{- end }}
      {{- $rule := dict "http" (dict "paths" $paths) }}
      {{- with . }}{{ $_ := set $rule "host" . }}{{ end }}
      {{- $rules = append $rules $rule }}
    {{- end }}
    {{- if $resolved.paths }}{{ $_ := set $spec "rules" $rules }}{{ end }}
    {{- $metadata := dict "name" .name "annotations" dict }}
    {{- include "traefik-ingress.ingress.annotations" (list $resolved $group $metadata.annotations) }}
    {{- include "traefik-ingress.emitFor" (list $resolved (dict "apiVersion" "networking.k8s.io/v1" "kind" "Ingress" "metadata" $metadata "spec" $spec)) }}
  {{- end }}
{{- end }}

{{/* (release class index) */}}
{{- define "traefik-ingress.ingressClass" }}
  {{- $class := index . 1 }}
  {{- $metadata := dict "name" $class.name }}
  {{- if $class.default }}
    {{- $_ := set $metadata "annotations" (dict "ingressclass.kubernetes.io/is-default-class" "true") }}
  {{- end }}
  {{- $spec := dict "controller" (or $class.controller "traefik.io/ingress-controller") }}
  {{- with $class.parameters }}
    {{- $_ := set $spec "parameters" dict }}
    {{- include "traefik-ingress.presentFields" (list $spec.parameters .) }}
  {{- end }}
  {{- $resource := dict "apiVersion" "networking.k8s.io/v1" "kind" "IngressClass" "metadata" $metadata "spec" $spec }}
  {{- include "traefik-ingress.emit" (list (first .) (printf "ingressClasses[%d].name" (index . 2)) $resource) }}
{{- end }}
