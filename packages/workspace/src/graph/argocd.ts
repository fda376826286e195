import { isWithin } from '@ws-shared/layout';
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

/** The inputs that kustomize refuses to read under its default load restrictor. */
export function restrictedInputs(nodes: readonly Kustomization[]): Reference[] {
  return nodes.flatMap((node) => node.inputs.filter((input) => isRestricted(node, input)));
}

/** What `kustomize.buildOptions` in argocd-cm must hold for these kustomizations. */
function buildOptions(nodes: readonly Kustomization[]): BuildOption[] {
  const options: BuildOption[] = [];
  const inflating = nodes.find(({ usesHelm }) => usesHelm);
  if (inflating) {
    options.push({ option: '--enable-helm', because: `${inflating.file} uses a Helm chart` });
  }

  const [outside] = restrictedInputs(nodes);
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

/** What a repository's overlays need of Argo CD and of the checkout. */
export async function overlayNeeds(
  root: string,
  ignore?: readonly string[],
): Promise<{ buildOptions: BuildOption[]; usesSubmodule: boolean }> {
  const graph = new Graph(root);
  const { roots } = discover(graph, await graph.disk.observer.ask('files'), ignore);
  const inputs = roots.map((folder) => graph.inputsOf(folder));
  return {
    buildOptions: buildOptions(inputs.flatMap(({ kustomizations }) => kustomizations)),
    usesSubmodule: inputs.some(({ usesSubmodule }) => usesSubmodule),
  };
}
