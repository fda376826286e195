// Finds Secret values in source text line by line, without a parser: the text that gets quoted in
// an error is often the text that does not parse. When in doubt, a value counts as secret.
import { CREDENTIAL_NAME, hideLogins, isOpen, MASK, namesCredential } from './policy.js';

const DOCUMENT_START = /^\uFEFF?(?:---|\.\.\.)(?:\s|$)/;
const IS_SECRET = /\bkind["']?\s*:\s*["']?Secret\b|\bstringData\b/;
const HAS_GENERATOR = /secretGenerator/i;
/** A JSON patch names the field that its `value` goes to. */
const PATCHES_PAYLOAD = /\/(?:data|stringData)\b/;
const PATCHES_FREE_FORM = /path["']?:.*\/(?:values\w*|parameters|plugin|custom\w+Headers)\b/;

/** Where Secrets and their generators keep values. ConfigMaps use the same keys. */
const PAYLOAD_KEY = /(?:^|[\s{,])["']?(?:data|stringData|literals)["']?\s*(?::|$)/;
const PATCH_VALUE_KEY = /(?:^|[\s{,])["']?value["']?(?:\s*:|(?= ))/;
/** A switch such as `automountServiceAccountToken: false` is none. */
const CREDENTIAL_KEY = new RegExp(
  `(?:${CREDENTIAL_NAME}|last-applied-configuration)["']?\\s*:(?!\\s*(?:true|false)\\s*$)`,
  'i',
);
/** A value with an anchor may be used in a Secret further down. */
const ANCHOR = /(?:^|\s)&[\w-]+(?=\s|$)/;

/** What names a Secret or selects it. Any other line of one may be a value that lost its key. */
const NAMING_LINE =
  /^[\s-]*(?:["']?(?:apiVersion|kind|name|namespace|type|version|group|immutable)["']?: *["']?[\w./-]*["']?,?|["']?[\w.]+["']?: *[{[]?|[{}[\],]*)\s*$/;

const SWITCH_OR_COUNT = /^\s*(?:true|false|null|\d{1,5}|\{\}|\[\])\s*$/;
const SECRET_KEY = /^[\s-]*(?:["']?[\w./-]+["']?\s*:(?=\s|$))?/;

/** Opens the values of a chart, in a kustomization, an Application or a HelmRelease. */
const VALUES_KEY = /^[\s-]*(?:valuesInline|valuesObject|values|valuesContent|parameters)\s*(?::|$)/;
/** Opens other free-form values: a plugin's settings, headers, or the variables that Flux fills in. */
const FREE_FORM_KEY =
  /(?:^|[\s{,])["']?(?:plugin|custom(?:Request|Response)Headers|httpHeaders|\w+HeaderModifier|substitute|elements)["']?\s*:/;
/** A ConfigMap may hold the values of a chart, and only the deployer that reads it says so. */
const HAS_CONFIG_MAP = /^[\s-]*kind: *["']?ConfigMap\b|^configMapGenerator:/;
/** Our own chart makes no Secret, so its values are safe to show. */
const OUR_VALUES = /^\s*(?:ingresses|ingressClasses|domains)\s*:/;
/** The top of a manifest, a patch, a kustomization or our settings. Charts use `kind` and `resources` too. */
const NOT_A_VALUES_FILE =
  /^\uFEFF?(?:(?:\{.*|\s*)"(?:apiVersion|op)":|(?:\{ *)?(?:apiVersion|metadata|bases|helmCharts|patches\w*|\w+Generator|environments)\s*:|kind: *["']?(?:Kustomization|Component|List)|[[ ]*- *\{? *op:|- |(?:resources|components):\s*(?:#.*\s*)*[-[])/m;
const KEY = /^[\s-]*(?:["']?([\w./-]+)["']?(?:\s*:(?=\s|$)|=(?!=*$)))?/;

const indentOf = (line: string): number => line.search(/\S/);
const isComment = (line: string): boolean => /^\s*#/.test(line);

/**
 * The index after the last line that belongs to the key on line `start`. A slip of indentation must
 * not end the block: a line with a tab stays in it, and so does the first under a key with no value.
 */
function endOfBlock(lines: readonly string[], start: number): number {
  const column = lines[start]?.search(/[^\s-]/) ?? 0;
  let isEmpty = /^[\s-]*[\w"']+:?\s*$/.test(lines[start] ?? '');
  for (let index = start + 1; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const indent = indentOf(line);
    if (indent < 0 || isComment(line)) continue;
    const isItem = indent === column && line.startsWith('- ', indent);
    if (indent <= column && !isItem && !isEmpty && !/^ *\t/.test(line)) return index;
    isEmpty = false;
  }
  return lines.length;
}

const unquoted = (text: string): string => text.trim().replace(/^(["'])(.*)\1$/, '$2');

/** The key that a line's value belongs to. An item has its list's, and a `value` the `name` above it. */
function keyOf(lines: readonly string[], index: number): string {
  const own = KEY.exec(lines[index] ?? '')?.[1];
  if (own === 'value')
    return /\bname: *["']?\S*?([\w-]+)["']?$/.exec(lines[index - 1] ?? '')?.[1] ?? own;
  if (own !== undefined) return own;
  const isItem = (line: string): boolean => /^\s*- /.test(line) && !KEY.exec(line)?.[1];
  let start = index;
  while (isItem(lines[start] ?? '')) start--;
  return KEY.exec(lines[start] ?? '')?.[1] ?? '';
}

/** Whether the policy for free-form values shows what a line has from this column on. */
function isOpenFrom(lines: readonly string[], index: number, column: number): boolean {
  const text = (lines[index] ?? '').slice(column).replace(/(?<=\S)\s+#.*/, '');
  const value = text.trim().replace(/^&[\w-]+ /, '');
  const key = keyOf(lines, index);
  const isOpenEntry = (entry: string): boolean => {
    const [start = '', own = key] = KEY.exec(entry) ?? [];
    return isOpen(own, unquoted(entry.slice(start.length)));
  };
  return /^[[{]/.test(value)
    ? value.split(/[[\]{},]/).every(isOpenEntry)
    : isOpen(key, unquoted(value));
}

/** For each line of one document, the column from which it is hidden, or Infinity. */
function hiddenColumns(lines: readonly string[], hidesChartValues: boolean): number[] {
  const has = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
  const columns = lines.map(() => Infinity);
  const hide = (index: number, column: number): void => {
    const isEmpty = /^\s*(?:[|>][-+]?\s*)?$/.test(lines[index]?.slice(column) ?? '');
    if (!isEmpty) columns[index] = Math.min(columns[index] ?? Infinity, column);
  };
  const hideBlocks = (key: RegExp): void => {
    for (let start = 0; start < lines.length; start++) {
      const line = lines[start] ?? '';
      const match = key.exec(line);
      if (match === null) continue;
      hide(start, match.index + match[0].length);
      const end = isComment(line) ? start + 1 : endOfBlock(lines, start);
      while (start + 1 < end) hide(++start, Math.max(0, indentOf(lines[start] ?? '')));
    }
  };
  const hideValues = (start: number, end: number): void => {
    for (let index = start; index < end; index++) {
      const column = KEY.exec(lines[index] ?? '')?.[0].length ?? 0;
      if (!isOpenFrom(lines, index, column)) hide(index, column);
    }
  };
  const hideValuesUnder = (key: RegExp): void => {
    lines.forEach((line, start) => {
      const match = isComment(line) ? null : key.exec(line);
      if (match === null) return;
      const column = match.index + match[0].length;
      if (!isOpenFrom(lines, start, column)) hide(start, column);
      hideValues(start + 1, endOfBlock(lines, start));
    });
  };

  // Text in another encoding cannot be judged.
  lines.forEach((line, index) => line.includes('\0') && hide(index, 0));
  hideBlocks(CREDENTIAL_KEY);
  const mentionsSecret = has(IS_SECRET) || has(HAS_GENERATOR);
  if (mentionsSecret) [PAYLOAD_KEY, ANCHOR].forEach(hideBlocks);
  if (mentionsSecret || has(PATCHES_PAYLOAD)) hideBlocks(PATCH_VALUE_KEY);
  if (has(/^(?:\uFEFF|\{\s*)?["']?(?:kind["']?\s*:\s*["']?Secret\b|stringData\b)/)) {
    lines.forEach((line, index) => {
      const column = SECRET_KEY.exec(line)?.[0].length ?? 0;
      if (!NAMING_LINE.test(line) && !SWITCH_OR_COUNT.test(line.slice(column))) hide(index, column);
    });
  }
  lines.forEach((line, index) => {
    if (!HAS_GENERATOR.test(line) || isComment(line)) return;
    // A literal is known by its equals sign, even where its list has lost the key.
    for (let inner = index; inner < lines.length; inner++) {
      const sign = lines[inner]?.indexOf('=') ?? -1;
      if (sign >= 0 && inner < endOfBlock(lines, index)) hide(inner, sign + 1);
    }
  });

  if (!hidesChartValues) return columns;
  hideValuesUnder(FREE_FORM_KEY);
  if (has(HAS_CONFIG_MAP)) hideValuesUnder(PAYLOAD_KEY);
  if (has(PATCHES_FREE_FORM)) hideValuesUnder(PATCH_VALUE_KEY);
  lines.forEach((line, index) => {
    const isVariable = /^\s*value:/.test(line) && namesCredential(keyOf(lines, index));
    if (isVariable) hideValues(index, endOfBlock(lines, index));
  });
  const blocks = lines.flatMap((line, start) =>
    VALUES_KEY.test(line) ? [[start, endOfBlock(lines, start)] as const] : [],
  );
  const isValuesFile = !NOT_A_VALUES_FILE.test(lines.join('\n'));
  for (const [start, end] of isValuesFile ? [[0, lines.length] as const] : blocks) {
    const keys = lines
      .slice(isValuesFile ? start : start + 1, end)
      .filter((line) => line.trim() !== '' && !isComment(line));
    const top = indentOf(keys[0] ?? '');
    if (!keys.some((line) => indentOf(line) === top && OUR_VALUES.test(line)))
      hideValues(start, end);
  }
  return columns;
}

export interface SplitLine {
  shown: string;
  /** The rest of the line. Empty if all of it may be shown. */
  secret: string;
}

/**
 * Splits each line of a YAML or JSON file into what may be shown and what may be secret. Another
 * chart may put any of its values into a Secret, so those count too, unless `chartValues` is false.
 */
export function splitSecretLines(
  lines: readonly string[],
  { chartValues = true } = {},
): SplitLine[] {
  const documents: string[][] = [[]];
  for (const line of lines) {
    if (DOCUMENT_START.test(line)) documents.push([]);
    documents.at(-1)?.push(line);
  }
  return documents.flatMap((document) => {
    const columns = hiddenColumns(document, chartValues);
    return document.map((line, index) => {
      const column = columns[index] ?? Infinity;
      return { shown: line.slice(0, column), secret: line.slice(column) };
    });
  });
}

/** The lines of a file as they may be quoted in a report or a patch. */
export function hideSecretLines(
  lines: readonly string[],
  options?: { chartValues?: boolean },
): string[] {
  return splitSecretLines(lines, options).map(({ shown, secret }) =>
    hideLogins(secret === '' ? shown : `${shown}${/\S$/.test(shown) ? ' ' : ''}${MASK}`),
  );
}
