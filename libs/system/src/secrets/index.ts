// The one place that hides Secret values. There are three ways for one to get out:
// - a quoted source line: `hideSecretLines`
// - a program's complaint about a source: `hideQuotedSecrets`
// - a copy that a build makes in another resource: `rememberCopies`, then `hideSecrets`
import { isRecord, type Resource } from '@ws-shared/manifests';
import { SecretKeeper } from './keeper.js';
import { valuesWrittenIn, type SourceFile } from './sources.js';

export { Hidden, SecretKeeper } from './keeper.js';
export { hideSecretLines, MASK } from './lines.js';
export { hideQuotedSecrets, type SourceFile } from './sources.js';

/**
 * The values that were seen outside their Secret in this process. No other value is looked for in
 * output: a password such as "postgres" must not blank that word in every message.
 */
const copies = new SecretKeeper();

function isSecret(value: unknown): boolean {
  return isRecord(value) && value.kind === 'Secret' && value.apiVersion === 'v1';
}

/**
 * Looks for Secret values in the other resources of one build, and hides those that it finds from
 * all later output. `sources` are the build's files, for a Secret that only feeds a replacement and
 * is left out of the output. Returns whether `kept`, the part of the build that is to be stored,
 * holds such a value: then it must not be cached.
 */
export function rememberCopies(
  resources: readonly unknown[],
  { kept, sources = [] }: { kept?: unknown; sources?: readonly SourceFile[] } = {},
): boolean {
  if (sources.length === 0 && !resources.some(isSecret)) return false;
  const keeper = new SecretKeeper();
  // A `Hidden` is written as `{}`, so this is everything but the Secrets' own values.
  const rest = JSON.stringify(keeper.conceal(resources));
  for (const value of valuesWrittenIn(sources)) keeper.learn(value);
  const stored = kept === undefined ? rest : JSON.stringify(kept);
  let isStored = false;
  for (const value of keeper.values) {
    const inJson = JSON.stringify(value).slice(1, -1);
    isStored ||= stored.includes(inJson);
    if (!rest.includes(inJson) && !stored.includes(inJson)) continue;
    copies.learn(value);
    copies.learn(inJson);
  }
  return isStored;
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
