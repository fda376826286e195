import { ANNOTATIONS, MANAGED_LABEL } from '@ws-shared/core/naming';
import { hostToComplete, managedSettings, type ManagedSettings } from '@ws-shared/core/transform';
import { entriesAt, field, listAt, textAt, toYaml, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { withValueAt } from '../yaml/index.js';
import { ruleHosts } from './chart/explicit.js';
import { environmentOverlays, type EnvironmentOverlay } from './find/overlays.js';
import { dedicatedPatches } from './find/patches.js';
import { giveUp, type Attempt, type Candidate, type Repository } from './model.js';
import { tlsDifference } from './tls.js';

const USE_CHART = 'Use --to chart.';

/** An overlay that builds the Ingress. */
interface Use extends EnvironmentOverlay {
  built: Resource;
  settings: ManagedSettings;
}

function useIn(overlay: EnvironmentOverlay): Use[] {
  const { built, environment } = overlay;
  const settings = managedSettings(environment.values);
  if (!settings) {
    giveUp(
      `the environment ${environment.name} has no domains.localDomainSuffix`,
      `Set it with "ws-shared add environment ${environment.name} --domain <suffix>".`,
    );
  }
  return built ? [{ ...overlay, built, settings }] : [];
}

function prefixesIn({ built, folder, settings, environment }: Use): string[] {
  const ending = `.${settings.localDomainSuffix}`;
  const hosts = ruleHosts(built);
  if (hosts.length === 0 || hosts.includes(''))
    giveUp('a managed Ingress needs a host in every rule', USE_CHART);
  const foreign = hosts.find((host) => !host.endsWith(ending));
  if (foreign)
    giveUp(
      `${foreign} is not under ${settings.localDomainSuffix}, the internal suffix of ${folder}`,
      USE_CHART,
    );
  const difference = tlsDifference(built, environment.values);
  if (difference) giveUp(`in ${folder}, ${difference}`, USE_CHART);
  if (settings.tlsEnabled === 'true' && new Set(hosts).size > 1) {
    giveUp(
      'it has several hosts, and the component puts only the first on the certificate',
      USE_CHART,
    );
  }
  return hosts.map((host) => host.slice(0, -ending.length));
}

/** The manifest without what the component adds in every overlay. */
function managedManifest(ingress: Resource, uses: Use[]): unknown {
  const [prefixes = [], ...others] = uses.map(prefixesIn);
  if (others.some((other) => `${other}` !== `${prefixes}`)) {
    giveUp('its hosts differ between the overlays by more than the suffix', USE_CHART);
  }
  let manifest: unknown = ingress;
  const set = (path: FieldPath, value: unknown): void => {
    if (field(manifest, ...path) !== value) manifest = withValueAt(manifest, path, value);
  };
  set(['metadata', 'labels', MANAGED_LABEL], 'true');
  prefixes.forEach((prefix, at) => set(['spec', 'rules', at, 'host'], hostToComplete(prefix)));
  set(['spec', 'tls'], undefined);
  const supplied = [
    ['ingressClassName', ['spec', 'ingressClassName']],
    ['clusterIssuer', ['metadata', 'annotations', ANNOTATIONS.clusterIssuer]],
    ['namespacedIssuer', ['metadata', 'annotations', ANNOTATIONS.issuer]],
  ] as const;
  for (const [key, path] of supplied) {
    if (uses.every(({ built, settings }) => (textAt(built, ...path) ?? '') === settings[key])) {
      set(path, undefined);
    }
  }
  if (entriesAt(manifest, 'metadata', 'annotations').length === 0) {
    set(['metadata', 'annotations'], undefined);
  }
  return manifest;
}

/** A new secret name would have the certificate issued again, so a patch keeps the old one. */
function secretNamePatch({ built, settings, names }: Use): object | undefined {
  // The component runs before its overlay renames anything.
  const name = names.at(-2) ?? '';
  const value = textAt(built, 'spec', 'tls', 0, 'secretName');
  const derived = settings.existingSecret || `${name}-${settings.secretNameSuffix}`;
  if (settings.tlsEnabled !== 'true' || value === undefined || value === derived) return undefined;
  return {
    target: { kind: 'Ingress', name },
    patch: `- { op: replace, path: /spec/tls/0/secretName, value: ${toYaml(value).trim()} }`,
  };
}

function toManaged(repository: Repository, candidate: Candidate, dropsPatches: boolean): Attempt {
  return () => {
    const uses = environmentOverlays(repository, candidate).flatMap(useIn);
    if (uses.some(({ built }) => listAt(built, 'spec', 'tls').length > 1)) {
      giveUp('it has several TLS entries, and the component writes one', USE_CHART);
    }
    return {
      manifest: { ...candidate.place, becomes: managedManifest(candidate.ingress, uses) },
      patches: dropsPatches ? dedicatedPatches(repository, candidate, uses) : [],
      components: uses.map((use) => ({
        folder: use.folder,
        environment: use.environment.name,
        patch: secretNamePatch(use),
      })),
      derivedIn: uses.map(({ folder }) => folder),
    };
  };
}

/** Patches that only set the hosts and TLS are no longer needed. Any other patch must stay. */
export function managedAttempts(repository: Repository, candidate: Candidate): Attempt[] {
  return [toManaged(repository, candidate, true), toManaged(repository, candidate, false)];
}
