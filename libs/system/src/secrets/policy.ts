// The one policy for free-form values, such as a chart's values, a plugin's settings and headers.
// Only their reader knows which of them are secret, so a value is shown only if it is known not to be.

export const MASK = '(hidden)';

/** Matches a placeholder for a value that something else fills in, such as `${VAR}`. */
export const PLACEHOLDER =
  /^(?:\$\w*[{(][\w.:=-]*[})]+|\$[A-Z_]+|\$[\w-]+:[\w.-]+|\{\{[^"'`]*\}\}|<[^<>]*>|ENC\[.*\])$/;

/** How the name of a key that holds a credential ends, in any kind of object. */
export const CREDENTIAL_NAME =
  'passw(?:or)?ds?|passphrase|token|_(?:pass|pwd|secret)|(?:api|secret|access|private|encryption)[_-]?key|(?:client|cookie|jwt)[_-]?secret';
const CREDENTIAL_KEY = new RegExp(`(?:${CREDENTIAL_NAME})$`, 'i');
/** Among free-form values, these keys also count as credentials. Elsewhere they hold references. */
const LIKELY_CREDENTIAL_KEY = /(?:pass|pwd?|pin|tokens|secrets?|credentials?|authorization)$/i;

const anyOf = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')})$`);

const SWITCH = /^(?:true|false|null|~|)$/i;
/** Values of these forms are safe to show, unless their key names a credential. */
const HARMLESS = anyOf(
  String.raw`-?\d{1,5}(?:\.\d{1,3})?(?:[KMGT]i?B?|ms|[smhd%])?`,
  String.raw`v?\d{1,4}(?:\.\d{1,4}){2}`,
  'ClusterIP|NodePort|LoadBalancer|Local|Cluster|TCP|UDP|HTTPS?|https?|Prefix|Exact',
  'Read(?:Write|Only)(?:Once|Many)|Retain|Delete|Always|IfNotPresent|Never|Recreate|RollingUpdate',
  'Deployment|DaemonSet|StatefulSet|debug|info|warn|error|DEBUG|INFO|WARN|ERROR',
);

const OBJECT_NAME = /^[a-z\d][a-z\d.@-]*$/;

/** A key, and the form that its value must have to be shown. */
const OPEN: [key: RegExp, value: RegExp][] = [
  // Variables, headers and Helm parameters have names that no object could have.
  [/^(?:name|kind|apiVersion)$/, /^[\w.\\/[\]-]+$/],
  [
    /^(?:namespace|service|port|app|cluster|chart|entryPoints|middlewares|storageClass|existing(?:Secret|Claim|ConfigMap))$|(?:class|secret|service|claim|account|configMap|release)Name$|nameOverride$/i,
    OBJECT_NAME,
  ],
  [
    /(?:hosts?|hostnames?|domains?|dnsNames)$/i,
    /^(?:\*\.)?(?:[a-z\d.-]|\$\{\w+\}|\{\{[ .\w]*\}\})+(?::\d+)?$/,
  ],
  [/paths?$/i, /^[\w./*-]*\/[\w./*-]*$/],
  [/^pathType$/, /^[A-Za-z]+$/],
  [/(?:^tag|[a-z_]Tag|_TAG|[vV]ersion|VERSION|[rR]evision|[dD]igest)$/, /^[\w.+*^~@:-]+$/],
  [/(?:image|repository|registry)$/i, /^[a-z\d][a-z\d./_:-]*(?::[\w.-]+)?(?:@sha256:[a-f\d]+)?$/],
  // A label or an annotation is published on the object that gets it.
  [/^[a-z\d-]+(?:\.[a-z\d-]+)+\/[\w.-]+$(?<!snippet|headers)/, /^[\w.,:@/*${} -]*$/],
  [
    /^(?:X-(?:Forwarded-\w+|Frame-Options|Content-Type-Options|Robots-Tag|XSS-Protection)|\w+-(?:\w+-)*Policy|Strict-Transport-Security|Cache-Control|Content-Type|Access-Control-[\w-]+)$/i,
    /^.*$/,
  ],
];

/** An address with no login and no query. A webhook's path is its password, so only words pass. */
const PLAIN_URL = /^[a-z]+:\/\/[a-z\d.-]+(?::\d+)?(?:\/[a-z.-]{0,20}\d?){0,4}$/;

export const namesCredential = (key: string): boolean => CREDENTIAL_KEY.test(key);

/** Whether a free-form value may be shown. An item of a list has the key of its list. */
export function isOpen(key: string, value: string): boolean {
  if (SWITCH.test(value) || PLACEHOLDER.test(value)) return true;
  if (/^existingSecret$/i.test(key)) return OBJECT_NAME.test(value);
  if (namesCredential(key) || LIKELY_CREDENTIAL_KEY.test(key)) return false;
  if (HARMLESS.test(value) || PLAIN_URL.test(value)) return true;
  return hideLogins(value) === value && OPEN.some(([k, form]) => k.test(key) && form.test(value));
}

const GENERATED = /^(?=.*\d)(?:(?=.*[a-z])(?=.*[A-Z])[^\s:{}]{12,}|[a-f\d]{32,})$/;
/** The value of `secretKey` or `secret` is often a name, which messages must be able to give. */
const MAY_HOLD_A_NAME = /(?:[sS]ecrets?|(?:[sS]ecret|[aA]ccess)_?[kK]ey)$/;

/** Whether a value that is not open is so surely a credential that its copies are hidden too. */
export function isCredential(key: string, value: string): boolean {
  if (GENERATED.test(value)) return true;
  if (MAY_HOLD_A_NAME.test(key)) return !/^(?:[a-z\d._-]+|[A-Z_]+|[a-zA-Z]+)$/.test(value);
  return namesCredential(key) || LIKELY_CREDENTIAL_KEY.test(key);
}

/** A user name without a password is a token over HTTP, and no secret over SSH. */
const LOGIN =
  /(?<=:\/\/)[^\s/:@"']*:(?!\d+\/)([^\s/"']+)(?=@(?!sha256:))|(?<=https?:\/\/)([^\s/:@"']+)(?=@)|(?<=[?&][\w-]{0,30}(?:token|password|key|secret)=)([\w%.~+/=-]{4,})/gi;

/** The passwords and tokens in the URLs of a text. */
export function loginsIn(text: string): string[] {
  if (!text.includes('://')) return [];
  return [...text.matchAll(LOGIN)].map(
    ([, password, user, query]) => password ?? user ?? query ?? '',
  );
}

/** A URL stays a URL without its login. One that refers to variables has none to hide. */
export function hideLogins(text: string): string {
  if (!text.includes('://')) return text;
  return text.replace(LOGIN, (login, password?: string, user?: string) =>
    PLACEHOLDER.test(password ?? user ?? login) ? login : '***',
  );
}
