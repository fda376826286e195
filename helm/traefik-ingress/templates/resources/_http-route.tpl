{{/* (resolved group name listener rules) */}}
{{- define "traefik-ingress.httpRoute" }}
  {{- $resolved := index . 0 }}
  {{- $group := index . 1 }}
  {{- /* The Gateway's listeners take the place of these two. */}}
  {{- $annotations := omit $resolved.annotations "traefik.ingress.kubernetes.io/router.entrypoints" "traefik.ingress.kubernetes.io/router.tls" }}
  {{- $metadata := dict "name" (index . 2) "annotations" $annotations }}
  {{- $parent := dict "name" $group.gateway.name "namespace" $group.gateway.namespace "sectionName" (index . 3) }}
  {{- $spec := dict "parentRefs" (list $parent) "hostnames" $group.hosts "rules" (index . 4) }}
  {{- include "traefik-ingress.emitFor" (list $resolved (dict "apiVersion" "gateway.networking.k8s.io/v1" "kind" "HTTPRoute" "metadata" $metadata "spec" $spec)) }}
{{- end }}

{{/* (resolved): one for each other namespace that it sends requests to, naming just those Services. */}}
{{- define "traefik-ingress.referenceGrants" }}
  {{- $resolved := . }}
  {{- $targets := dict }}
  {{- range $path := .paths }}
    {{- with .foreignNamespace }}
      {{- $target := dict "group" "" "kind" "Service" "name" $path.service }}
      {{- $_ := set $targets . (append (dig . list $targets) $target | uniq) }}
    {{- end }}
  {{- end }}
  {{- $from := list (dict "group" "gateway.networking.k8s.io" "kind" "HTTPRoute" "namespace" .namespace) }}
  {{- range $namespace, $to := $targets }}
    {{- $metadata := dict "name" (print $resolved.namespace "-" $resolved.name) "namespace" $namespace }}
    {{- include "traefik-ingress.emitFor" (list $resolved (dict "apiVersion" "gateway.networking.k8s.io/v1beta1" "kind" "ReferenceGrant" "metadata" $metadata "spec" (dict "from" $from "to" $to))) }}
  {{- end }}
{{- end }}

{{/* (resolved) */}}
{{- define "traefik-ingress.httpRoutes" }}
  {{- $resolved := . }}
  {{- range $group := .hostGroups }}
    {{- $filters := list }}
    {{- range .middlewares }}
      {{- $filters = append $filters (dict "type" "ExtensionRef" "extensionRef" (dict "group" "traefik.io" "kind" "Middleware" "name" .)) }}
    {{- end }}
    {{- $rules := list }}
    {{- $matches := list }}
    {{- range $resolved.paths }}
      {{- $match := dict "path" (dict "type" (ternary "Exact" "PathPrefix" (eq .pathType "Exact")) "value" .path) }}
      {{- $backend := dict "name" .service "port" .port.number }}
      {{- with .foreignNamespace }}{{ $_ := set $backend "namespace" . }}{{ end }}
      {{- $rule := dict "matches" (list $match) "backendRefs" (list $backend) }}
      {{- with $filters }}{{ $_ := set $rule "filters" . }}{{ end }}
      {{- $rules = append $rules $rule }}
      {{- $matches = append $matches $match }}
    {{- end }}
    {{- include "traefik-ingress.httpRoute" (list $resolved $group .name (ternary "http" "https" (not $resolved.tls.enabled)) $rules) }}
    {{- if $resolved.tls.enabled }}
      {{- /* Only the entry's own paths are redirected, because another entry may share the host. */}}
      {{- $redirect := dict "type" "RequestRedirect" "requestRedirect" (dict "scheme" "https" "statusCode" 301) }}
      {{- include "traefik-ingress.httpRoute" (list $resolved $group (print .name "-redirect") "http" (list (dict "matches" $matches "filters" (list $redirect)))) }}
    {{- end }}
  {{- end }}
  {{- include "traefik-ingress.referenceGrants" . }}
{{- end }}
