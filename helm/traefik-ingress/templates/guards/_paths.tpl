{{- define "traefik-ingress.guards.paths" }}
  {{- $resolved := . }}
  {{- range .paths }}
    {{- if and (ne .pathType "ImplementationSpecific") (regexMatch `//|/\.\.?(/|$)|%2[fF]` .path) }}
      {{- include "traefik-ingress.refuse" (list $resolved.release (print .at ".path") (print .path ` has "//", "%2F" or a "." or ".." segment, which Kubernetes rejects`) "Write the path in its plain form.") }}
    {{- end }}
    {{- if and (not .path) (ne .pathType "ImplementationSpecific") }}
      {{- include "traefik-ingress.refuse" (list $resolved.release (print .at ".path") "is empty, which only the pathType ImplementationSpecific allows" `Write "/".`) }}
    {{- end }}
    {{- if and .given.host (not (has .given.host $resolved.domains.hosts)) }}
      {{- include "traefik-ingress.refuse" (list $resolved.release (print .at ".host") (print .given.host " is not one of domains.hosts") "Add it there.") }}
    {{- end }}
  {{- end }}
  {{- range .backends }}
    {{- if and (kindIs "map" .given.service) .given.resource }}
      {{- include "traefik-ingress.refuse" (list $resolved.release (print .at ".resource") "cannot be combined with service" "Keep one of the two.") }}
    {{- end }}
    {{- if and .foreignNamespace (not $resolved.isGateway) }}
      {{- include "traefik-ingress.refuse" (list $resolved.release (print .at ".service.namespace") "differs from the entry's, but an Ingress reaches only its own namespace" "Give that Service an entry of its own, or set gateway.enabled.") }}
    {{- end }}
  {{- end }}
{{- end }}
