import { groupBy } from '@ws-shared/collections';
import { objectName } from '@ws-shared/core';
import {
  entriesAt,
  field,
  isRecord,
  listAt,
  resourceId,
  textAt,
  type Resource,
} from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { holdsVariable } from '@ws-shared/routing/snapshot';
import { mergePatch } from '../../locate/traced.js';
import { applicationOutline } from '../application/permissions.js';
import { readApplication } from '../application/read.js';
import type { ReaderContext, Reading } from '../reader.js';
import {
  InvalidApplicationSet,
  parseField,
  renderDeeply,
  renderPlaceholders,
  UnknownResult,
  type Expansion,
  type Parameters,
} from './expansion.js';
import { generate, generatorKinds } from './generators.js';
import type { MissingKey } from './go-syntax.js';
import { goTemplateRenderer } from './go-templates.js';

const TEMPLATE = ['spec', 'template'];

function missingKeyOption(set: Resource): MissingKey {
  const option = listAt(set, 'spec', 'goTemplateOptions').at(-1);
  return option === 'missingkey=error'
    ? 'error'
    : option === 'missingkey=zero'
      ? 'zero'
      : 'default';
}

/** A generator's own template wins wherever it is not empty. */
function withDefaults(own: unknown, defaults: unknown): unknown {
  if (!isRecord(own)) return !own || (Array.isArray(own) && own.length === 0) ? defaults : own;
  const merged = entriesAt(own).map(([key, value]) => [
    key,
    withDefaults(value, field(defaults, key)),
  ]);
  return Object.fromEntries([...entriesAt(defaults), ...merged]);
}

async function renderApplication(
  set: Resource,
  template: unknown,
  parameters: Parameters,
  { render }: Expansion,
): Promise<Resource> {
  const [rendered, patchText] = await Promise.all([
    Object.keys(parameters).length > 0 ? renderDeeply(template, parameters, render) : template,
    renderDeeply(textAt(set, 'spec', 'templatePatch') ?? '', parameters, render),
  ]);
  const patch = parseField(String(patchText), 'templatePatch') ?? {};
  if (!isRecord(patch)) throw new InvalidApplicationSet('its templatePatch gives no map');
  // Argo CD sets the type and the namespace itself, and lets no patch change the project.
  const fixed = {
    apiVersion: set.apiVersion,
    kind: 'Application',
    metadata: { namespace: set.metadata?.namespace ?? null },
    spec: { project: field(rendered, 'spec', 'project') ?? null },
  };
  return mergePatch(mergePatch(rendered, patch), fixed) as Resource;
}

/** The Applications of one generator, or why there are none. */
async function expand(
  set: Resource,
  index: number,
  kind: string,
  expansion: Expansion,
): Promise<Reading & { applications?: Resource[] }> {
  const item = field(set, 'spec', 'generators', index);
  const generator = ['spec', 'generators', index, kind];
  let path: FieldPath = generator;
  try {
    const sets = await generate(item, kind, expansion);
    path = TEMPLATE;
    const template = withDefaults(field(item, kind, 'template'), field(set, ...TEMPLATE));
    const applications = sets.map((one) => renderApplication(set, template, one, expansion));
    return { applications: await Promise.all(applications) };
  } catch (error) {
    if (error instanceof InvalidApplicationSet) {
      const fix = 'Correct it: until then Argo CD makes and updates none of its Applications.';
      return { problems: [{ path, message: error.message, fix }] };
    }
    if (!(error instanceof UnknownResult)) throw error;
    const written = textAt(set, ...TEMPLATE, 'spec', 'destination', 'namespace');
    const namespace = written?.includes('{{') ? undefined : written;
    const reason = `${resourceId(set)} was not expanded: ${error.message}`;
    return { unseen: [{ cause: 'generator', reason, namespace, field: generator }] };
  }
}

/** Moves each field that a reading names from the generated Application to the template. */
function inTemplate(reading: Reading, application: Resource): Reading {
  const moved = (path: FieldPath): FieldPath => [...TEMPLATE, ...path];
  const movedAt = <Item extends { at?: { object?: unknown; field: FieldPath } }>(
    item: Item,
  ): Item => (item.at && !item.at.object ? { ...item, at: { field: moved(item.at.field) } } : item);
  const name = application.metadata?.name;
  return {
    units: reading.units?.map(({ source, ...draft }) => ({
      ...draft,
      deployerId: resourceId(application),
      generated: applicationOutline(application),
      field: moved(draft.field),
      source: {
        ...source,
        ...(source.kind === 'kustomize' && source.editsAt && { editsAt: moved(source.editsAt) }),
        ...(source.kind === 'helm' && {
          values: source.values.map(movedAt),
          parameters: source.parameters?.map(movedAt),
        }),
      },
    })),
    unseen: reading.unseen?.map((unseen) => ({ ...unseen, field: moved(unseen.field) })),
    problems: reading.problems?.map((problem) =>
      problem.file === undefined
        ? {
            ...problem,
            path: moved(problem.path ?? []),
            message: `for ${name}: ${problem.message}`,
          }
        : problem,
    ),
  };
}

function nameProblem(name: string, count: number): string | undefined {
  if (name === '') return 'it gives an Application no name';
  if (count > 1)
    return `it gives ${count} Applications the name ${name}, so Argo CD makes none of them`;
  const isValid = holdsVariable(name) || objectName.safeParse(name).success;
  return isValid
    ? undefined
    : `it gives an Application the name "${name}", which Kubernetes refuses`;
}

function readGenerated(
  applications: readonly Resource[],
  context: ReaderContext,
): Promise<Reading>[] {
  const byName = groupBy(applications, (one) => textAt(one, 'metadata', 'name') ?? '');
  return [...byName].map(async ([name, namesakes]): Promise<Reading> => {
    const [application] = namesakes;
    const message = nameProblem(name, namesakes.length);
    if (message === undefined)
      return inTemplate(await readApplication(application, context), application);
    const fix =
      'Check its parameters: each needs a name of its own, in lower-case letters, digits, "-" and ".".';
    return { problems: [{ path: [...TEMPLATE, 'metadata', 'name'], message, fix }] };
  });
}

function usesClusters(generators: unknown[]): boolean {
  return generators.some((item) =>
    entriesAt(item).some(
      ([kind, spec]) => kind === 'clusters' || usesClusters(listAt(spec, 'generators')),
    ),
  );
}

export async function readApplicationSet(set: Resource, context: ReaderContext): Promise<Reading> {
  const items = listAt(set, 'spec', 'generators');
  // Any unit may still add a cluster's Secret.
  if (!context.isFinal && usesClusters(items)) return { isWaiting: true };

  const isGoTemplate = field(set, 'spec', 'goTemplate') === true;
  const render = isGoTemplate
    ? goTemplateRenderer(missingKeyOption(set), context)
    : renderPlaceholders;
  const expansion = { isGoTemplate, render, context };
  const results = await Promise.all(
    items.flatMap((item, index) =>
      generatorKinds(item).map((kind) => expand(set, index, kind, expansion)),
    ),
  );
  const problems = results.flatMap((result) => result.problems ?? []);
  if (problems.length > 0) return { problems };

  const applications = results.flatMap((result) => result.applications ?? []);
  const readings: Reading[] = [
    ...results,
    ...(await Promise.all(readGenerated(applications, context))),
  ];
  return {
    units: readings.flatMap((reading) => reading.units ?? []),
    unseen: readings.flatMap((reading) => reading.unseen ?? []),
    problems: readings.flatMap((reading) => reading.problems ?? []),
  };
}
