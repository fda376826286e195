{{/* (resolved field reason fix) */}}
{{- define "traefik-ingress.unportable" }}
  {{- include "traefik-ingress.refuse" (list (first .).release (index . 1) (print "cannot become an HTTPRoute: " (index . 2)) (index . 3)) }}
{{- end }}

{{/* The numbers and the path pattern are limits of the HTTPRoute CRD. */}}
{{- define "traefik-ingress.guards.gateway" }}
  {{- $resolved := . }}
  {{- range .paths }}
    {{- if eq .pathType "ImplementationSpecific" }}
      {{- include "traefik-ingress.unportable" (list $resolved (print .at ".pathType") "ImplementationSpecific has no portable meaning" "Use Prefix or Exact.") }}
    {{- end }}
    {{- if or (gt (len .path) 1024) (not (regexMatch `^(?:[-A-Za-z0-9/._~!$&'()*+,;=:@]|%[0-9a-fA-F]{2})+$` .path)) }}
      {{- include "traefik-ingress.unportable" (list $resolved (print .at ".path") "a path has at most 1024 characters, all valid in a URL" "Percent-encode the others.") }}
    {{- end }}
    {{- if .given.host }}
      {{- include "traefik-ingress.unportable" (list $resolved (print .at ".host") "its paths hold for all of its hosts" "Give each host an entry of its own.") }}
    {{- end }}
    {{- if .given.resource }}
      {{- include "traefik-ingress.unportable" (list $resolved (print .at ".resource") "only a Service is a portable backend" "Use a Service.") }}
    {{- else if not .port.number }}
      {{- $owner := ternary .at $resolved.at (kindIs "map" (.given.service).port) }}
      {{- include "traefik-ingress.unportable" (list $resolved (print $owner ".service.port") (printf "a backend needs a port number, not only the name %q" .port.name) "Give the Service's port as port.number, or set defaultServicePort.number for the environment.") }}
    {{- end }}
    {{- if and .foreignNamespace (not $resolved.namespace) }}
      {{- include "traefik-ingress.unportable" (list $resolved (print $resolved.at ".service.namespace") "a ReferenceGrant names the route's namespace" "Name the namespace.") }}
    {{- end }}
  {{- end }}
  {{- with .defaultBackend }}
    {{- include "traefik-ingress.unportable" (list $resolved .at "there is no default backend" `Use a Prefix path of "/".`) }}
  {{- end }}
  {{- if has "" .hosts }}
    {{- include "traefik-ingress.unportable" (list $resolved (print .at ".domains.hosts") "a route needs a host" "Name the host.") }}
  {{- end }}
  {{- range keys (omit .annotations "traefik.ingress.kubernetes.io/router.entrypoints" "traefik.ingress.kubernetes.io/router.tls") | sortAlpha }}
    {{- if hasPrefix "traefik.ingress.kubernetes.io/" . }}
      {{- include "traefik-ingress.unportable" (list $resolved (print $resolved.at ".annotations") (printf "Traefik reads %s only on an Ingress" .) "Remove it. List middlewares under traefik.router.middlewares.") }}
    {{- end }}
  {{- end }}
  {{- range .middlewares }}
    {{- if contains "@" . }}
      {{- include "traefik-ingress.unportable" (list $resolved (print $resolved.at ".traefik.router.middlewares") (print "a filter cannot name " .) "Name a Middleware in the route's namespace.") }}
    {{- end }}
  {{- end }}
  {{- range .hostGroups }}
    {{- if gt (max (len $resolved.paths) (len .hosts) (len .middlewares)) 16 }}
      {{- include "traefik-ingress.unportable" (list $resolved $resolved.at "it has more than 16 paths, hosts or middlewares" "Split the entry.") }}
    {{- end }}
  {{- end }}
{{- end }}
