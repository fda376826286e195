{{/* (release field resource): prints a resource. `field` is the value that names it. */}}
{{- define "traefik-ingress.emit" }}
  {{- include "traefik-ingress.guards.name" . }}
  {{- /* toYaml gives "" for text that it cannot write, which would drop the resource unnoticed. */}}
  {{- $text := toYaml (last .) | required (print (index . 1) ": a value of this resource has a control character") }}
  {{- print "\n---\n" $text }}
{{- end }}

{{/* (resolved resource): prints a resource of the entry, with its labels and by default its namespace. */}}
{{- define "traefik-ingress.emitFor" }}
  {{- $resolved := index . 0 }}
  {{- $resource := index . 1 }}
  {{- $metadata := $resource.metadata }}
  {{- with or $metadata.namespace $resolved.namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
  {{- with $resolved.labels }}{{ $_ := set $metadata "labels" . }}{{ end }}
  {{- if not $metadata.annotations }}{{ $_ := unset $metadata "annotations" }}{{ end }}
  {{- include "traefik-ingress.emit" (list $resolved.release (print $resolved.at ".ingress.name") $resource) }}
{{- end }}
