import { openWorkspace } from '../../src/index.js';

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
export async function built(root, overlay) {
  const workspace = await openWorkspace(root, { cache: false });
  const unit = workspace.overlay(overlay);
  await workspace.load([unit]);
  const subjects = workspace.output(unit).resources;
  const named = (id) =>
    subjects.find(({ resource: { metadata } }) =>
      [metadata.name, `${metadata.namespace}/${metadata.name}`].includes(id),
    );
  async function at(id, path, part) {
    const { file, line } = await workspace.locate({ subject: named(id), path, part });
    return `${file}: ${workspace.textOf(file).split('\n')[line - 1].trim()}`;
  }
  return { subjects, named, at };
}
