{{/* (release field resource) */}}
{{- define "traefik-ingress.guards.name" }}
  {{- $release := index . 0 }}
  {{- $field := index . 1 }}
  {{- $resource := index . 2 }}
  {{- $id := list $resource.kind $resource.metadata.namespace $resource.metadata.name | compact | join "/" }}
  {{- with get $release.owners $id }}
    {{- include "traefik-ingress.refuse" (list $release $field (printf "%s is also made by %s" $id .) "Give each a name of its own.") }}
  {{- else }}
    {{- $_ := set $release.owners $id (splitList "." $field | first) }}
  {{- end }}
  {{- if gt (len $resource.metadata.name) 253 }}
    {{- include "traefik-ingress.refuse" (list $release $field (printf "gives its %s a name of more than 253 characters" $resource.kind) "Shorten it.") }}
  {{- end }}
{{- end }}

{{/* (release key route): claims a host and path. A route with no entrypoints is on all of them. */}}
{{- define "traefik-ingress.guards.claim" }}
  {{- $release := index . 0 }}
  {{- $key := index . 1 }}
  {{- $route := index . 2 }}
  {{- $earlier := dig $key list $release.routes }}
  {{- $rival := "" }}
  {{- range $other := $earlier }}
    {{- $overlap := not (and .entrypoints $route.entrypoints) }}
    {{- range $route.entrypoints }}{{ $overlap = or $overlap (has . $other.entrypoints) }}{{ end }}
    {{- if $overlap }}{{ $rival = or $rival .at }}{{ end }}
  {{- end }}
  {{- with $rival }}
    {{- include "traefik-ingress.refuse" (list $release $route.at (printf "the route %s is also made by %s" $route.url .) "Change the host or the path of one: Traefik would pick either at random.") }}
  {{- else }}
    {{- $_ := set $release.routes $key (append $earlier $route) }}
  {{- end }}
{{- end }}

{{- define "traefik-ingress.guards.routes" }}
  {{- $resolved := . }}
  {{- range .hostGroups }}
    {{- $listener := ternary (print .gateway.namespace "/" .gateway.name) $resolved.route.className $resolved.isGateway }}
    {{- $entrypoints := ternary list (regexFindAll "[^, ]+" .entrypoints -1) $resolved.isGateway }}
    {{- range $host := .hosts }}
      {{- range get $resolved.pathsOn $host }}
        {{- /* Traefik reads ImplementationSpecific as Prefix. */}}
        {{- $key := printf "%s %s %t %s" $listener $host (eq .pathType "Exact") .path }}
        {{- include "traefik-ingress.guards.claim" (list $resolved.release $key (dict "at" .at "url" (print $host .path) "entrypoints" $entrypoints)) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
