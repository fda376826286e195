{{- define "traefik-ingress.guards.hosts" }}
  {{- $resolved := . }}
  {{- $field := print .at ".domains" }}
  {{- if not .domains.hosts }}
    {{- if not .domains.localDomainSuffix }}
      {{- include "traefik-ingress.refuse" (list .release "domains.localDomainSuffix" "is required once there is an ingress" "Set it to the suffix of internal hosts, such as lab.local.example.com.") }}
    {{- end }}
    {{- if and .isPublic (not .domains.publicDomainSuffix) }}
      {{- include "traefik-ingress.refuse" (list .release (print .at ".ingress.accessPattern") "is public, but domains.publicDomainSuffix is not set" "Set domains.publicDomainSuffix, or make the entry internal.") }}
    {{- end }}
  {{- else if or .domains.name .domains.subdomain }}
    {{- include "traefik-ingress.refuse" (list .release (print $field ".hosts") "cannot be combined with domains.name or domains.subdomain" "Keep either the full hosts or the parts.") }}
  {{- end }}
  {{- range $host := .hosts }}
    {{- $fault := "" }}
    {{- if gt (len .) 253 }}{{ $fault = "has more than 253 characters" }}
    {{- else if contains ".*" . }}{{ $fault = `has a "*" that is not its first label` }}
    {{- else if regexMatch `^\d+(\.\d+){3}$` . }}{{ $fault = "is an IP address" }}
    {{- end }}
    {{- with $fault }}
      {{- include "traefik-ingress.refuse" (list $resolved.release $field (printf "the host %s %s" $host .) "Choose another name.") }}
    {{- end }}
    {{- if and $resolved.paths (not (get $resolved.pathsOn .)) }}
      {{- include "traefik-ingress.refuse" (list $resolved.release $field (printf "the host %s has no path" .) "Give it one, or remove it.") }}
    {{- end }}
  {{- end }}
{{- end }}
