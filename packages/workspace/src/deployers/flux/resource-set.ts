// The Flux operator's ResourceSet: templates of objects, filled in once for each set of inputs.
import {
  field,
  isResource,
  listAt,
  parseYaml,
  resourceId,
  textAt,
  toYaml,
  type Resource,
} from '@ws-shared/manifests';
import { UserError, type FieldPath } from '@ws-shared/problems';
import { holdsVariable, wordsIn } from '@ws-shared/routing/snapshot';
import type { GeneratedSource } from '../../unit.js';
import {
  InvalidApplicationSet,
  UnknownResult,
  type Parameters,
} from '../application-set/expansion.js';
import { goTemplateRenderer } from '../application-set/go-templates.js';
import type { ReaderContext, Reading } from '../reader.js';

const PROVIDER = 'ResourceSetInputProvider';
const ACTION_OR_BRACE = /<<([^]*?)>>|\{(?=\{|<<)/g;
const STRING_OR_FUNCTION = /"(?:[^"\\]|\\.)*"|`[^`]*`|(?<![\w.$])(inputs\b\.?|slugify\b)/g;

interface Template {
  text: string;
  field: FieldPath;
}

/** The operator's delimiters and its function `inputs` become those of a plain Go template. */
function asGoTemplate(text: string): string {
  // Most templates never rebind `.`, and a simple template that reads from `.` renders without
  // Helm.
  const inputs = /<<-?\s*(?:else\s+)?(?:range|with)\b/.test(text) ? '$' : '';
  const rewrite = (token: string, name?: string): string => {
    if (name === undefined) return token;
    if (name === 'slugify') return 'slugify 63';
    return name.endsWith('.') ? `${inputs}.` : '$';
  };
  return text.replace(ACTION_OR_BRACE, (_, code?: string) =>
    code === undefined ? '{{ "{" }}' : `{{${code.replace(STRING_OR_FUNCTION, rewrite)}}}`,
  );
}

function templatesOf(set: Resource): Template[] {
  const steps = listAt(set, 'spec', 'steps').map((_, index) => ['spec', 'steps', index]);
  return [['spec'], ...steps].flatMap((holder) => {
    const text = textAt(set, ...holder, 'resourcesTemplate');
    return [
      ...listAt(set, ...holder, 'resources').map((one, index) => ({
        text: toYaml(one),
        field: [...holder, 'resources', index],
      })),
      ...(text === undefined ? [] : [{ text, field: [...holder, 'resourcesTemplate'] }]),
    ];
  });
}

function withProvider(values: unknown, { apiVersion, kind, metadata }: Resource): Parameters {
  const provider = { apiVersion, kind, name: metadata?.name, namespace: metadata?.namespace };
  return { ...(values as Parameters), provider };
}

/** A static provider has one set of inputs, so it joins each inline set, under the provider's name. */
function permuted(inline: Parameters[], provided: Parameters[]): Parameters[] {
  const keyOf = (input: Parameters): string =>
    (textAt(input, 'provider', 'name') ?? '').replace(/[^a-z0-9]+/g, '_');
  const rows = inline.length > 0 ? inline.map((one) => [one, ...provided]) : [provided];
  return rows.map((row) => Object.fromEntries(row.map((input) => [keyOf(input), input])));
}

async function expand(
  templates: readonly Template[],
  inputs: readonly Parameters[],
  context: ReaderContext,
): Promise<GeneratedSource['objects']> {
  const render = goTemplateRenderer('error', context);
  const rendered = templates.flatMap(({ text, field: at }) =>
    inputs.map(async (input) => {
      const documents = parseYaml(await render(asGoTemplate(text), input), '', 'last-key-wins');
      return documents.filter(isResource).map((resource) => ({ resource, field: at }));
    }),
  );
  const objects = (await Promise.all(rendered))
    .flat()
    .filter(
      ({ resource }) =>
        resource.metadata?.annotations?.['fluxcd.controlplane.io/reconcile'] !== 'disabled',
    );
  // Flux applies the first of two objects that have one name.
  const first = new Map(objects.toReversed().map((one) => [resourceId(one.resource), one]));
  return objects.filter((one) => first.get(resourceId(one.resource)) === one);
}

export async function readResourceSet(set: Resource, context: ReaderContext): Promise<Reading> {
  const { spec, metadata } = set;
  const { parent } = context;
  const templates = templatesOf(set);
  const notChecked = (reason: string, at: FieldPath = ['spec']): Reading => ({
    unseen: [
      {
        cause: 'generator',
        reason: `${resourceId(set)} was not expanded in full: ${reason}`,
        names: parent.holdsSecrets ? [] : wordsIn(templates.map(({ text }) => text).join('\n')),
        field: at,
      },
    ],
  });
  const providers = listAt(spec, 'inputsFrom').map(
    (one) => context.find(PROVIDER, metadata?.namespace, textAt(one, 'name') ?? '')?.resource,
  );
  if (providers.includes(undefined) && !context.isFinal) return { isWaiting: true };
  const known = providers.flatMap((one) =>
    one && field(one.spec, 'type') === 'Static' ? one : [],
  );
  const inline = listAt(spec, 'inputs').map((values) => withProvider(values, set));
  const provided = known.map((one) => withProvider(field(one.spec, 'defaultValues'), one));
  const isPermuted = textAt(spec, 'inputStrategy', 'name') === 'Permute';
  const isKnown = known.length === providers.length;
  const inputs = !isPermuted ? [...inline, ...provided] : isKnown ? permuted(inline, provided) : [];
  if (inputs.length + providers.length === 0) inputs.push({});
  const rest = isKnown
    ? {}
    : notChecked('only the cluster knows what its providers give', ['spec', 'inputsFrom']);
  try {
    const objects = await expand(templates, inputs, context);
    if (objects.length === 0) return rest;
    const unit = {
      source: { kind: 'generated', objects } as const,
      field: ['spec'],
      hasVariables: parent.hasVariables && holdsVariable(JSON.stringify(objects)),
      holdsSecrets: parent.holdsSecrets,
    };
    return { ...rest, units: [unit] };
  } catch (error) {
    if (error instanceof UnknownResult) return notChecked(error.message);
    if (error instanceof UserError) return notChecked('a template does not give YAML');
    if (!(error instanceof InvalidApplicationSet)) throw error;
    // Helm runs the templates in the operator's place, so only a missing input is sure to fail there too.
    const key = /there is no parameter (".*")$/.exec(error.message)?.[1];
    if (key === '"id"') return notChecked('only the operator knows the id of an input');
    if (key === undefined) return notChecked('Helm could not run its templates');
    const message = `a template reads the input ${key}, which one set of inputs lacks`;
    const fix = `Give it in every set, or read it with: get inputs ${key}`;
    return { problems: [{ path: ['spec', 'inputs'], message, fix }] };
  }
}
