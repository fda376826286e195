{{/*
(resolved): sets hostGroups, the groups of hosts that get one Ingress or HTTPRoute each. Entrypoints,
middlewares and Gateways hold for a whole resource, so the internal host of a public entry gets its
own wherever it must be treated differently.
*/}}
{{- define "traefik-ingress.resolve.hostGroups" }}
  {{- $resolved := . }}
  {{- $groups := list (dict "name" .name "hosts" .hosts "isPublic" .isPublic "isFirst" true) }}
  {{- $keptApart := or .isGateway .confineInternal.allowList .confineInternal.entrypoints }}
  {{- if and .isPublic .internalHosts .paths $keptApart }}
    {{- $_ := set (first $groups) "hosts" .publicHosts }}
    {{- $groups = append $groups (dict "name" (print .name "-internal") "hosts" .internalHosts "isPublic" false "isFirst" false) }}
  {{- end }}

  {{- $usual := dig "traefik.ingress.kubernetes.io/router.entrypoints" (ternary "web" "websecure" (not .tls.enabled)) .annotations }}
  {{- range $groups }}
    {{- $confinement := ternary dict $resolved.confineInternal .isPublic }}
    {{- $own := list }}
    {{- if $confinement.allowList }}
      {{- $own = append $own (print $resolved.name "-allow-list") }}
      {{- $_ := set $resolved "usesAllowList" true }}
    {{- end }}
    {{- if $resolved.sso.enabled }}{{ $own = append $own (print $resolved.name "-sso") }}{{ end }}
    {{- $_ := set . "middlewares" (concat $own $resolved.middlewares | uniq) }}
    {{- $_ = set . "entrypoints" (or $confinement.entrypoints $usual) }}
    {{- $gateway := ternary (or $resolved.gateway.publicName "public") (or $resolved.gateway.internalName "internal") .isPublic }}
    {{- $_ = set . "gateway" (dict "name" $gateway "namespace" (or $resolved.gateway.namespace "traefik")) }}
  {{- end }}
  {{- $_ := set . "hostGroups" $groups }}
{{- end }}
