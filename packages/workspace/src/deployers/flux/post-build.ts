import {
  field,
  isResource,
  parseYaml,
  resourceId,
  splitDocuments,
  toYaml,
  type Resource,
} from '@ws-shared/manifests';
import { Refusal, UserError } from '@ws-shared/problems';
import type { UnsetVariable } from '@ws-shared/routing/snapshot';
import { headOf } from '../../builds/chart-crds.js';
import { pathTo } from '../../locate/charts.js';
import type { PostBuild } from '../../unit.js';
import { mayGainKeys, readData } from '../data.js';
import { BadSubstitution, substitute, type LookUpVariable } from './substitute.js';

const SWITCH = 'kustomize.toolkit.fluxcd.io/substitute';
const VARIABLE_NAME = /^[_a-zA-Z]\w*$/;

function parse(document: string): Resource | undefined {
  return parseYaml(document, 'the output', 'last-key-wins').find(isResource);
}

/** A Kustomization may deploy the very ConfigMap or Secret that it takes its variables from. */
function ownVariables(
  documents: readonly string[],
  { kind, name, namespace }: { kind: string; name: string; namespace?: string },
): Record<string, string | null> | undefined {
  const found = documents
    .filter((document) => document.includes(kind) && document.includes(name))
    .map(parse)
    .filter((one) => one?.kind === kind)
    .find((one) => one?.metadata?.name === name && one.metadata.namespace === namespace);
  if (found === undefined || mayGainKeys(found)) return undefined;
  // The unit was not marked as holding a Secret's value, so none may get into its output.
  const isSecret = kind === 'Secret';
  const entries = Object.entries(readData(found));
  return Object.fromEntries(entries.map(([key, value]) => [key, isSecret ? null : value]));
}

interface Variables {
  /** Only the cluster knows a value that is null. */
  values: Map<string, string | null>;
  /** The cluster has no variable besides these. */
  isComplete: boolean;
}

/** Undefined if Flux leaves every `${…}` alone, as it does if there is no variable at all. */
function variablesOf(
  { variables: layers, isAlways }: PostBuild,
  documents: readonly string[],
): Variables | undefined {
  if (layers === undefined) return undefined;
  const known = layers.map((one) => ('values' in one ? one.values : ownVariables(documents, one)));
  const isComplete =
    !known.includes(undefined) && !layers.some((one) => 'values' in one && one.isPartial);
  const variables = new Map(known.flatMap((values) => Object.entries(values ?? {})));
  if (isComplete && variables.size === 0 && !isAlways) return undefined;
  const invalid = [...variables.keys()].find((name) => !VARIABLE_NAME.test(name));
  if (invalid !== undefined) {
    throw new Refusal({
      message: `Flux refuses the variable name "${invalid}"`,
      fix: 'Use only letters, digits and underscores, and start with no digit.',
    });
  }
  return { values: variables, isComplete };
}

function describeUnset(resource: Resource, name: string, isBare: boolean): UnsetVariable {
  const use = new RegExp(`(?<!\\$)\\$\\{#?${name}(?!\\w|=|:[-=?+])`);
  const path = pathTo(resource, (text) => use.test(text)) ?? [];
  // In a Secret, what looks like a variable may be a part of a password.
  return { name: resource.kind === 'Secret' ? undefined : name, path, isBare };
}

/** `unset` gains the variables of the object that have no value and no default, under its id. */
function withVariables(
  document: string,
  { values, isComplete }: Variables,
  unset: Record<string, UnsetVariable[]>,
): string {
  if (!/\$[${]/.test(document)) return document;
  const resource = parse(document);
  if (resource === undefined) return document;
  const isOff = ['labels', 'annotations'].some(
    (key) => field(resource, 'metadata', key, SWITCH) === 'disabled',
  );
  if (isOff) return document;
  const isBare = new Map<string, boolean>();
  const lookUp: LookUpVariable = (name, form) => {
    if (values.has(name)) return values.get(name)?.replaceAll('\n', '');
    if (form === 'default') return '';
    if (!isComplete) return undefined;
    isBare.set(name, isBare.get(name) === true || form === 'bare');
    return '';
  };
  try {
    // Flux works on the text, so a value can turn a string into a number or break the YAML.
    const [filledIn] = parseYaml(substitute(document, lookUp), 'it');
    if (isBare.size > 0 && isResource(filledIn))
      unset[resourceId(filledIn)] = [...isBare].map((entry) => describeUnset(resource, ...entry));
    return toYaml(filledIn);
  } catch (error) {
    if (error instanceof BadSubstitution) {
      throw new Refusal({
        message: `${resourceId(resource)}: ${error.message}`,
        fix: `Write $\${ for a literal \${, or annotate the object with ${SWITCH}: disabled.`,
      });
    }
    if (!(error instanceof UserError)) throw error;
    throw new Refusal({
      message: `${resourceId(resource)}: with its variables filled in, it ${error.problems[0]?.message}`,
      fix: 'Put quotes into the value of the variable, or change the value.',
    });
  }
}

function withMetadata(document: string, { labels = {}, annotations = {} }: PostBuild): string {
  const added = Object.entries({ labels, annotations }).filter(
    ([, map]) => Object.keys(map).length > 0,
  );
  const resource = added.length > 0 ? parse(document) : undefined;
  if (resource === undefined) return document;
  const merged = added.map(([key, map]) => [
    key,
    { ...(field(resource, 'metadata', key) as object), ...map },
  ]);
  return toYaml({ ...resource, metadata: { ...resource.metadata, ...Object.fromEntries(merged) } });
}

/** What Flux does to a build's output before it applies it. Throws a `Refusal` where Flux fails. */
export function applyPostBuild(
  text: string,
  postBuild: PostBuild,
): { text: string; unsetVariables: Record<string, UnsetVariable[]> } {
  const documents = splitDocuments(text);
  const variables = variablesOf(postBuild, documents);
  const unsetVariables = {};
  const result = documents
    .map((document) => (variables ? withVariables(document, variables, unsetVariables) : document))
    .map((document) => withMetadata(document, postBuild))
    .map((document, index) =>
      document === documents[index] ? document : `${headOf(documents[index] ?? '')}\n${document}`,
    )
    .join('');
  return { text: result, unsetVariables };
}
