{{/*
(target layer nullDrops): merges a layer in as text. Only an entry's null drops a key, because
Helm may remove the root's before the chart sees them.
*/}}
{{- define "traefik-ingress.mergeLayer" }}
  {{- $target := index . 0 }}
  {{- $nullDrops := index . 2 }}
  {{- range $key, $value := index . 1 }}
    {{- if kindIs "float64" $value }}
      {{- /* A large number would otherwise print with an exponent. */}}
      {{- $_ := set $target $key (int64 $value | toString) }}
    {{- else if not (kindIs "invalid" $value) }}
      {{- $_ := set $target $key (toString $value) }}
    {{- else if $nullDrops }}
      {{- $_ := unset $target $key }}
    {{- end }}
  {{- end }}
{{- end }}

{{/* (resolved): sets the labels and annotations that the user asked for, traefik.router included. */}}
{{- define "traefik-ingress.resolve.metadata" }}
  {{- $annotations := dict }}
  {{- $labels := dict }}
  {{- range $depth, $level := list .root .entry }}
    {{- $traefik := or $level.traefik dict }}
    {{- with $traefik.router }}
      {{- $router := dict "traefik.ingress.kubernetes.io/router.entrypoints" .entrypoints "traefik.ingress.kubernetes.io/router.tls" .tls "traefik.ingress.kubernetes.io/router.priority" .priority }}
      {{- include "traefik-ingress.mergeLayer" (list $annotations $router false) }}
    {{- end }}
    {{- $isEntry := eq $depth 1 }}
    {{- with $traefik.annotations }}{{ include "traefik-ingress.mergeLayer" (list $annotations . $isEntry) }}{{ end }}
    {{- with $level.annotations }}{{ include "traefik-ingress.mergeLayer" (list $annotations . $isEntry) }}{{ end }}
    {{- with $level.labels }}{{ include "traefik-ingress.mergeLayer" (list $labels . $isEntry) }}{{ end }}
  {{- end }}
  {{- $_ := set . "annotations" $annotations }}
  {{- $_ = set . "labels" $labels }}
{{- end }}
