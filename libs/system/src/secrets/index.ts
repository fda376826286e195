// The one place that hides secret values. There are three ways for one to get out:
// - a quoted source line: `hideSecretLines`
// - a program's complaint about a source: `hideQuotedSecrets`
// - an object, or a copy that a build makes in another: see objects.ts, which needs a YAML parser
import { KnownSecrets } from './known.js';

export { Hidden } from './hidden.js';
export { hideSecretLines } from './lines.js';
export { MASK } from './policy.js';
export { hideQuotedSecrets, type SecretOrigins, type SourceFile } from './sources.js';

/** Plain data without the values. Call it before a format escapes the text, as HTML and YAML do. */
export function hideSecrets<Data>(data: Data, secrets: readonly string[] = []): Data {
  if (secrets.length === 0) return data;
  const known = new KnownSecrets();
  for (const secret of secrets) known.learn(secret);
  return known.mask(data) as Data;
}
