import { isWithin } from '@ws-shared/layout';
import { listFiles } from './discover.js';
import { Graph } from './graph.js';
import type { Kustomization, Reference } from './model.js';
import { discover } from './roots.js';

export interface BuildOption {
  option: string;
  because: string;
}

/** The default load restrictor allows a chart outside the folder if its release has a values file. */
function isRestricted({ folder, inputs }: Kustomization, input: Reference): boolean {
  if (isWithin(input.path, folder)) return false;
  if (input.role !== 'chart') return true;
  const release = input.field.join('.');
  const valuesKeys = ['valuesFile', 'values'].map((key) =>
    [release, key].filter(Boolean).join('.'),
  );
  return !inputs.some(
    ({ file, field }) => file === input.file && valuesKeys.includes(field.join('.')),
  );
}

/** What `kustomize.buildOptions` in argocd-cm must hold for this repository's overlays. */
export async function buildOptions(
  root: string,
  ignore?: readonly string[],
): Promise<BuildOption[]> {
  const graph = new Graph(root);
  const { roots } = discover(graph, await listFiles(root), ignore);
  const nodes = roots.flatMap((f) => graph.inputsOf(f).kustomizations);
  const options = [{ option: '--enable-helm', because: 'ingresses come from a Helm chart' }];

  const [outside] = nodes.flatMap((node) => node.inputs.filter((i) => isRestricted(node, i)));
  if (outside) {
    options.push({
      option: '--load-restrictor LoadRestrictionsNone',
      because:
        outside.role === 'chart'
          ? `${outside.file} uses a chart outside its folder and names no valuesFile`
          : `${outside.file} reads ${outside.path}, which is outside its folder`,
    });
  }
  const [plugin] = nodes.flatMap((node) => node.plugins);
  if (plugin) {
    const because = `${plugin.file} runs a plugin`;
    options.push({ option: '--enable-alpha-plugins --enable-exec', because });
  }
  return options;
}
