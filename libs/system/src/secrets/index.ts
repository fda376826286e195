// The one place that hides Secret values. There are three ways for one to get out:
// - a quoted source line: `hideSecretLines`
// - a program's complaint about a source: `hideQuotedSecrets`
// - a copy that a build makes in another resource: `rememberCopies`, then `hideSecrets`
import { isRecord, textAt, type Resource } from '@ws-shared/manifests/plain';
import { credentialsIn, HOLDS_CHART_VALUES } from './chart-values.js';
import { SecretKeeper } from './keeper.js';
import { hideWords, valuesWrittenIn, type SourceFile } from './sources.js';

export { Hidden } from './hidden.js';
export { SecretKeeper } from './keeper.js';
export { hideSecretLines, MASK } from './lines.js';
export type { SourceFile } from './sources.js';

/**
 * The values that were seen outside their Secret in this process. No other value is looked for in
 * output: a password such as "postgres" must not blank that word in every message.
 */
const copies = new SecretKeeper();

function isSecret(value: unknown): boolean {
  return isRecord(value) && value.kind === 'Secret' && value.apiVersion === 'v1';
}

function mayHoldValues(value: unknown): boolean {
  return isSecret(value) || HOLDS_CHART_VALUES.test(textAt(value, 'kind') ?? '');
}

/** A domain that a Secret holds is in DNS too, and hiding it would blank every host under it. */
const DOMAIN = /^\.?(?:[a-z\d-]+\.)+[a-z]{2,}$/;

/** The values of the Secrets that deployers read, as Flux does for `valuesFrom`. */
const handedOn = new Set<string>();

/** Notes the values of a Secret that a deployer passes to another build. One may be a values file. */
export async function rememberHandedOn(values: readonly string[]): Promise<void> {
  // Every command loads this module, and most need no parser.
  const { textsInYaml } = await import('./values-file.js');
  for (const value of values) {
    handedOn.add(value);
    for (const text of textsInYaml(value)) handedOn.add(text);
  }
}

/** Where a build may have got Secret values from, besides the Secrets in its output. */
export interface SecretOrigins {
  /** Its files: a Secret that only feeds a replacement may be left out of the output. */
  sources?: readonly SourceFile[];
  /** Its deployer read a Secret. */
  holdsSecrets?: boolean;
}

/**
 * Looks for Secret values in `kept`, which is the part of a build that is used further, and hides
 * those that it finds from all later output. Returns whether it found any: then `kept` must not be
 * cached. It stays as it is, so that the rules judge what the cluster will get.
 */
export function rememberCopies(
  resources: readonly unknown[],
  { kept, sources = [], holdsSecrets }: SecretOrigins & { kept?: unknown } = {},
): boolean {
  if (sources.length === 0 && !holdsSecrets && !resources.some(mayHoldValues)) return false;
  const keeper = new SecretKeeper();
  const concealed = keeper.conceal(resources);
  for (const value of valuesWrittenIn(sources)) keeper.learn(value);
  for (const value of holdsSecrets ? handedOn : []) keeper.learn(value);
  const inJson = (value: string): string => JSON.stringify(value).slice(1, -1);
  // A `Hidden` is written as `{}`, so the Secrets' own values are not in this.
  const text = JSON.stringify(kept ?? concealed);
  const found = keeper.values.filter(
    (value) => text.includes(inJson(value)) && !DOMAIN.test(value),
  );
  for (const value of [...found, ...found.map(inJson)]) copies.learn(value);
  return found.length > 0;
}

/** Whether deployers, or what was made from them, hold a password or token and must not be cached. */
export function holdsCredentials(data: unknown): boolean {
  const keeper = new SecretKeeper();
  for (const credential of credentialsIn(data)) keeper.learn(credential);
  // This finds the names, which are no secrets. It is slow, and most data needs none of it.
  if (keeper.values.length > 0) keeper.conceal(data);
  return keeper.values.some((value) => !DOMAIN.test(value));
}

/** A program's complaint about a build, without the Secret values that it may quote. */
export function hideQuotedSecrets(
  complaint: string,
  { sources = [], holdsSecrets }: SecretOrigins,
): string {
  return hideWords(complaint, sources, holdsSecrets ? [...handedOn] : []);
}

/** Text without the copies of Secret values. All that is printed passes through this. */
export function hideSecrets(text: string): string {
  return copies.maskText(text);
}

/** The same for plain data. Call it before a format escapes the text, as HTML and YAML do. */
export function hideSecretsIn<Data>(data: Data): Data {
  return copies.values.length === 0 ? data : (copies.mask(data) as Data);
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
  return hideSecretsIn(keeper.mask(keeper.conceal(drop(resources))) as Resource[]);
}
