import { UserError } from '@ws-shared/problems';
import type { FileTree } from '../files/index.js';
import { planIngress, type IngressPlan } from './plan.js';
import type { IngressRequest } from './request.js';

/** The namespace that deployers give each kustomization, where they agree on one. */
async function destinationNamespaces(root: string): Promise<Map<string, string | undefined>> {
  const namespaces = new Map<string, string | undefined>();
  try {
    const { openWorkspace } = await import('@ws-shared/workspace');
    const workspace = await openWorkspace(root, { offline: true, plugins: false });
    for (const unit of workspace.units.filter(({ deployer }) => deployer)) {
      const { namespace } = unit.destination;
      const folders = [
        unit.path,
        ...workspace.inputs(unit).kustomizations.map(({ folder }) => folder),
      ];
      for (const folder of folders) {
        const agrees = !namespaces.has(folder) || namespaces.get(folder) === namespace;
        namespaces.set(folder, agrees ? namespace : undefined);
      }
    }
  } catch (error) {
    // Adding an ingress needs neither kustomize nor a repository that builds.
    if (!(error instanceof UserError)) throw error;
  }
  return namespaces;
}

/** Follows the repository's deployers only if an overlay names no namespace itself. */
export async function planDeployedIngress(
  tree: FileTree,
  request: IngressRequest,
): Promise<IngressPlan> {
  let wasAsked = false;
  const plan = planIngress(tree, request, () => void (wasAsked = true));
  if (!wasAsked) return plan;
  const namespaces = await destinationNamespaces(tree.root);
  return planIngress(tree, request, (folder) => namespaces.get(folder));
}
