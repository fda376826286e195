import { isDeepStrictEqual } from 'node:util';
import { renderValues } from '@ws-shared/core';
import { check } from '@ws-shared/core/checking';
import { CONFIG_FILE } from '@ws-shared/layout';
import { field, listAt } from '@ws-shared/manifests';
import { locateProblems } from '@ws-shared/manifests/positions';
import { Refusal, UsageError, UserError, type FieldPath } from '@ws-shared/problems';
import {
  configSchema,
  environmentNamed,
  pinnedChartKeys,
  type Environment,
} from '@ws-shared/workspace/config';
import { writeClusters } from '../cluster/index.js';
import { Draft, type FileTree, type Plan } from '../files/index.js';
import { refuseIfFailed, startGeneration, type Generation } from '../generate/generation.js';
import { ignoredFolders } from '../generate/ignored.js';
import { refreshOverlays } from '../generate/overlays.js';
import { ensureConfigFile } from '../init.js';
import { defaultOverlays, readConfig, requireWholeEnvironments } from '../overlays/environment.js';
import {
  appendIn,
  compact,
  emptyValues,
  leafFields,
  readValue,
  setIn,
  updateIn,
  withValueAt,
} from '../yaml/index.js';
import { changedSuffixes, declaredSuffixes, withNewSuffixesIn } from './domains.js';

export interface EnvironmentRequest {
  name: string;
  /** The suffix of internal hosts. */
  domain?: string;
  publicDomain?: string;
  /** A cert-manager ClusterIssuer. It turns TLS on, as does `selfSigned`. */
  issuer?: string;
  selfSigned?: boolean;
  /** The forward-auth address. */
  sso?: string;
  /** The addresses that may reach internal hosts. */
  allowList?: readonly string[];
  /** The only entrypoints that serve internal hosts, with commas between them. */
  internalEntrypoints?: string;
  /** Globs of its overlay folders. */
  overlays?: readonly string[];
  /** Change settings that the environment has already. */
  update?: boolean;
}

const OPTIONS: Record<string, string> = {
  localDomainSuffix: '--domain',
  publicDomainSuffix: '--public-domain',
  issuer: '--issuer',
  address: '--sso',
  allowList: '--allow',
  entrypoints: '--internal-entrypoints',
  overlays: '--overlays',
};

function optionAt([, , ...path]: FieldPath): string {
  return Object.entries(OPTIONS).find(([key]) => path.includes(key))?.[1] ?? '<name>';
}

export function requestedSettings(request: EnvironmentRequest): unknown {
  const { name, domain, publicDomain, issuer, selfSigned, sso, allowList, overlays } = request;
  if (issuer && selfSigned) {
    throw new UsageError({
      message: '--issuer and --self-signed exclude each other',
      fix: 'Keep one.',
    });
  }
  const settings = compact({
    overlays: overlays?.length ? overlays : undefined,
    values: {
      domains: { localDomainSuffix: domain, publicDomainSuffix: publicDomain },
      tls: {
        enabled: issuer || selfSigned ? true : undefined,
        issuer,
        selfSigned: selfSigned || undefined,
      },
      sso: { address: sso },
      confineInternal: {
        entrypoints: request.internalEntrypoints,
        allowList: allowList?.length ? allowList : undefined,
      },
    },
  });
  const config = { environments: { [name]: settings ?? {} } };
  const problems = [...emptyValues(config), ...(check(configSchema, config).problems ?? [])];
  if (problems.length === 0) return settings;
  throw new UsageError(
    problems.map(({ path = [], message, fix }) => ({
      file: optionAt(path),
      message: message.replace(/^this key /, ''),
      fix,
    })),
  );
}

/** Settings that exclude each other show only once there is an ingress to apply them to. */
export function refuseUnusable(draft: Draft, name: string): void {
  const values = readConfig(draft).environments.find((known) => known.name === name)?.values;
  if (!values?.domains?.localDomainSuffix) {
    const fix = `Add --domain, such as --domain ${name.toLowerCase()}.example.com.`;
    throw new UsageError({ message: `the environment "${name}" needs a domain`, fix });
  }
  const ingresses = [{ service: { name: 'app', port: { number: 80 } } }];
  const { problems } = renderValues(
    { ...values, ingresses },
    { isNewerKey: pinnedChartKeys(draft.place) },
  );
  if (problems.length === 0) return;
  throw new Refusal(
    problems.map(({ message, fix }) => ({
      message: `no ingress would work in "${name}": ${message}`,
      fix,
    })),
  );
}

/** An environment's expectations are about its own hosts. Returns the domains that it gave up. */
function moveExpectations(draft: Draft, name: string, before?: Environment): string[] {
  const config = readConfig(draft);
  const changes = changedSuffixes(
    before?.values.domains,
    environmentNamed(config, name).values.domains,
  );
  const path = ['environments', name, 'expectations'];
  for (const [index, expectation] of listAt(readValue(draft, CONFIG_FILE), ...path).entries()) {
    const moved = withNewSuffixesIn(expectation, changes, declaredSuffixes(config));
    updateIn(draft, CONFIG_FILE, [...path, index], moved);
  }
  return before?.builtIn ? [] : [...changes.keys()];
}

/** Declares an environment, and refreshes the overlays that are in it already. */
function declare(
  tree: FileTree,
  request: EnvironmentRequest,
  ignored?: ReadonlySet<string>,
): { generation: Generation; isClusterStale: boolean } {
  const { name, update } = request;
  const draft = new Draft(tree);
  ensureConfigFile(draft);
  const { text, environments } = readConfig(draft);
  const before = environments.find((known) => known.name === name);
  // New overlays join those that it has, which without a list are the default ones.
  const appends = before !== undefined && !update;
  const settings = requestedSettings(request);
  const leaves = leafFields(appends ? withValueAt(settings, ['overlays'], undefined) : settings, [
    'environments',
    name,
  ]);
  const content = readValue(draft, CONFIG_FILE);
  const conflicts = leaves.flatMap(([path, value]) => {
    const present = field(content, ...path) ?? value;
    if (update || isDeepStrictEqual(present, value)) return [];
    return {
      path,
      message: `is already ${JSON.stringify(present)}`,
      fix: 'Add --update to change it.',
    };
  });
  if (conflicts.length > 0) throw new Refusal(locateProblems(conflicts, text, CONFIG_FILE));
  for (const [path, value] of leaves) setIn(draft, CONFIG_FILE, path, value);
  if (appends && request.overlays?.length) {
    for (const glob of [...(before.overlays ? [] : [defaultOverlays(name)]), ...request.overlays]) {
      appendIn(draft, CONFIG_FILE, ['environments', name, 'overlays'], glob);
    }
  }
  refuseUnusable(draft, name);
  const suffixes = moveExpectations(draft, name, before);

  const generation = startGeneration(draft, [name], ignored);
  generation.oldSuffixes.push(...suffixes);
  refreshOverlays(generation);
  refuseIfFailed(generation);
  const { namespaces } = environmentNamed(generation.config, name);
  return { generation, isClusterStale: Boolean(namespaces) && generation.config.text !== text };
}

/** Runs no program, and so leaves a generated cluster to `generate`. */
export function planEnvironment(tree: FileTree, request: EnvironmentRequest): Plan {
  const { generation, isClusterStale } = declare(tree, request);
  if (isClusterStale) {
    generation.draft.note(
      `run "ws-shared generate" to bring the cluster of "${request.name}" up to date`,
    );
  }
  return generation.draft.plan();
}

/** Plans an environment together with its generated cluster, if helm is there and can render it. */
export async function planEnvironmentAndCluster(
  tree: FileTree,
  request: EnvironmentRequest,
): Promise<Plan> {
  const { generation, isClusterStale } = declare(tree, request, await ignoredFolders(tree));
  await requireWholeEnvironments(generation.draft, [request.name]);
  try {
    if (isClusterStale) await writeClusters(generation);
    refuseIfFailed(generation);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return planEnvironment(tree, request);
  }
  return generation.draft.plan();
}
