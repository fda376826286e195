# The keys of this file are optional, but copying a missing one fails the build. As labels they can
# be selected by, so that each missing one gets a default.
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: expose-keys
target: { kind: ConfigMap, name: ingress-environment-config }
patch: |
  - { op: copy, from: /data, path: /metadata/labels }
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: default-entrypoints
target: { kind: ConfigMap, name: ingress-environment-config, labelSelector: '!entrypoints' }
patch: |
  - { op: add, path: /data/entrypoints, value: '' }
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: default-internal-entrypoints
target: { kind: ConfigMap, name: ingress-environment-config, labelSelector: '!internalEntrypoints' }
patch: |
  - { op: add, path: /data/internalEntrypoints, value: '' }
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: default-allow-list
target: { kind: ConfigMap, name: ingress-environment-config, labelSelector: '!allowListMiddleware' }
patch: |
  - { op: add, path: /data/allowListMiddleware, value: '' }
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: default-sso
target: { kind: ConfigMap, name: ingress-environment-config, labelSelector: '!ssoMiddleware' }
patch: |
  - { op: add, path: /data/ssoMiddleware, value: '' }
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: add-access-annotations
target: { group: networking.k8s.io, kind: Ingress, labelSelector: ingress.ctoaas.co/managed=true }
patch: |
  - { op: add, path: /metadata/annotations/scratch~1entrypoints, value: unset }
  - { op: add, path: /metadata/annotations/scratch~1internal-entrypoints, value: unset }
  - { op: add, path: /metadata/annotations/scratch~1allow-list, value: unset }
  - { op: add, path: /metadata/annotations/scratch~1sso, value: unset }
---
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: copy-access-settings
replacements:
  - source: { kind: ConfigMap, name: ingress-environment-config, fieldPath: data.entrypoints }
    targets:
      - select: { kind: Ingress, annotationSelector: 'scratch/suffix' }
        fieldPaths: [metadata.annotations.scratch/entrypoints]
  - source:
      { kind: ConfigMap, name: ingress-environment-config, fieldPath: data.internalEntrypoints }
    targets:
      - select: { kind: Ingress, annotationSelector: 'scratch/suffix' }
        fieldPaths: [metadata.annotations.scratch/internal-entrypoints]
  - source:
      { kind: ConfigMap, name: ingress-environment-config, fieldPath: data.allowListMiddleware }
    targets:
      - select: { kind: Ingress, annotationSelector: 'scratch/suffix' }
        fieldPaths: [metadata.annotations.scratch/allow-list]
  - source: { kind: ConfigMap, name: ingress-environment-config, fieldPath: data.ssoMiddleware }
    targets:
      - select: { kind: Ingress, annotationSelector: 'scratch/suffix' }
        fieldPaths: [metadata.annotations.scratch/sso]
---
# Entrypoints that the Ingress names itself stay, unless the environment confines internal hosts.
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: set-entrypoints
target:
  {
    kind: Ingress,
    annotationSelector: 'scratch/entrypoints,scratch/entrypoints!=,!traefik.ingress.kubernetes.io/router.entrypoints',
  }
patch: |
  - { op: copy, from: /metadata/annotations/scratch~1entrypoints, path: /metadata/annotations/traefik.ingress.kubernetes.io~1router.entrypoints }
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: confine-entrypoints
target:
  {
    kind: Ingress,
    annotationSelector: 'scratch/internal-entrypoints,scratch/internal-entrypoints!=',
  }
patch: |
  - { op: copy, from: /metadata/annotations/scratch~1internal-entrypoints, path: /metadata/annotations/traefik.ingress.kubernetes.io~1router.entrypoints }
---
# Each of these fails the build, where the Ingress would otherwise be served without signing on.
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: refuse-unclear-sso
target:
  {
    kind: Ingress,
    annotationSelector: 'scratch/sso,ingress.ctoaas.co/sso,ingress.ctoaas.co/sso notin (true,false)',
  }
patch: |
  - { op: remove, path: /the annotation for single sign-on of a managed Ingress must be true or false }
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: refuse-sso-label
target: { kind: Ingress, annotationSelector: scratch/sso, labelSelector: ingress.ctoaas.co/sso }
patch: |
  - { op: remove, path: /a managed Ingress asks for single sign-on with an annotation and not a label }
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: refuse-missing-sso
target: { kind: Ingress, annotationSelector: 'scratch/sso=,ingress.ctoaas.co/sso=true' }
patch: |
  - { op: remove, path: /ssoMiddleware in ingress-environment-config must not be empty }
---
# Single sign-on goes before the Ingress's own middlewares, and the allow-list before that.
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: prepend-sso
replacements:
  - source: { kind: ConfigMap, name: ingress-environment-config, fieldPath: data.ssoMiddleware }
    targets:
      - select:
          {
            kind: Ingress,
            annotationSelector: 'scratch/sso,ingress.ctoaas.co/sso=true,traefik.ingress.kubernetes.io/router.middlewares',
          }
        fieldPaths: ['metadata.annotations.[traefik.ingress.kubernetes.io/router.middlewares]']
        options: { delimiter: ',', index: -1 }
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: set-sso
target:
  {
    kind: Ingress,
    annotationSelector: 'scratch/sso,ingress.ctoaas.co/sso=true,!traefik.ingress.kubernetes.io/router.middlewares',
  }
patch: |
  - { op: copy, from: /metadata/annotations/scratch~1sso, path: /metadata/annotations/traefik.ingress.kubernetes.io~1router.middlewares }
---
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: prepend-allow-list
replacements:
  - source:
      { kind: ConfigMap, name: ingress-environment-config, fieldPath: data.allowListMiddleware }
    targets:
      - select:
          {
            kind: Ingress,
            annotationSelector: 'scratch/allow-list,scratch/allow-list!=,traefik.ingress.kubernetes.io/router.middlewares',
          }
        fieldPaths: ['metadata.annotations.[traefik.ingress.kubernetes.io/router.middlewares]']
        options: { delimiter: ',', index: -1 }
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: set-allow-list
target:
  {
    kind: Ingress,
    annotationSelector: 'scratch/allow-list,scratch/allow-list!=,!traefik.ingress.kubernetes.io/router.middlewares',
  }
patch: |
  - { op: copy, from: /metadata/annotations/scratch~1allow-list, path: /metadata/annotations/traefik.ingress.kubernetes.io~1router.middlewares }
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: remove-access-annotations
target: { group: networking.k8s.io, kind: Ingress, labelSelector: ingress.ctoaas.co/managed=true }
patch: |
  - { op: remove, path: /metadata/annotations/scratch~1entrypoints }
  - { op: remove, path: /metadata/annotations/scratch~1internal-entrypoints }
  - { op: remove, path: /metadata/annotations/scratch~1allow-list }
  - { op: remove, path: /metadata/annotations/scratch~1sso }
