// What Argo CD, Flux and Helm do with an object that they no longer deploy.
import {
  annotationOf,
  field,
  listAt,
  resourceId,
  textAt,
  type Resource,
} from '@ws-shared/manifests';
import { isKind } from '@ws-shared/routing';
import type { Deployed } from '@ws-shared/routing/snapshot';
import { objectSyncOptions, type Deployer, type Unit } from '@ws-shared/workspace';

/** From the mildest: the object stays, waits for a person to delete it, or is deleted unasked. */
export const OUTCOMES = ['kept', 'waits', 'deleted'] as const;

export interface Fate {
  outcome: (typeof OUTCOMES)[number];
  /** A clause that names the setting that decides. */
  why: string;
  /** Argo CD deletes none of an Application's objects while one waits to be confirmed. */
  holdsOthers?: true;
}

export type DeployedUnit = Unit & { deployer: Deployer };

const kept = (why: string): Fate => ({ outcome: 'kept', why });
const waits = (why: string): Fate => ({ outcome: 'waits', why });
const deleted = (why: string): Fate => ({ outcome: 'deleted', why });

const ARGO_CD_FINALIZER = /^resources-finalizer\.argocd\.argoproj\.io(?:\/|$)/;
const UNTRACKED_CRD = kept('Argo CD does not track or delete CRDs');
const HELM_POLICY = 'helm.sh/resource-policy';
const FLUX_EXCLUSIONS = { prune: 'disabled', reconcile: 'disabled', ssa: 'ignore' };

function hasHelmKeep(resource: Resource): boolean {
  return annotationOf(resource, HELM_POLICY)?.trim().toLowerCase() === 'keep';
}

/** The object's own annotation wins over the Application's option. */
function syncOption(
  name: string,
  { id, syncOptions = [] }: Deployer,
  resource: Resource,
): Fate | undefined {
  const option = [...objectSyncOptions(resource), ...syncOptions].find((one) =>
    one.startsWith(`${name}=`),
  );
  if (option === `${name}=false`) return kept(`the sync option ${option} protects it`);
  if (option !== `${name}=confirm`) return undefined;
  return { ...waits(`${id} waits for a confirmation, because of ${option}`), holdsOthers: true };
}

function argoCdPrunes(deployer: Deployer, resource: Resource, isEmptied: boolean): Fate {
  const { id, generated, resource: written } = deployer;
  const automated = field(generated ?? written, 'spec', 'syncPolicy', 'automated');
  if (isKind(resource, 'CustomResourceDefinition')) return UNTRACKED_CRD;
  const option = syncOption('Prune', deployer, resource);
  if (option) return option;
  if (field(automated, 'prune') !== true || field(automated, 'enabled') === false)
    return waits(`${id} does not prune by itself`);
  if (isEmptied && field(automated, 'allowEmpty') !== true)
    return waits(`${id} would be left empty, which an automated sync refuses without allowEmpty`);
  return deleted(`${id} prunes it`);
}

function argoCdCascades(deployer: Deployer, resource: Resource): Fate {
  const { id, generated, resource: written } = deployer;
  const finalizers = listAt(generated ?? written, 'metadata', 'finalizers');
  // An ApplicationSet adds the finalizer only to an Application whose template has none.
  if (generated && finalizers.length === 0) {
    if (field(written, 'spec', 'syncPolicy', 'preserveResourcesOnDeletion') === true)
      return kept(`${resourceId(written)} has preserveResourcesOnDeletion`);
  } else if (!finalizers.some((name) => ARGO_CD_FINALIZER.test(String(name)))) {
    return kept(`${id} has no resources finalizer`);
  }
  if (isKind(resource, 'CustomResourceDefinition')) return UNTRACKED_CRD;
  if (hasHelmKeep(resource)) return kept(`it has ${HELM_POLICY}: keep`);
  // Prune=confirm asks before a cascade too, although Prune=false does not stop one.
  const pruning = syncOption('Prune', deployer, resource);
  const asked = pruning?.outcome === 'waits' ? pruning : undefined;
  return (
    syncOption('Delete', deployer, resource) ??
    asked ??
    deleted(`the finalizer of ${id} deletes it`)
  );
}

function fluxExclusion({ metadata }: Resource): Fate | undefined {
  for (const [name, value] of Object.entries(FLUX_EXCLUSIONS)) {
    const key = `kustomize.toolkit.fluxcd.io/${name}`;
    const marks = ['annotations', 'labels'].map((map) => textAt(metadata, map, key)?.toLowerCase());
    if (marks.includes(value)) return kept(`it has ${key}: ${value}`);
  }
  return undefined;
}

function helmExclusion({ resource, isChartCrd }: Deployed): Fate | undefined {
  if (isChartCrd) return kept("Helm deletes nothing from a chart's crds folder");
  return hasHelmKeep(resource) ? kept(`it has ${HELM_POLICY}: keep`) : undefined;
}

function isSuspended({ resource }: Deployer): boolean {
  return field(resource, 'spec', 'suspend') === true;
}

/** The Kustomization that the Flux operator makes from an instance always prunes. */
function fluxPrunes({ resource }: Deployer): boolean {
  return resource.kind === 'FluxInstance' || field(resource, 'spec', 'prune') === true;
}

/**
 * The fate of an object that leaves a deployer which stays. Deployers read the annotations of the
 * object in the cluster, so give the object as it was at the base.
 */
export function whenDropped(unit: DeployedUnit, object: Deployed, isEmptied = false): Fate {
  const { deployer, source } = unit;
  const { id } = deployer;
  if (deployer.tool === 'argocd') return argoCdPrunes(deployer, object.resource, isEmptied);
  const isRelease = source.kind === 'helm';
  const exclusion = isRelease ? helmExclusion(object) : fluxExclusion(object.resource);
  if (exclusion) return exclusion;
  if (!isRelease && !fluxPrunes(deployer)) return kept(`${id} does not prune`);
  if (isSuspended(deployer)) return waits(`${id} is suspended`);
  return deleted(isRelease ? `Helm deletes it when ${id} is upgraded` : `${id} prunes it`);
}

/** The fate of an object whose deployer is deleted, or whose release is uninstalled. */
export function whenDeployerGoes({ deployer, source }: DeployedUnit, object: Deployed): Fate {
  const { id, resource } = deployer;
  if (deployer.tool === 'argocd') return argoCdCascades(deployer, object.resource);
  if (isSuspended(deployer)) return kept(`${id} is suspended`);
  if (source.kind === 'helm')
    return helmExclusion(object) ?? deleted(`the release of ${id} is uninstalled`);
  if (resource.kind === 'FluxInstance') return kept('Flux leaves its objects when it is removed');
  const policy = textAt(resource, 'spec', 'deletionPolicy') ?? 'MirrorPrune';
  if (policy === 'Orphan') return kept(`${id} has deletionPolicy: Orphan`);
  if (policy === 'MirrorPrune' && !fluxPrunes(deployer)) return kept(`${id} does not prune`);
  return fluxExclusion(object.resource) ?? deleted(`${id} deletes its objects as it goes`);
}

/** The fate of a generated Application when its set no longer generates it, or is deleted itself. */
export function whenNotGenerated(set: Resource, isSetDeleted: boolean): Fate {
  const policy = textAt(set, 'spec', 'syncPolicy', 'applicationsSync');
  // Kubernetes deletes the Applications with their owner, unless a finalizer lets it disown them first.
  const mayRefuse = !isSetDeleted || listAt(set, 'metadata', 'finalizers').length > 0;
  return mayRefuse && (policy === 'create-only' || policy === 'create-update')
    ? kept(`${resourceId(set)} has applicationsSync: ${policy}`)
    : deleted(`${resourceId(set)} deletes it`);
}

/** What differs, if Flux uninstalls a release and installs it anew instead of upgrading it. */
export function whyReinstalled(before: DeployedUnit, after: DeployedUnit): string | undefined {
  const target = ({ source, deployer }: DeployedUnit): Record<string, string | undefined> => {
    if (source.kind !== 'helm' || deployer.tool !== 'flux') return {};
    const { spec, metadata } = deployer.resource;
    const isInPlace = textAt(spec, 'upgrade', 'chartNameChangeStrategy') === 'InPlaceUpdate';
    return {
      'release name': source.releaseName,
      namespace: source.namespace,
      'storage namespace': textAt(spec, 'storageNamespace') ?? metadata?.namespace,
      chart: 'repository' in source.chart && !isInPlace ? source.chart.name : undefined,
    };
  };
  if (isSuspended(after.deployer)) return undefined;
  const [old, now] = [target(before), target(after)];
  return Object.keys(old).find((key) => old[key] && now[key] && old[key] !== now[key]);
}

/** The fates of one deployer's objects, given that they are deleted together. */
export function together<One extends Fate>(fates: readonly One[]): One[] {
  const holding = fates.find(({ holdsOthers }) => holdsOthers);
  return fates.map((one) =>
    holding && one.outcome === 'deleted' ? { ...one, ...waits(holding.why) } : one,
  );
}
