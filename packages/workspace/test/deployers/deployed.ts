import { parseYaml, toYamlStream } from '@ws-shared/manifests';
import { createRepo, git } from '@ws-shared/testkit';
import { openWorkspace } from '../../src/index.js';

export const URL = 'https://git.example.com/platform/lab.git';

export const yaml = (...documents) => toYamlStream(documents);

export const object = (apiVersion, kind, name, rest = {}, namespace = 'flux-system') => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  ...rest,
});

export const configMap = (name, data, namespace?) =>
  object('v1', 'ConfigMap', name, { data }, namespace);

export function repository(files) {
  const root = createRepo(files);
  git(root, 'remote', 'add', 'origin', URL);
  return root;
}

/** What the deployers of a repository give, offline unless the options say otherwise. */
export async function deployed(root, options = {}) {
  const workspace = await openWorkspace(root, { offline: true, ...options });
  const units = workspace.units.filter(({ isDeployed }) => isDeployed);
  await workspace.load(units);
  const outputs = units.map((unit) => workspace.output(unit));
  const builds = [...(await workspace.fullOutput(units)).values()];
  const objects = builds.flatMap(({ text = '' }) => parseYaml(text, 'output')).filter(Boolean);
  const placed = ({ file, line, message, reason }) => `${file}:${line} ${message ?? reason}`;
  return {
    units: units.filter(({ deployer }) => deployer),
    data: (name) =>
      objects.find(({ kind, metadata }) => kind === 'ConfigMap' && metadata.name === name)?.data,
    objects,
    errors: outputs.flatMap(({ problems, findings }) => [...problems, ...findings]).map(placed),
    unseen: outputs.flatMap(({ unseen }) => unseen).map(placed),
    declared: outputs.flatMap(({ unseen }) => unseen.flatMap(({ declared = [] }) => declared)),
  };
}
