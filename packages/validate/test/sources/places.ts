import { join } from 'node:path';
import { isResource, parseYaml } from '@ws-shared/manifests';
import { readText } from '@ws-shared/system';
import { kustomizeBuild } from '@ws-shared/testkit';
import { openSources } from '@ws-shared/workspace';

export const HOST = ['spec', 'rules', 0, 'host'];
export const ENTRY = ['spec', 'rules', 0, 'http', 'paths', 0];
export const annotation = (key) => ['metadata', 'annotations', key];

export const manifest = (name, host = `${name}.example.com`) => `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ${name}
  labels: { app: ${name} }
  annotations:
    note: base
spec:
  rules:
    - host: ${host}
      http:
        paths:
          - path: /
            backend:
              service: { name: ${name}, port: { name: http } }
`;

/** Builds an overlay with kustomize. `at` gives the file and the text of the line of a field. */
export function built(root, overlay) {
  const sources = openSources(root);
  const subjects = parseYaml(kustomizeBuild(join(root, overlay)), overlay)
    .filter(isResource)
    .map((resource) => sources.subjectOf(overlay, resource));
  const named = (id) =>
    subjects.find(({ resource: { metadata } }) =>
      [metadata.name, `${metadata.namespace}/${metadata.name}`].includes(id),
    );
  async function at(id, path, part) {
    const { file, line } = await sources.locate({ subject: named(id), path, part });
    return `${file}: ${readText(join(root, file)).split('\n')[line - 1].trim()}`;
  }
  return { subjects, named, at };
}
