// A deployer holds the values of a chart that we may have no way to render. Which of them go into a
// Secret can then be told only from their keys and their form.
import { isRecord } from '@ws-shared/manifests/plain';
import { redact } from '../credentials.js';
import { Hidden, mapValues } from './hidden.js';
import { CREDENTIAL_NAME, hideSecretLines } from './lines.js';

export const HOLDS_CHART_VALUES = /^(?:Application(?:Set)?|HelmRelease|HelmChart(?:Config)?)$/;

/** Stands for a value that something else fills in. */
export const PLACEHOLDER = /^(?:\$\w*[{(].*[})]|\$[A-Z_]+|\{\{.*|<.*>|ENC\[.*\])$/;

const CREDENTIAL_KEY = new RegExp(`(?:${CREDENTIAL_NAME})$`, 'i');
const SWITCH = /^(?:true|false|)$/;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----/;

/**
 * In JSON: a key of the values, a line of values given as text, or a Helm parameter. It leaves out
 * keys such as `secretKey`, which often hold a name that must not be blanked in all output.
 */
const SURE_CREDENTIAL =
  /(?:password|passphrase|token|(?:api|private)[_-]?key|client[_-]?secret)(?:":"|: +(?:\\"|')?|","value":")([^"'\\\s]+)(?=["'\\])/gi;

const PASSWORD_IN_URL = /:\/\/[^\s/:@"]*:([^\s/@"\\]+)@/g;

/** The values in a deployer's `spec` whose copies are worth looking for elsewhere. */
export function credentialsIn(spec: unknown): string[] {
  const json = JSON.stringify(spec ?? {});
  const matches = [...json.matchAll(SURE_CREDENTIAL), ...json.matchAll(PASSWORD_IN_URL)];
  return matches.map(([, found = '']) => found);
}

/** A text may be a file of its own: values as Argo CD takes them, or a program's settings. */
function concealText(text: string): unknown {
  if (PRIVATE_KEY.test(text)) return new Hidden(text);
  const lines = text.includes(': ') || text.includes('\n') ? text.split('\n') : undefined;
  const shown = redact(lines ? hideSecretLines(lines, { chartValues: false }).join('\n') : text);
  return shown === text ? text : new Hidden(text, shown);
}

/** A copy of a deployer's `spec` in which each credential is `Hidden`, however short it is. */
export function concealCredentials(value: unknown, isCredential = false): unknown {
  if (value instanceof Hidden) return value;
  if (Array.isArray(value)) return value.map((item) => concealCredentials(item, isCredential));
  if (isRecord(value)) {
    // As in a Helm parameter or an environment variable.
    const namesCredential = typeof value.name === 'string' && CREDENTIAL_KEY.test(value.name);
    return mapValues(value, (child, key) => {
      if (key === 'stringData' && isRecord(child) && !(child instanceof Hidden)) {
        return mapValues(child, (it) => concealCredentials(it, true));
      }
      const isValue = key === 'value' && (isCredential || namesCredential);
      return concealCredentials(child, isValue || CREDENTIAL_KEY.test(key));
    });
  }
  if (typeof value === 'number') return isCredential ? new Hidden(value) : value;
  if (typeof value !== 'string' || SWITCH.test(value) || PLACEHOLDER.test(value)) return value;
  return isCredential ? new Hidden(value) : concealText(value);
}
