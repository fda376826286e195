// The one place that hides Secret values. There are three ways for one to get out:
// - a quoted source line: `hideSecretLines`
// - a program's complaint about a source: `hideQuotedSecrets`
// - a copy that a build makes in another resource: `copiesIn`, then `hideSecrets`
import { isRecord, textAt, type Resource } from '@ws-shared/manifests/plain';
import { HOLDS_CHART_VALUES } from './chart-values.js';
import { SecretKeeper } from './keeper.js';
import { hideWords, valuesWrittenIn, type SourceFile } from './sources.js';

export { Hidden } from './hidden.js';
export { SecretKeeper } from './keeper.js';
export { hideSecretLines, MASK } from './lines.js';
export type { SourceFile } from './sources.js';

function isSecret(value: unknown): boolean {
  return isRecord(value) && value.kind === 'Secret' && value.apiVersion === 'v1';
}

function mayHoldValues(value: unknown): boolean {
  return isSecret(value) || HOLDS_CHART_VALUES.test(textAt(value, 'kind') ?? '');
}

/** A domain that a Secret holds is in DNS too, and hiding it would blank every host under it. */
const DOMAIN = /^\.?(?:[a-z\d-]+\.)+[a-z]{2,}$/;

/** Where a build may have got Secret values from, besides the Secrets in its output. */
export interface SecretOrigins {
  /** Its files: a Secret that only feeds a replacement may be left out of the output. */
  sources?: readonly SourceFile[];
  /** The values of the Secrets that its deployers read, as Flux does for `valuesFrom`. */
  handedOn?: readonly string[];
}

/**
 * The Secret values of a build that `shown` repeats. Without `shown`, those that any other of its
 * resources repeats. No other value is worth hiding: a password such as "postgres" must not blank
 * that word in every message.
 */
export function copiesIn(
  shown: unknown,
  resources: readonly unknown[],
  { sources = [], handedOn = [] }: SecretOrigins = {},
): string[] {
  if (sources.length + handedOn.length === 0 && !resources.some(mayHoldValues)) return [];
  const keeper = new SecretKeeper();
  const concealed = keeper.conceal(resources);
  for (const value of [...valuesWrittenIn(sources), ...handedOn]) keeper.learn(value);
  if (keeper.values.length === 0) return [];
  const inJson = (value: string): string => JSON.stringify(value).slice(1, -1);
  // A `Hidden` is written as `{}`, so the Secrets' own values are not in this.
  const text = JSON.stringify(shown ?? concealed);
  const found = keeper.values.filter(
    (value) => text.includes(inJson(value)) && !DOMAIN.test(value),
  );
  return [...new Set([...found, ...found.map(inJson)])];
}

/** A program's complaint about a build, without the Secret values that it may quote. */
export function hideQuotedSecrets(
  complaint: string,
  { sources = [], handedOn = [] }: SecretOrigins,
): string {
  return hideWords(complaint, sources, handedOn);
}

/** Plain data without the values. Call it before a format escapes the text, as HTML and YAML do. */
export function hideSecrets<Data>(data: Data, secrets: readonly string[] = []): Data {
  if (secrets.length === 0) return data;
  const keeper = new SecretKeeper();
  for (const secret of secrets) keeper.learn(secret);
  return keeper.mask(data) as Data;
}

/** One build's resources without its Secrets, those in Lists too, and without copies of them. */
export function withoutSecrets(resources: readonly Resource[]): Resource[] {
  const keeper = new SecretKeeper();
  const drop = <Item>(items: readonly Item[]): Item[] =>
    items
      .filter((item) => !isSecret(item))
      .map((item) =>
        isRecord(item) && Array.isArray(item.items) ? { ...item, items: drop(item.items) } : item,
      );
  keeper.conceal(resources);
  return keeper.mask(keeper.conceal(drop(resources))) as Resource[];
}
