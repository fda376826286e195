import { isRecord, parseYaml } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import type { ReaderContext } from '../reader.js';

/** The ApplicationSet is wrong, so Argo CD cannot expand it either. The message is a clause. */
export class InvalidApplicationSet extends Error {}

/** Argo CD can expand the ApplicationSet, but the repository does not show the result. The message is a clause. */
export class UnknownResult extends Error {}

/** What a generator gives for one Application. Without `goTemplate` it is flat: `path.basename`. */
export type Parameters = Record<string, unknown>;

export type Render = (template: string, parameters: Parameters) => Promise<string>;

/** What the generators of one ApplicationSet share. */
export interface Expansion {
  isGoTemplate: boolean;
  render: Render;
  context: ReaderContext;
}

/** The YAML in a text field of the ApplicationSet, once it is rendered. */
export function parseField(text: string, name: string): unknown {
  try {
    return parseYaml(text, name, 'last-key-wins')[0];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new InvalidApplicationSet(`its ${name} ${error.problems[0]?.message}`);
  }
}

/** Makes a DNS name of any text, as Argo CD's `normalize` does. */
export function normalizeName(name: string): string {
  const allowed = name.toLowerCase().replace(/[^-a-z0-9.]/gu, '-');
  return allowed.slice(0, 253).replace(/^[-.]+|[-.]+$/g, '');
}

/** Fills in `{{name}}`, as Argo CD does without `goTemplate`. A name that is no parameter stays as written. */
export const renderPlaceholders: Render = async (template, parameters) =>
  template.replace(/\{\{([^]*?)\}\}/g, (written, name: string) => {
    const value = parameters[name.trim()];
    return typeof value === 'string' ? value : written;
  });

/** Renders every key and every text of a value, each by itself. */
export async function renderDeeply(
  value: unknown,
  parameters: Parameters,
  render: Render,
): Promise<unknown> {
  if (typeof value === 'string') return value.includes('{{') ? render(value, parameters) : value;
  if (Array.isArray(value)) {
    return Promise.all(value.map((item) => renderDeeply(item, parameters, render)));
  }
  if (!isRecord(value)) return value;
  const entries = await renderDeeply(Object.entries(value), parameters, render);
  return Object.fromEntries(entries as [string, unknown][]);
}

/** Prints a value that was read from YAML as Go does. */
function printed(value: unknown): string {
  if (value === null) return '<nil>';
  if (typeof value !== 'number' || value === 0) return String(value);
  const isPlain = Math.abs(value) >= 1e-4 && Math.abs(value) < 1e6;
  return isPlain ? String(value) : value.toExponential().replace(/(?<=e[-+])\d$/, '0$&');
}

/** Turns `{a: {b: [1]}}` into `{'a.b.0': '1'}`. */
export function flatten(value: object, prefix = ''): Record<string, string> {
  const entries = Object.entries(value).flatMap(([key, child]: [string, unknown]) =>
    typeof child === 'object' && child !== null
      ? Object.entries(flatten(child, `${prefix}${key}.`))
      : [[prefix + key, printed(child)] as const],
  );
  return Object.fromEntries(entries);
}
