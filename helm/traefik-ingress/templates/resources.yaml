{{- /*
The templates mirror packages/core/src/render, folder for folder. A template returns data by
filling in a map that it is given: $release holds what they all share, $resolved one entry with its defaults.
*/ -}}
{{- $release := dict "values" .Values "namespace" .Release.Namespace "problems" list "owners" dict "routes" dict }}
{{- range $index, $class := .Values.ingressClasses }}
  {{- include "traefik-ingress.ingressClass" (list $release $class $index) }}
{{- end }}
{{- range $index, $entry := .Values.ingresses }}
  {{- $resolved := dict "release" $release "root" $.Values "entry" $entry "at" (printf "ingresses[%d]" $index) }}
  {{- include "traefik-ingress.resolve" $resolved }}
  {{- include "traefik-ingress.guards" $resolved }}
  {{- include "traefik-ingress.middlewares" $resolved }}
  {{- include (ternary "traefik-ingress.httpRoutes" "traefik-ingress.ingresses" $resolved.isGateway) $resolved }}
{{- end }}
{{- with $release.problems }}
  {{- fail (printf "invalid values:\n%s" (uniq . | join "\n")) }}
{{- end }}
