// Hides secret values in the objects of a build, and finds the copies that other output may repeat.
import { isRecord, type Resource } from '@ws-shared/manifests/plain';
import { concealValues } from './free-form.js';
import { Hidden, mapValues } from './hidden.js';
import { hideSecrets } from './index.js';
import { SecretKeeper } from './keeper.js';
import { MASK } from './policy.js';
import { valuesWrittenIn, type SecretOrigins } from './sources.js';

export { textsInYaml } from './free-form.js';
export { SecretKeeper } from './keeper.js';

function isSecret(value: unknown): boolean {
  return isRecord(value) && value.kind === 'Secret' && value.apiVersion === 'v1';
}

/** A domain that a Secret holds is in DNS too, and hiding it would blank every host under it. */
const DOMAIN = /^\.?(?:[a-z\d-]+\.)+[a-z]{2,}$/;

/**
 * The secret values of a build that `shown` repeats. Without `shown`, those that any other of its
 * resources repeats. No other value is worth hiding: a password such as "postgres" must not blank
 * that word in every message. `chartValues` are the values that its chart was given.
 */
export function copiesIn(
  shown: unknown,
  resources: readonly unknown[],
  { sources = [], handedOn = [] }: SecretOrigins = {},
  chartValues?: unknown,
): string[] {
  const keeper = new SecretKeeper();
  const concealed = keeper.conceal(resources);
  keeper.learnFrom(chartValues);
  for (const value of [...valuesWrittenIn(sources), ...handedOn]) keeper.learn(value);
  if (keeper.values.length === 0) return [];
  const inJson = (value: string): string => JSON.stringify(value).slice(1, -1);
  const text = JSON.stringify(shown ?? concealed, (_, value: unknown) =>
    value instanceof Hidden ? value.shown : value,
  );
  const found = keeper.values.filter(
    (value) => text.includes(inJson(value)) && !DOMAIN.test(value),
  );
  return [...new Set([...found, ...found.map(inJson)])];
}

/** The texts among a chart's values that may not be shown, and that Helm's complaint may quote. */
export function closedTextsIn(chartValues: unknown): string[] {
  const texts: string[] = [];
  concealValues(chartValues, (_, text) => texts.push(text));
  return texts.filter((text) => !text.includes('\n'));
}

/** The API server refuses anything but base64 in these fields. */
const BINARY_KEY = /^(?:caBundle|binaryData)$/;

function withValidBytes(value: unknown, isBinary = false): unknown {
  if (typeof value === 'string') return isBinary && value.includes(MASK) ? btoa(MASK) : value;
  if (Array.isArray(value)) return value.map((item) => withValidBytes(item));
  if (!isRecord(value)) return value;
  return mapValues(value, (child, key) => withValidBytes(child, isBinary || BINARY_KEY.test(key)));
}

/** One build's resources without its Secrets, those in Lists too, and without other secret values. */
export function withoutSecrets(
  resources: readonly Resource[],
  { copies = [], valuesHolders }: { copies?: readonly string[]; valuesHolders?: string[] } = {},
): Resource[] {
  const keeper = new SecretKeeper(valuesHolders);
  const drop = <Item>(items: readonly Item[]): Item[] =>
    items
      .filter((item) => !isSecret(item))
      .map((item) =>
        isRecord(item) && Array.isArray(item.items) ? { ...item, items: drop(item.items) } : item,
      );
  keeper.conceal(resources);
  const masked = keeper.mask(keeper.conceal(drop(resources)));
  return withValidBytes(hideSecrets(masked, copies)) as Resource[];
}
