# A field path that matches nothing fails the build, so a decoy rule of each shape goes in first.
# host-checks.yaml reads the two copies of the rules, and removes them.
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: add-decoys
target: { group: networking.k8s.io, kind: Ingress, labelSelector: ingress.ctoaas.co/managed=true }
patch: |
  - { op: add, path: /spec/rules/0, value: { host: bare } }
  - { op: add, path: /spec/rules/0, value: { host: a.placeholder.local } }
  - { op: add, path: /spec/rules/0, value: { host: a.b.placeholder.local } }
  - { op: add, path: /spec/rules/0, value: { host: a.b.c.placeholder.local } }
  - { op: add, path: /spec/rules/0, value: { host: a.b.c.d.placeholder.local } }
  - { op: copy, from: /spec/rules, path: /writtenRules }
---
# [host=...] is a regular expression over the host as YAML, so with any quotes and a line end.
# A dot would split the field path and is written \x2e.
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: add-suffix
replacements:
  # api.app.placeholder.local becomes api.app.placeholderConfigMap: one label to replace, which no
  # real host has.
  - source: { kind: ConfigMap, name: ingress-environment-config, fieldPath: kind }
    targets:
      - select:
          &managed {
            group: networking.k8s.io,
            kind: Ingress,
            labelSelector: ingress.ctoaas.co/managed=true,
          }
        fieldPaths: ['spec.rules.[host=^([^\x2e]+\x2e){1,4}placeholder\x2elocal\W*$].host']
        options: { delimiter: .placeholder, index: 1 }
  - source: { kind: ConfigMap, name: ingress-environment-config, fieldPath: data.localDomainSuffix }
    targets:
      # An index past the end appends.
      - select: *managed
        fieldPaths: ['spec.rules.[host=^[^\x2e]*[\w*][^\x2e]*$].host']
        options: { delimiter: ., index: 1 }
      - select: *managed
        fieldPaths: ['spec.rules.[host=^([^\x2e]+\x2e){1}placeholderConfigMap].host']
        options: { delimiter: ., index: 1 }
      - select: *managed
        fieldPaths: ['spec.rules.[host=^([^\x2e]+\x2e){2}placeholderConfigMap].host']
        options: { delimiter: ., index: 2 }
      - select: *managed
        fieldPaths: ['spec.rules.[host=^([^\x2e]+\x2e){3}placeholderConfigMap].host']
        options: { delimiter: ., index: 3 }
      - select: *managed
        fieldPaths: ['spec.rules.[host=^([^\x2e]+\x2e){4}placeholderConfigMap].host']
        options: { delimiter: ., index: 4 }
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: remove-decoys
target: { group: networking.k8s.io, kind: Ingress, labelSelector: ingress.ctoaas.co/managed=true }
patch: |
  - { op: remove, path: /spec/rules/0 }
  - { op: remove, path: /spec/rules/0 }
  - { op: remove, path: /spec/rules/0 }
  - { op: remove, path: /spec/rules/0 }
  - { op: remove, path: /spec/rules/0 }
  - { op: copy, from: /spec/rules, path: /completedRules }
