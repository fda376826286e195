{{/* (target layer...): copies the keys that have a value. Unlike `default`, it keeps false and "". */}}
{{- define "traefik-ingress.presentFields" }}
  {{- $target := first . }}
  {{- range rest . }}
    {{- range $key, $value := . }}
      {{- if not (kindIs "invalid" $value) }}{{ $_ := set $target $key $value }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/* (resolved): fills in everything that the entry inherits, and every default. */}}
{{- define "traefik-ingress.resolve" }}
  {{- $resolved := . }}
  {{- range list "domains" "tls" "sso" "confineInternal" "gateway" }}
    {{- $_ := set $resolved . dict }}
    {{- include "traefik-ingress.presentFields" (list (get $resolved .) (index $resolved.root .) (index $resolved.entry .)) }}
  {{- end }}
  {{- $service := dict "namespace" .release.namespace }}
  {{- include "traefik-ingress.presentFields" (list $service .entry.service) }}
  {{- $route := dict "className" "traefik" "path" "/" "pathType" "Prefix" "accessPattern" "internal" }}
  {{- include "traefik-ingress.presentFields" (list $route .root.defaultIngress .entry.defaultIngress .entry.ingress) }}
  {{- $_ := set . "route" $route }}
  {{- $_ = set . "name" (or $route.name (print $service.name "-ingress")) }}
  {{- $_ = set . "namespace" $service.namespace }}
  {{- $_ = set . "isPublic" (eq $route.accessPattern "public") }}
  {{- $_ = set . "isGateway" (not (not .gateway.enabled)) }}

  {{- $own := ((.entry.traefik).router).middlewares }}
  {{- $inherited := ((.root.traefik).router).middlewares }}
  {{- if and (kindIs "slice" $own) (not $own) }}{{ $inherited = list }}{{ end }}
  {{- $_ = set . "middlewares" (concat (or $inherited list) (or $own list)) }}

  {{- range list "hosts" "paths" "certificate" "metadata" "hostGroups" }}
    {{- include (print "traefik-ingress.resolve." .) $resolved }}
  {{- end }}
{{- end }}
