{{/* (release field message fix): notes a problem. All of them are reported together at the end. */}}
{{- define "traefik-ingress.refuse" }}
  {{- $release := first . }}
  {{- $_ := set $release "problems" (append $release.problems (printf "%s: %s\n  fix: %s" (index . 1) (index . 2) (index . 3))) }}
{{- end }}

{{/* (resolved): what values.schema.json cannot check, because it spans several fields. */}}
{{- define "traefik-ingress.guards" }}
  {{- $resolved := . }}
  {{- range list "hosts" "paths" "tls" "middlewares" "routes" }}
    {{- include (print "traefik-ingress.guards." .) $resolved }}
  {{- end }}
  {{- if .isGateway }}{{ include "traefik-ingress.guards.gateway" . }}{{ end }}
{{- end }}
