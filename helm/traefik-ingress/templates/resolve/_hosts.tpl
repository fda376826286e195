{{/* (resolved): sets internalHosts, publicHosts, hosts, and the suffix that names the secret. */}}
{{- define "traefik-ingress.resolve.hosts" }}
  {{- $internal := list }}
  {{- $public := list }}
  {{- $suffix := "" }}
  {{- if .domains.hosts }}
    {{- if .isPublic }}{{ $public = .domains.hosts }}{{ else }}{{ $internal = .domains.hosts }}{{ end }}
  {{- else }}
    {{- $prefix := list .domains.subdomain (or .domains.name .entry.service.name) | compact | join "." }}
    {{- with .domains.localDomainSuffix }}
      {{- $internal = list (print $prefix "." .) }}
      {{- $suffix = . }}
    {{- end }}
    {{- with and .isPublic .domains.publicDomainSuffix }}
      {{- $public = list (print $prefix "." .) }}
      {{- $suffix = . }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "internalHosts" $internal }}
  {{- $_ = set . "publicHosts" $public }}
  {{- $_ = set . "hosts" (concat $internal $public) }}
  {{- $_ = set . "suffix" $suffix }}
{{- end }}

{{/* (resolved): sets secretName and issuerAnnotations. */}}
{{- define "traefik-ingress.resolve.certificate" }}
  {{- $secret := concat (list .name) (splitList "." .suffix | initial) (list "tls") | join "-" }}
  {{- $isIssued := or .tls.issuer .tls.namespacedIssuer .tls.selfSigned }}
  {{- if and (hasKey .tls "secretName") (not $isIssued) }}{{ $secret = "" }}{{ end }}
  {{- $_ := set . "secretName" (or .tls.existingSecret .tls.secretName $secret) }}
  {{- $annotations := dict }}
  {{- if .tls.enabled }}
    {{- with .tls.issuer }}{{ $_ = set $annotations "cert-manager.io/cluster-issuer" . }}{{ end }}
    {{- with .tls.namespacedIssuer }}{{ $_ = set $annotations "cert-manager.io/issuer" . }}{{ end }}
  {{- end }}
  {{- $_ = set . "issuerAnnotations" $annotations }}
{{- end }}
