// How a unit's deployer sends one of its objects to the API server.
import { annotationOf, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { hooksOf } from '@ws-shared/routing/snapshot';
import type { ApplyMethod } from '@ws-shared/rules/api-server/updates';
import type { Deployer, Unit } from '../unit.js';
import { objectSyncOptions } from './sync-options.js';

/** `owner` is the spec of an Application, or of the ApplicationSet that generates it. */
function byArgoCd(
  resource: Resource,
  owner?: unknown,
  syncOptions: readonly string[] = [],
): ApplyMethod {
  const own = objectSyncOptions(resource);
  const has = (option: string): boolean => own.includes(option) || syncOptions.includes(option);
  const isServerSide = has('ServerSideApply=true') && !own.includes('ServerSideApply=false');
  const way = has('Replace=true') ? 'replace' : isServerSide ? 'server-side' : 'client-side';
  const isHook = Object.values(hooksOf(resource)).flat().length > 0;
  const spec = field(owner, 'template', 'spec') ?? owner;
  const ignored = listAt(spec, 'ignoreDifferences').filter((rule) =>
    [resource.kind, '*'].includes(textAt(rule, 'kind') ?? ''),
  );
  return {
    tool: 'argocd',
    way,
    // Argo CD reads Force from the object alone, and server-side apply cannot use it.
    recreates: isHook || (own.includes('Force=true') && way !== 'server-side'),
    mayBePartial: way === 'server-side' && has('Validate=false'),
    leftAlone: has('RespectIgnoreDifferences=true') ? JSON.stringify(ignored) : undefined,
  };
}

function byKustomization(resource: Resource, owner?: unknown): ApplyMethod {
  const policy = (name: string): string | undefined => {
    const key = `kustomize.toolkit.fluxcd.io/${name}`;
    return (
      annotationOf(resource, key) ?? textAt(resource, 'metadata', 'labels', key)
    )?.toLowerCase();
  };
  return {
    tool: 'flux',
    way: 'server-side',
    recreates: field(owner, 'force') === true || policy('force') === 'enabled',
    mayBePartial: policy('ssa') === 'merge' || policy('prune') === 'disabled',
    skips:
      policy('ssa') === 'ignore' || policy('reconcile') === 'disabled'
        ? 'always'
        : policy('ssa') === 'ifnotpresent'
          ? 'updates'
          : undefined,
  };
}

/** Helm upgrades a release in the way that it was installed, which only the cluster knows. */
function byHelm({ tool, resource: { spec } }: Deployer, resource: Resource): ApplyMethod {
  const stated = textAt(spec, 'upgrade', 'serverSideApply') ?? 'auto';
  const isClientSide =
    stated === 'disabled' ||
    (stated === 'auto' && field(spec, 'install', 'serverSideApply') === false);
  const reinstalls =
    tool === 'k3s'
      ? textAt(spec, 'failurePolicy') !== 'abort'
      : textAt(spec, 'upgrade', 'remediation', 'strategy') === 'uninstall';
  const clientSide = field(spec, 'upgrade', 'force') === true ? 'replace' : 'client-side';
  return {
    tool: 'helm',
    way:
      stated === 'enabled'
        ? 'server-side'
        : isClientSide || tool === 'k3s'
          ? clientSide
          : undefined,
    recreates: reinstalls || hooksOf(resource).helm.length > 0,
  };
}

export function applyMethod({ deployer, source }: Unit, resource: Resource): ApplyMethod {
  const owner = deployer?.resource.spec;
  if (deployer?.tool === 'argocd') return byArgoCd(resource, owner, deployer.syncOptions);
  if (deployer)
    return source.kind === 'helm' ? byHelm(deployer, resource) : byKustomization(resource, owner);
  // Without a deployer in the repository, only the object's own annotations are known.
  const [argoCd, flux] = [byArgoCd(resource), byKustomization(resource)];
  return {
    recreates: argoCd.recreates || flux.recreates,
    mayBePartial: argoCd.mayBePartial || flux.mayBePartial,
    skips: flux.skips,
  };
}
