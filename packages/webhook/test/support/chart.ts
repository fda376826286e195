import { join } from 'node:path';
import { parseYaml } from '@ws-shared/manifests';
import { run } from '@ws-shared/system';
import { projectRoot, tempDir } from '@ws-shared/testkit';

export const CHART = join(projectRoot, 'helm/ingress-guard');
export const SELF_SIGNED = { certManager: { create: false }, selfSigned: { bootstrap: true } };

export function valuesFile(values) {
  return join(tempDir({ 'values.json': JSON.stringify(values) }), 'values.json');
}

/** Throws Helm's message if the chart refuses the values. */
export async function render(
  values,
  { helm = 'helm', release = 'ingress-guard', namespace = 'guard' } = {},
) {
  const args = ['template', release, CHART, '--namespace', namespace, '-f', valuesFile(values)];
  const { exitCode, stdout, stderr } = await run(helm, args);
  if (exitCode !== 0) throw new Error(stderr);
  return parseYaml(stdout, 'helm').filter(Boolean);
}

export const ofKind = (resources, kind) => resources.filter((resource) => resource.kind === kind);
export const namespaceObject = (name) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name },
});
