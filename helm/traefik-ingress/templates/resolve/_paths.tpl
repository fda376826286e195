{{/* (resolved backend): sets the backend's service, port and foreignNamespace from what was `given`. */}}
{{- define "traefik-ingress.backend" }}
  {{- $resolved := index . 0 }}
  {{- $backend := index . 1 }}
  {{- $service := or $backend.given.service dict }}
  {{- /* A port is inherited whole: a name from further up must not hide a number given here. */}}
  {{- $port := dict "name" "http" }}
  {{- range list $resolved.root.defaultServicePort $resolved.entry.defaultServicePort $resolved.entry.service.port $service.port | compact }}
    {{- if or .name .number }}{{ $port = . }}{{ end }}
  {{- end }}
  {{- $_ := set $backend "port" $port }}
  {{- $_ = set $backend "service" (or $service.name $resolved.entry.service.name) }}
  {{- with $service.namespace }}
    {{- if ne . $resolved.namespace }}{{ $_ = set $backend "foreignNamespace" . }}{{ end }}
  {{- end }}
{{- end }}

{{/* (resolved): sets paths, defaultBackend, and backends for both. */}}
{{- define "traefik-ingress.resolve.paths" }}
  {{- $resolved := . }}
  {{- $paths := list }}
  {{- range $index, $given := .route.paths }}
    {{- $paths = append $paths (dict "given" $given "at" (printf "%s.ingress.paths[%d]" $resolved.at $index)) }}
  {{- end }}
  {{- if not (or $paths (and (hasKey .route "paths") (hasKey .route "defaultBackend"))) }}
    {{- $paths = list (dict "given" dict "at" (print .at ".ingress")) }}
  {{- end }}
  {{- range $paths }}
    {{- $_ := set . "path" (ternary .given.path $resolved.route.path (kindIs "string" .given.path)) }}
    {{- $_ = set . "pathType" (or .given.pathType $resolved.route.pathType) }}
  {{- end }}
  {{- $_ := set . "paths" $paths }}
  {{- $_ = set . "backends" $paths }}
  {{- if hasKey .route "defaultBackend" }}
    {{- $_ = set . "defaultBackend" (dict "given" .route.defaultBackend "at" (print .at ".ingress.defaultBackend")) }}
    {{- $_ = set . "backends" (append $paths .defaultBackend) }}
  {{- end }}
  {{- range .backends }}{{ include "traefik-ingress.backend" (list $resolved .) }}{{ end }}

  {{- $pathsOn := dict }}
  {{- range $host := .hosts }}
    {{- $served := list }}
    {{- range $paths }}
      {{- if eq (or .given.host $host) $host }}{{ $served = append $served . }}{{ end }}
    {{- end }}
    {{- $_ = set $pathsOn $host $served }}
  {{- end }}
  {{- $_ = set . "pathsOn" $pathsOn }}
{{- end }}
