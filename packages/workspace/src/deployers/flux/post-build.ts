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
import { headOf } from '../../builds/chart-crds.js';
import type { PostBuild } from '../../unit.js';
import { readData } from '../data.js';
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
  if (found === undefined) return undefined;
  // The unit was not marked as holding a Secret's value, so none may get into its output.
  const isSecret = kind === 'Secret';
  const entries = Object.entries(readData(found));
  return Object.fromEntries(entries.map(([key, value]) => [key, isSecret ? null : value]));
}

/** Undefined if there is no variable at all: Flux then leaves every `${…}` alone. */
function variableLookUp(
  layers: NonNullable<PostBuild['variables']>,
  documents: readonly string[],
): LookUpVariable | undefined {
  const known = layers.map((one) => ('values' in one ? one.values : ownVariables(documents, one)));
  const isComplete = !known.includes(undefined);
  const variables = new Map(known.flatMap((values) => Object.entries(values ?? {})));
  if (isComplete && variables.size === 0) return undefined;
  const invalid = [...variables.keys()].find((name) => !VARIABLE_NAME.test(name));
  if (invalid !== undefined) {
    throw new Refusal({
      message: `Flux refuses the variable name "${invalid}"`,
      fix: 'Use only letters, digits and underscores, and start with no digit.',
    });
  }
  return (name, hasDefault) => {
    if (variables.has(name)) return variables.get(name)?.replaceAll('\n', '');
    return isComplete || hasDefault ? '' : undefined;
  };
}

function withVariables(document: string, lookUp: LookUpVariable): string {
  if (!/\$[${]/.test(document)) return document;
  const resource = parse(document);
  if (resource === undefined) return document;
  const isOff = ['labels', 'annotations'].some(
    (key) => field(resource, 'metadata', key, SWITCH) === 'disabled',
  );
  if (isOff) return document;
  try {
    // Flux works on the text, so a value can turn a string into a number or break the YAML.
    return toYaml(parseYaml(substitute(document, lookUp), 'it')[0]);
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
export function applyPostBuild(text: string, postBuild: PostBuild): string {
  const documents = splitDocuments(text);
  const lookUp = postBuild.variables && variableLookUp(postBuild.variables, documents);
  return documents
    .map((document) => withMetadata(lookUp ? withVariables(document, lookUp) : document, postBuild))
    .map((document, index) =>
      document === documents[index] ? document : `${headOf(documents[index] ?? '')}\n${document}`,
    )
    .join('');
}
