# Fails the build if a managed host is invalid, or is not under the internal suffix.
# Written by `npm run generate` from tools/src/generated/host-checks.generated.ts, which explains it.
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: add-decoy
target:
  group: networking.k8s.io
  kind: Ingress
  labelSelector: ingress.ctoaas.co/managed=true
patch: |
  - {"op":"add","path":"/completedRules/0","value":{"host":"DECOY"}}
---
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: join-suffix
replacements:
  - source:
      kind: ConfigMap
      name: ingress-environment-config
      fieldPath: kind
    targets:
      - select:
          group: networking.k8s.io
          kind: Ingress
          labelSelector: ingress.ctoaas.co/managed=true
        fieldPaths:
          - completedRules.[host=^].host
        options:
          delimiter: '.'
          index: -1
  - source:
      kind: ConfigMap
      name: ingress-environment-config
      fieldPath: data.localDomainSuffix
    targets:
      - select:
          group: networking.k8s.io
          kind: Ingress
          labelSelector: ingress.ctoaas.co/managed=true
        fieldPaths:
          - completedRules.[host=^].host
        options:
          delimiter: /.
          index: 999
  - source:
      kind: ConfigMap
      name: ingress-environment-config
      fieldPath: kind
    targets:
      - select:
          group: networking.k8s.io
          kind: Ingress
          labelSelector: ingress.ctoaas.co/managed=true
        fieldPaths:
          - completedRules.[host=^].host
        options:
          delimiter: /
          index: 999
  - source:
      kind: ConfigMap
      name: ingress-environment-config
      fieldPath: kind
    targets:
      - select:
          group: networking.k8s.io
          kind: Ingress
          labelSelector: ingress.ctoaas.co/managed=true
        fieldPaths:
          - writtenRules.[host=^([^\x2e]+\x2e){1,4}placeholder\x2elocal\W*$].host
---
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: mark-invalid-host
replacements:
  - source:
      kind: ConfigMap
      name: ingress-environment-config
      fieldPath: kind
    targets:
      - select:
          group: networking.k8s.io
          kind: Ingress
          labelSelector: ingress.ctoaas.co/managed=true
        fieldPaths:
          - completedRules.[host=DECOY|ConfigMap\x2e[^/]*[^-a-z0-9\x2e*/][^/]*/|\x2e[-\x2e/]|-[\x2e/]|[^\x2e/]{64}|ConfigMap\x2e[^/]{254}|\x2e[^/]+\*|\*[^\x2e]|(/[^/]*){3}].host
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: unmark-decoy-invalid-host
target:
  group: networking.k8s.io
  kind: Ingress
  labelSelector: ingress.ctoaas.co/managed=true
patch: |
  - {"op":"replace","path":"/completedRules/0","value":{"host":"DECOY"}}
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: expect-invalid-host
target:
  group: networking.k8s.io
  kind: Ingress
  labelSelector: ingress.ctoaas.co/managed=true
patch: |
  - {"op":"add","path":"/completedRules/-","value":{"verdict":"found"}}
---
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: search-invalid-host
replacements:
  - source:
      kind: ConfigMap
      name: ingress-environment-config
      fieldPath: kind
    targets:
      - select:
          group: networking.k8s.io
          kind: Ingress
          labelSelector: ingress.ctoaas.co/managed=true
        fieldPaths:
          - completedRules.[host=SEARCH|^ConfigMap\W*$].verdict
        options:
          create: true
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: record-invalid-host
target:
  group: networking.k8s.io
  kind: Ingress
  labelSelector: ingress.ctoaas.co/managed=true
patch: |
  - {"op":"copy","from":"/completedRules/-1/verdict","path":"/metadata/annotations/scratch~1verdict"}
  - {"op":"remove","path":"/completedRules/-1"}
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: refuse-invalid-host
target:
  kind: Ingress
  annotationSelector: scratch/verdict=found
patch: |
  - {"op":"remove","path":"/a host of a managed Ingress is not a valid host name"}
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: expect-full-host
target:
  group: networking.k8s.io
  kind: Ingress
  labelSelector: ingress.ctoaas.co/managed=true
patch: |
  - {"op":"add","path":"/writtenRules/-","value":{"verdict":"found"}}
---
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: search-full-host
replacements:
  - source:
      kind: ConfigMap
      name: ingress-environment-config
      fieldPath: kind
    targets:
      - select:
          group: networking.k8s.io
          kind: Ingress
          labelSelector: ingress.ctoaas.co/managed=true
        fieldPaths:
          - writtenRules.[host=SEARCH|\x2e].verdict
        options:
          create: true
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: record-full-host
target:
  group: networking.k8s.io
  kind: Ingress
  labelSelector: ingress.ctoaas.co/managed=true
patch: |
  - {"op":"copy","from":"/writtenRules/-1/verdict","path":"/metadata/annotations/scratch~1verdict"}
  - {"op":"remove","path":"/writtenRules/-1"}
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: keep-full-host
target:
  group: networking.k8s.io
  kind: Ingress
  labelSelector: ingress.ctoaas.co/managed=true
patch: |
  - {"op":"copy","from":"/metadata/annotations/scratch~1verdict","path":"/metadata/annotations/scratch~1full-host"}
---
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: mark-foreign-host
replacements:
  - source:
      kind: ConfigMap
      name: ingress-environment-config
      fieldPath: kind
    targets:
      - select:
          kind: Ingress
          annotationSelector: scratch/full-host=found
        fieldPaths:
          - completedRules.[host=DECOY|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{0}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{0}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{1}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{1}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{2}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{2}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{3}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{3}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{4}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{4}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{5}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{5}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{6}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{6}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{7}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{7}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{8}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{8}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{9}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{9}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{10}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{10}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{11}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{11}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{12}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{12}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{13}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{13}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{14}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{14}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{15}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{15}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{16}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{16}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{17}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{17}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{18}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{18}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{19}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{19}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{20}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{20}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{21}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{21}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{22}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{22}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{23}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{23}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{24}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{24}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{25}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{25}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{26}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{26}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{27}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{27}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{28}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{28}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{29}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{29}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{30}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{30}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{31}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{31}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{32}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{32}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{33}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{33}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{34}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{34}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{35}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{35}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{36}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{36}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{37}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{37}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{38}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{38}/|[abcdfghjkmpqrtuwz0259\x2e\-M][^/]{39}/[^/]*[^/abcdfghjkmpqrtuwz0259\x2e\-M][^/]{39}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{0}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{0}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{1}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{1}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{2}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{2}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{3}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{3}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{4}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{4}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{5}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{5}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{6}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{6}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{7}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{7}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{8}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{8}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{9}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{9}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{10}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{10}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{11}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{11}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{12}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{12}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{13}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{13}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{14}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{14}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{15}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{15}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{16}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{16}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{17}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{17}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{18}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{18}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{19}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{19}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{20}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{20}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{21}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{21}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{22}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{22}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{23}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{23}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{24}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{24}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{25}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{25}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{26}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{26}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{27}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{27}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{28}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{28}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{29}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{29}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{30}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{30}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{31}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{31}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{32}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{32}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{33}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{33}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{34}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{34}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{35}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{35}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{36}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{36}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{37}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{37}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{38}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{38}/|[abcefgijlnpqstvxz1369\x2e*M][^/]{39}/[^/]*[^/abcefgijlnpqstvxz1369\x2e*M][^/]{39}/|[abdefhikloprsuvy01479\-*][^/]{0}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{0}/|[abdefhikloprsuvy01479\-*][^/]{1}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{1}/|[abdefhikloprsuvy01479\-*][^/]{2}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{2}/|[abdefhikloprsuvy01479\-*][^/]{3}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{3}/|[abdefhikloprsuvy01479\-*][^/]{4}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{4}/|[abdefhikloprsuvy01479\-*][^/]{5}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{5}/|[abdefhikloprsuvy01479\-*][^/]{6}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{6}/|[abdefhikloprsuvy01479\-*][^/]{7}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{7}/|[abdefhikloprsuvy01479\-*][^/]{8}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{8}/|[abdefhikloprsuvy01479\-*][^/]{9}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{9}/|[abdefhikloprsuvy01479\-*][^/]{10}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{10}/|[abdefhikloprsuvy01479\-*][^/]{11}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{11}/|[abdefhikloprsuvy01479\-*][^/]{12}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{12}/|[abdefhikloprsuvy01479\-*][^/]{13}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{13}/|[abdefhikloprsuvy01479\-*][^/]{14}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{14}/|[abdefhikloprsuvy01479\-*][^/]{15}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{15}/|[abdefhikloprsuvy01479\-*][^/]{16}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{16}/|[abdefhikloprsuvy01479\-*][^/]{17}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{17}/|[abdefhikloprsuvy01479\-*][^/]{18}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{18}/|[abdefhikloprsuvy01479\-*][^/]{19}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{19}/|[abdefhikloprsuvy01479\-*][^/]{20}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{20}/|[abdefhikloprsuvy01479\-*][^/]{21}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{21}/|[abdefhikloprsuvy01479\-*][^/]{22}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{22}/|[abdefhikloprsuvy01479\-*][^/]{23}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{23}/|[abdefhikloprsuvy01479\-*][^/]{24}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{24}/|[abdefhikloprsuvy01479\-*][^/]{25}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{25}/|[abdefhikloprsuvy01479\-*][^/]{26}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{26}/|[abdefhikloprsuvy01479\-*][^/]{27}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{27}/|[abdefhikloprsuvy01479\-*][^/]{28}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{28}/|[abdefhikloprsuvy01479\-*][^/]{29}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{29}/|[abdefhikloprsuvy01479\-*][^/]{30}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{30}/|[abdefhikloprsuvy01479\-*][^/]{31}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{31}/|[abdefhikloprsuvy01479\-*][^/]{32}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{32}/|[abdefhikloprsuvy01479\-*][^/]{33}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{33}/|[abdefhikloprsuvy01479\-*][^/]{34}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{34}/|[abdefhikloprsuvy01479\-*][^/]{35}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{35}/|[abdefhikloprsuvy01479\-*][^/]{36}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{36}/|[abdefhikloprsuvy01479\-*][^/]{37}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{37}/|[abdefhikloprsuvy01479\-*][^/]{38}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{38}/|[abdefhikloprsuvy01479\-*][^/]{39}/[^/]*[^/abdefhikloprsuvy01479\-*][^/]{39}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{0}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{0}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{1}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{1}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{2}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{2}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{3}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{3}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{4}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{4}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{5}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{5}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{6}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{6}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{7}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{7}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{8}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{8}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{9}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{9}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{10}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{10}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{11}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{11}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{12}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{12}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{13}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{13}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{14}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{14}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{15}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{15}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{16}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{16}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{17}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{17}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{18}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{18}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{19}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{19}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{20}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{20}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{21}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{21}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{22}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{22}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{23}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{23}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{24}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{24}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{25}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{25}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{26}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{26}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{27}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{27}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{28}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{28}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{29}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{29}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{30}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{30}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{31}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{31}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{32}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{32}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{33}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{33}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{34}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{34}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{35}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{35}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{36}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{36}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{37}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{37}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{38}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{38}/|[acdeghimnoqrswxy2348\x2e\-*][^/]{39}/[^/]*[^/acdeghimnoqrswxy2348\x2e\-*][^/]{39}/|[bcdejklmnotuvwxy5678M][^/]{0}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{0}/|[bcdejklmnotuvwxy5678M][^/]{1}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{1}/|[bcdejklmnotuvwxy5678M][^/]{2}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{2}/|[bcdejklmnotuvwxy5678M][^/]{3}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{3}/|[bcdejklmnotuvwxy5678M][^/]{4}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{4}/|[bcdejklmnotuvwxy5678M][^/]{5}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{5}/|[bcdejklmnotuvwxy5678M][^/]{6}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{6}/|[bcdejklmnotuvwxy5678M][^/]{7}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{7}/|[bcdejklmnotuvwxy5678M][^/]{8}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{8}/|[bcdejklmnotuvwxy5678M][^/]{9}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{9}/|[bcdejklmnotuvwxy5678M][^/]{10}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{10}/|[bcdejklmnotuvwxy5678M][^/]{11}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{11}/|[bcdejklmnotuvwxy5678M][^/]{12}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{12}/|[bcdejklmnotuvwxy5678M][^/]{13}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{13}/|[bcdejklmnotuvwxy5678M][^/]{14}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{14}/|[bcdejklmnotuvwxy5678M][^/]{15}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{15}/|[bcdejklmnotuvwxy5678M][^/]{16}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{16}/|[bcdejklmnotuvwxy5678M][^/]{17}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{17}/|[bcdejklmnotuvwxy5678M][^/]{18}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{18}/|[bcdejklmnotuvwxy5678M][^/]{19}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{19}/|[bcdejklmnotuvwxy5678M][^/]{20}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{20}/|[bcdejklmnotuvwxy5678M][^/]{21}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{21}/|[bcdejklmnotuvwxy5678M][^/]{22}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{22}/|[bcdejklmnotuvwxy5678M][^/]{23}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{23}/|[bcdejklmnotuvwxy5678M][^/]{24}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{24}/|[bcdejklmnotuvwxy5678M][^/]{25}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{25}/|[bcdejklmnotuvwxy5678M][^/]{26}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{26}/|[bcdejklmnotuvwxy5678M][^/]{27}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{27}/|[bcdejklmnotuvwxy5678M][^/]{28}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{28}/|[bcdejklmnotuvwxy5678M][^/]{29}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{29}/|[bcdejklmnotuvwxy5678M][^/]{30}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{30}/|[bcdejklmnotuvwxy5678M][^/]{31}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{31}/|[bcdejklmnotuvwxy5678M][^/]{32}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{32}/|[bcdejklmnotuvwxy5678M][^/]{33}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{33}/|[bcdejklmnotuvwxy5678M][^/]{34}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{34}/|[bcdejklmnotuvwxy5678M][^/]{35}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{35}/|[bcdejklmnotuvwxy5678M][^/]{36}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{36}/|[bcdejklmnotuvwxy5678M][^/]{37}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{37}/|[bcdejklmnotuvwxy5678M][^/]{38}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{38}/|[bcdejklmnotuvwxy5678M][^/]{39}/[^/]*[^/bcdejklmnotuvwxy5678M][^/]{39}/|[fghijklmnoz012345678][^/]{0}/[^/]*[^/fghijklmnoz012345678][^/]{0}/|[fghijklmnoz012345678][^/]{1}/[^/]*[^/fghijklmnoz012345678][^/]{1}/|[fghijklmnoz012345678][^/]{2}/[^/]*[^/fghijklmnoz012345678][^/]{2}/|[fghijklmnoz012345678][^/]{3}/[^/]*[^/fghijklmnoz012345678][^/]{3}/|[fghijklmnoz012345678][^/]{4}/[^/]*[^/fghijklmnoz012345678][^/]{4}/|[fghijklmnoz012345678][^/]{5}/[^/]*[^/fghijklmnoz012345678][^/]{5}/|[fghijklmnoz012345678][^/]{6}/[^/]*[^/fghijklmnoz012345678][^/]{6}/|[fghijklmnoz012345678][^/]{7}/[^/]*[^/fghijklmnoz012345678][^/]{7}/|[fghijklmnoz012345678][^/]{8}/[^/]*[^/fghijklmnoz012345678][^/]{8}/|[fghijklmnoz012345678][^/]{9}/[^/]*[^/fghijklmnoz012345678][^/]{9}/|[fghijklmnoz012345678][^/]{10}/[^/]*[^/fghijklmnoz012345678][^/]{10}/|[fghijklmnoz012345678][^/]{11}/[^/]*[^/fghijklmnoz012345678][^/]{11}/|[fghijklmnoz012345678][^/]{12}/[^/]*[^/fghijklmnoz012345678][^/]{12}/|[fghijklmnoz012345678][^/]{13}/[^/]*[^/fghijklmnoz012345678][^/]{13}/|[fghijklmnoz012345678][^/]{14}/[^/]*[^/fghijklmnoz012345678][^/]{14}/|[fghijklmnoz012345678][^/]{15}/[^/]*[^/fghijklmnoz012345678][^/]{15}/|[fghijklmnoz012345678][^/]{16}/[^/]*[^/fghijklmnoz012345678][^/]{16}/|[fghijklmnoz012345678][^/]{17}/[^/]*[^/fghijklmnoz012345678][^/]{17}/|[fghijklmnoz012345678][^/]{18}/[^/]*[^/fghijklmnoz012345678][^/]{18}/|[fghijklmnoz012345678][^/]{19}/[^/]*[^/fghijklmnoz012345678][^/]{19}/|[fghijklmnoz012345678][^/]{20}/[^/]*[^/fghijklmnoz012345678][^/]{20}/|[fghijklmnoz012345678][^/]{21}/[^/]*[^/fghijklmnoz012345678][^/]{21}/|[fghijklmnoz012345678][^/]{22}/[^/]*[^/fghijklmnoz012345678][^/]{22}/|[fghijklmnoz012345678][^/]{23}/[^/]*[^/fghijklmnoz012345678][^/]{23}/|[fghijklmnoz012345678][^/]{24}/[^/]*[^/fghijklmnoz012345678][^/]{24}/|[fghijklmnoz012345678][^/]{25}/[^/]*[^/fghijklmnoz012345678][^/]{25}/|[fghijklmnoz012345678][^/]{26}/[^/]*[^/fghijklmnoz012345678][^/]{26}/|[fghijklmnoz012345678][^/]{27}/[^/]*[^/fghijklmnoz012345678][^/]{27}/|[fghijklmnoz012345678][^/]{28}/[^/]*[^/fghijklmnoz012345678][^/]{28}/|[fghijklmnoz012345678][^/]{29}/[^/]*[^/fghijklmnoz012345678][^/]{29}/|[fghijklmnoz012345678][^/]{30}/[^/]*[^/fghijklmnoz012345678][^/]{30}/|[fghijklmnoz012345678][^/]{31}/[^/]*[^/fghijklmnoz012345678][^/]{31}/|[fghijklmnoz012345678][^/]{32}/[^/]*[^/fghijklmnoz012345678][^/]{32}/|[fghijklmnoz012345678][^/]{33}/[^/]*[^/fghijklmnoz012345678][^/]{33}/|[fghijklmnoz012345678][^/]{34}/[^/]*[^/fghijklmnoz012345678][^/]{34}/|[fghijklmnoz012345678][^/]{35}/[^/]*[^/fghijklmnoz012345678][^/]{35}/|[fghijklmnoz012345678][^/]{36}/[^/]*[^/fghijklmnoz012345678][^/]{36}/|[fghijklmnoz012345678][^/]{37}/[^/]*[^/fghijklmnoz012345678][^/]{37}/|[fghijklmnoz012345678][^/]{38}/[^/]*[^/fghijklmnoz012345678][^/]{38}/|[fghijklmnoz012345678][^/]{39}/[^/]*[^/fghijklmnoz012345678][^/]{39}/|[pqrstuvwxyz012345678][^/]{0}/[^/]*[^/pqrstuvwxyz012345678][^/]{0}/|[pqrstuvwxyz012345678][^/]{1}/[^/]*[^/pqrstuvwxyz012345678][^/]{1}/|[pqrstuvwxyz012345678][^/]{2}/[^/]*[^/pqrstuvwxyz012345678][^/]{2}/|[pqrstuvwxyz012345678][^/]{3}/[^/]*[^/pqrstuvwxyz012345678][^/]{3}/|[pqrstuvwxyz012345678][^/]{4}/[^/]*[^/pqrstuvwxyz012345678][^/]{4}/|[pqrstuvwxyz012345678][^/]{5}/[^/]*[^/pqrstuvwxyz012345678][^/]{5}/|[pqrstuvwxyz012345678][^/]{6}/[^/]*[^/pqrstuvwxyz012345678][^/]{6}/|[pqrstuvwxyz012345678][^/]{7}/[^/]*[^/pqrstuvwxyz012345678][^/]{7}/|[pqrstuvwxyz012345678][^/]{8}/[^/]*[^/pqrstuvwxyz012345678][^/]{8}/|[pqrstuvwxyz012345678][^/]{9}/[^/]*[^/pqrstuvwxyz012345678][^/]{9}/|[pqrstuvwxyz012345678][^/]{10}/[^/]*[^/pqrstuvwxyz012345678][^/]{10}/|[pqrstuvwxyz012345678][^/]{11}/[^/]*[^/pqrstuvwxyz012345678][^/]{11}/|[pqrstuvwxyz012345678][^/]{12}/[^/]*[^/pqrstuvwxyz012345678][^/]{12}/|[pqrstuvwxyz012345678][^/]{13}/[^/]*[^/pqrstuvwxyz012345678][^/]{13}/|[pqrstuvwxyz012345678][^/]{14}/[^/]*[^/pqrstuvwxyz012345678][^/]{14}/|[pqrstuvwxyz012345678][^/]{15}/[^/]*[^/pqrstuvwxyz012345678][^/]{15}/|[pqrstuvwxyz012345678][^/]{16}/[^/]*[^/pqrstuvwxyz012345678][^/]{16}/|[pqrstuvwxyz012345678][^/]{17}/[^/]*[^/pqrstuvwxyz012345678][^/]{17}/|[pqrstuvwxyz012345678][^/]{18}/[^/]*[^/pqrstuvwxyz012345678][^/]{18}/|[pqrstuvwxyz012345678][^/]{19}/[^/]*[^/pqrstuvwxyz012345678][^/]{19}/|[pqrstuvwxyz012345678][^/]{20}/[^/]*[^/pqrstuvwxyz012345678][^/]{20}/|[pqrstuvwxyz012345678][^/]{21}/[^/]*[^/pqrstuvwxyz012345678][^/]{21}/|[pqrstuvwxyz012345678][^/]{22}/[^/]*[^/pqrstuvwxyz012345678][^/]{22}/|[pqrstuvwxyz012345678][^/]{23}/[^/]*[^/pqrstuvwxyz012345678][^/]{23}/|[pqrstuvwxyz012345678][^/]{24}/[^/]*[^/pqrstuvwxyz012345678][^/]{24}/|[pqrstuvwxyz012345678][^/]{25}/[^/]*[^/pqrstuvwxyz012345678][^/]{25}/|[pqrstuvwxyz012345678][^/]{26}/[^/]*[^/pqrstuvwxyz012345678][^/]{26}/|[pqrstuvwxyz012345678][^/]{27}/[^/]*[^/pqrstuvwxyz012345678][^/]{27}/|[pqrstuvwxyz012345678][^/]{28}/[^/]*[^/pqrstuvwxyz012345678][^/]{28}/|[pqrstuvwxyz012345678][^/]{29}/[^/]*[^/pqrstuvwxyz012345678][^/]{29}/|[pqrstuvwxyz012345678][^/]{30}/[^/]*[^/pqrstuvwxyz012345678][^/]{30}/|[pqrstuvwxyz012345678][^/]{31}/[^/]*[^/pqrstuvwxyz012345678][^/]{31}/|[pqrstuvwxyz012345678][^/]{32}/[^/]*[^/pqrstuvwxyz012345678][^/]{32}/|[pqrstuvwxyz012345678][^/]{33}/[^/]*[^/pqrstuvwxyz012345678][^/]{33}/|[pqrstuvwxyz012345678][^/]{34}/[^/]*[^/pqrstuvwxyz012345678][^/]{34}/|[pqrstuvwxyz012345678][^/]{35}/[^/]*[^/pqrstuvwxyz012345678][^/]{35}/|[pqrstuvwxyz012345678][^/]{36}/[^/]*[^/pqrstuvwxyz012345678][^/]{36}/|[pqrstuvwxyz012345678][^/]{37}/[^/]*[^/pqrstuvwxyz012345678][^/]{37}/|[pqrstuvwxyz012345678][^/]{38}/[^/]*[^/pqrstuvwxyz012345678][^/]{38}/|[pqrstuvwxyz012345678][^/]{39}/[^/]*[^/pqrstuvwxyz012345678][^/]{39}/|[9\x2e\-*M][^/]{0}/[^/]*[^/9\x2e\-*M][^/]{0}/|[9\x2e\-*M][^/]{1}/[^/]*[^/9\x2e\-*M][^/]{1}/|[9\x2e\-*M][^/]{2}/[^/]*[^/9\x2e\-*M][^/]{2}/|[9\x2e\-*M][^/]{3}/[^/]*[^/9\x2e\-*M][^/]{3}/|[9\x2e\-*M][^/]{4}/[^/]*[^/9\x2e\-*M][^/]{4}/|[9\x2e\-*M][^/]{5}/[^/]*[^/9\x2e\-*M][^/]{5}/|[9\x2e\-*M][^/]{6}/[^/]*[^/9\x2e\-*M][^/]{6}/|[9\x2e\-*M][^/]{7}/[^/]*[^/9\x2e\-*M][^/]{7}/|[9\x2e\-*M][^/]{8}/[^/]*[^/9\x2e\-*M][^/]{8}/|[9\x2e\-*M][^/]{9}/[^/]*[^/9\x2e\-*M][^/]{9}/|[9\x2e\-*M][^/]{10}/[^/]*[^/9\x2e\-*M][^/]{10}/|[9\x2e\-*M][^/]{11}/[^/]*[^/9\x2e\-*M][^/]{11}/|[9\x2e\-*M][^/]{12}/[^/]*[^/9\x2e\-*M][^/]{12}/|[9\x2e\-*M][^/]{13}/[^/]*[^/9\x2e\-*M][^/]{13}/|[9\x2e\-*M][^/]{14}/[^/]*[^/9\x2e\-*M][^/]{14}/|[9\x2e\-*M][^/]{15}/[^/]*[^/9\x2e\-*M][^/]{15}/|[9\x2e\-*M][^/]{16}/[^/]*[^/9\x2e\-*M][^/]{16}/|[9\x2e\-*M][^/]{17}/[^/]*[^/9\x2e\-*M][^/]{17}/|[9\x2e\-*M][^/]{18}/[^/]*[^/9\x2e\-*M][^/]{18}/|[9\x2e\-*M][^/]{19}/[^/]*[^/9\x2e\-*M][^/]{19}/|[9\x2e\-*M][^/]{20}/[^/]*[^/9\x2e\-*M][^/]{20}/|[9\x2e\-*M][^/]{21}/[^/]*[^/9\x2e\-*M][^/]{21}/|[9\x2e\-*M][^/]{22}/[^/]*[^/9\x2e\-*M][^/]{22}/|[9\x2e\-*M][^/]{23}/[^/]*[^/9\x2e\-*M][^/]{23}/|[9\x2e\-*M][^/]{24}/[^/]*[^/9\x2e\-*M][^/]{24}/|[9\x2e\-*M][^/]{25}/[^/]*[^/9\x2e\-*M][^/]{25}/|[9\x2e\-*M][^/]{26}/[^/]*[^/9\x2e\-*M][^/]{26}/|[9\x2e\-*M][^/]{27}/[^/]*[^/9\x2e\-*M][^/]{27}/|[9\x2e\-*M][^/]{28}/[^/]*[^/9\x2e\-*M][^/]{28}/|[9\x2e\-*M][^/]{29}/[^/]*[^/9\x2e\-*M][^/]{29}/|[9\x2e\-*M][^/]{30}/[^/]*[^/9\x2e\-*M][^/]{30}/|[9\x2e\-*M][^/]{31}/[^/]*[^/9\x2e\-*M][^/]{31}/|[9\x2e\-*M][^/]{32}/[^/]*[^/9\x2e\-*M][^/]{32}/|[9\x2e\-*M][^/]{33}/[^/]*[^/9\x2e\-*M][^/]{33}/|[9\x2e\-*M][^/]{34}/[^/]*[^/9\x2e\-*M][^/]{34}/|[9\x2e\-*M][^/]{35}/[^/]*[^/9\x2e\-*M][^/]{35}/|[9\x2e\-*M][^/]{36}/[^/]*[^/9\x2e\-*M][^/]{36}/|[9\x2e\-*M][^/]{37}/[^/]*[^/9\x2e\-*M][^/]{37}/|[9\x2e\-*M][^/]{38}/[^/]*[^/9\x2e\-*M][^/]{38}/|[9\x2e\-*M][^/]{39}/[^/]*[^/9\x2e\-*M][^/]{39}/].host
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: unmark-decoy-foreign-host
target:
  kind: Ingress
  annotationSelector: scratch/full-host=found
patch: |
  - {"op":"replace","path":"/completedRules/0","value":{"host":"DECOY"}}
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: expect-foreign-host
target:
  kind: Ingress
  annotationSelector: scratch/full-host=found
patch: |
  - {"op":"add","path":"/completedRules/-","value":{"verdict":"found"}}
---
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: search-foreign-host
replacements:
  - source:
      kind: ConfigMap
      name: ingress-environment-config
      fieldPath: kind
    targets:
      - select:
          kind: Ingress
          annotationSelector: scratch/full-host=found
        fieldPaths:
          - completedRules.[host=SEARCH|^ConfigMap\W*$].verdict
        options:
          create: true
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: record-foreign-host
target:
  kind: Ingress
  annotationSelector: scratch/full-host=found
patch: |
  - {"op":"copy","from":"/completedRules/-1/verdict","path":"/metadata/annotations/scratch~1verdict"}
  - {"op":"remove","path":"/completedRules/-1"}
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: refuse-foreign-host
target:
  kind: Ingress
  annotationSelector: scratch/verdict=found
patch: |
  - {"op":"remove","path":"/a host of a managed Ingress is not under localDomainSuffix"}
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: remove-host-checks
target:
  group: networking.k8s.io
  kind: Ingress
  labelSelector: ingress.ctoaas.co/managed=true
patch: |
  - {"op":"remove","path":"/writtenRules"}
  - {"op":"remove","path":"/completedRules"}
  - {"op":"remove","path":"/metadata/annotations/scratch~1verdict"}
  - {"op":"remove","path":"/metadata/annotations/scratch~1full-host"}
