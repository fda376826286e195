{{/* (resolved): cert-manager issues nothing for an Ingress that names one Secret in two TLS entries. */}}
{{- define "traefik-ingress.guards.repeatedSecrets" }}
  {{- $resolved := . }}
  {{- $asks := or .issuerAnnotations (pick .annotations "cert-manager.io/cluster-issuer" "cert-manager.io/issuer") (eq (get .annotations "kubernetes.io/tls-acme") "true") }}
  {{- if and $asks .tls.enabled (not .isGateway) }}
    {{- $earlier := list }}
    {{- range $index, $certificate := .tls.certificates }}
      {{- with .secretName }}
        {{- if has . $earlier }}
          {{- include "traefik-ingress.refuse" (list $resolved.release (printf "%s.tls.certificates[%d].secretName" $resolved.at $index) (print . " is the Secret of an earlier certificate too, so cert-manager would issue neither") "Give each a Secret of its own, or list all the hosts in one.") }}
        {{- end }}
        {{- $earlier = append $earlier . }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- define "traefik-ingress.guards.tls" }}
  {{- $tls := .tls }}
  {{- if $tls.certificates }}{{ include "traefik-ingress.guards.repeatedSecrets" . }}{{ end }}
  {{- $modes := list }}
  {{- range list "issuer" "namespacedIssuer" "existingSecret" "selfSigned" }}
    {{- if get $tls . }}{{ $modes = append $modes . }}{{ end }}
  {{- end }}
  {{- if gt (len $modes) 1 }}
    {{- include "traefik-ingress.refuse" (list .release (print .at ".tls") (print (join " and " $modes) " exclude each other") `Keep one. An entry switches an inherited one off with "" (selfSigned: false).`) }}
  {{- end }}
  {{- if and $tls.certificates (or $tls.hosts $tls.secretName) }}
    {{- include "traefik-ingress.refuse" (list .release (print .at ".tls.certificates") "cannot be combined with tls.hosts or tls.secretName" "Give each certificate its own hosts and secretName.") }}
  {{- end }}
  {{- if and $tls.existingSecret $tls.secretName (ne $tls.existingSecret $tls.secretName) }}
    {{- include "traefik-ingress.refuse" (list .release (print .at ".tls.secretName") "differs from existingSecret" "Keep one of the two.") }}
  {{- end }}
  {{- if and $tls.enabled (gt (len .secretName) 253) }}
    {{- include "traefik-ingress.refuse" (list .release (print .at ".tls.secretName") "the derived name has more than 253 characters" "Set a shorter one.") }}
  {{- end }}
{{- end }}

{{- define "traefik-ingress.guards.middlewares" }}
  {{- if and .sso.enabled (not .sso.address) }}
    {{- include "traefik-ingress.refuse" (list .release (print .at ".sso.enabled") "is true, but sso.address is not set" "Set sso.address to the forward-auth address.") }}
  {{- end }}
  {{- $local := false }}
  {{- range .hostGroups }}
    {{- range .middlewares }}{{ $local = or $local (not (contains "@" .)) }}{{ end }}
  {{- end }}
  {{- if and $local (not .namespace) (not .isGateway) }}
    {{- include "traefik-ingress.refuse" (list .release (print .at ".service.namespace") "is empty, but a Middleware's reference includes its namespace" "Name the namespace.") }}
  {{- end }}
{{- end }}
