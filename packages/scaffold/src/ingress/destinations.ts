import { UsageError, UserError } from '@ws-shared/problems';
import type { Workspace } from '@ws-shared/workspace';
import { Draft, type FileTree } from '../files/index.js';
import { readConfig } from '../overlays/environment.js';
import { planIngress, type IngressPlan } from './plan.js';
import type { IngressRequest } from './request.js';

/** The workspace, if it can be opened: adding an ingress needs neither kustomize nor a repository that builds. */
async function workspaceAt(root: string): Promise<Workspace | undefined> {
  try {
    const { openWorkspace } = await import('@ws-shared/workspace');
    return await openWorkspace(root, { offline: true, plugins: false });
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** The namespace that deployers give each kustomization, where they agree on one. */
function destinationNamespaces(workspace: Workspace): Map<string, string | undefined> {
  const namespaces = new Map<string, string | undefined>();
  for (const unit of workspace.units.filter(({ deployer }) => deployer)) {
    const { namespace } = unit.destination;
    const included = workspace.inputs(unit).kustomizations.map(({ folder }) => folder);
    for (const folder of [unit.path, ...included]) {
      const agrees = !namespaces.has(folder) || namespaces.get(folder) === namespace;
      namespaces.set(folder, agrees ? namespace : undefined);
    }
  }
  return namespaces;
}

/**
 * The repository's folders may name an environment that the settings give no domain. It is not
 * guessed from the hosts that are there, since those may be public and the new one internal.
 */
async function refuseWithoutDomain(tree: FileTree, asked: readonly string[] = []): Promise<void> {
  const declared = readConfig(new Draft(tree)).environments.map(({ name }) => name);
  const undeclared = asked.filter((name) => !declared.includes(name));
  const units = undeclared.length > 0 ? ((await workspaceAt(tree.root))?.units ?? []) : [];
  const name = undeclared.find((one) =>
    units.some(({ destination }) => destination.cluster === one),
  );
  if (name === undefined) return;
  throw new UsageError({
    message: `the environment "${name}" has no domain yet, so the ingress would have no host`,
    fix: `Run "ws-shared add environment ${name} --domain ${name.toLowerCase()}.example.com" with your own domain, then this command again.`,
  });
}

/** Follows the repository's deployers only if an overlay names no namespace itself. */
export async function planDeployedIngress(
  tree: FileTree,
  request: IngressRequest,
): Promise<IngressPlan> {
  await refuseWithoutDomain(tree, request.environments);
  let wasAsked = false;
  const plan = planIngress(tree, request, () => void (wasAsked = true));
  if (!wasAsked) return plan;
  const workspace = await workspaceAt(tree.root);
  const namespaces = workspace && destinationNamespaces(workspace);
  return planIngress(tree, request, (folder) => namespaces?.get(folder));
}
