{{/* (resolved): each has its own, because Traefik does not by default look in other namespaces. */}}
{{- define "traefik-ingress.middlewares" }}
  {{- $resolved := . }}
  {{- $specs := dict }}
  {{- if .usesAllowList }}
    {{- $_ := set $specs "-allow-list" (dict "ipAllowList" (dict "sourceRange" .confineInternal.allowList)) }}
  {{- end }}
  {{- if .sso.enabled }}
    {{- $_ := set $specs "-sso" (dict "forwardAuth" (omit .sso "enabled")) }}
  {{- end }}
  {{- range $ending, $spec := $specs }}
    {{- include "traefik-ingress.emitFor" (list $resolved (dict "apiVersion" "traefik.io/v1alpha1" "kind" "Middleware" "metadata" (dict "name" (print $resolved.name $ending)) "spec" $spec)) }}
  {{- end }}
{{- end }}
