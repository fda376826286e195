// Finds Secret values in source text line by line, without a parser: the text that gets quoted in
// an error is often the text that does not parse. When in doubt, a value counts as secret.

export const MASK = '(hidden)';

const DOCUMENT_START = /^\uFEFF?(?:---|\.\.\.)(?:\s|$)/;
const IS_SECRET = /\bkind["']?\s*:\s*["']?Secret\b|\bstringData\b/;
const HAS_GENERATOR = /secretGenerator/i;
/** A JSON patch names the field that its `value` goes to. */
const PATCHES_PAYLOAD = /\/(?:data|stringData)\b/;

/** Where Secrets and their generators keep values. ConfigMaps use the same keys. */
const PAYLOAD_KEY = /(?:^|[\s{,])["']?(?:data|stringData|literals)["']?\s*(?::|$)/;
const PATCH_VALUE_KEY = /(?:^|[\s{,])["']?value["']?(?:\s*:|(?= ))/;
/** How the name of a key that holds a credential ends. */
export const CREDENTIAL_NAME =
  'passw(?:or)?d|passphrase|token|(?:api|secret|access|private|encryption)[_-]?key|(?:client|cookie|jwt)[_-]?secret';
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

/** Opens the values of a chart, in a kustomization, an Application or a HelmRelease. */
const VALUES_KEY = /^[\s-]*(?:valuesInline|valuesObject|values|valuesContent|parameters)\s*(?::|$)/;
/** Our own chart makes no Secret, so its values are safe to show. */
const OUR_VALUES = /^\s*(?:ingresses|ingressClasses|domains)\s*:/;
const NOT_A_VALUES_FILE =
  /^(?:[\s{-]*["']?(?:kind|op)["']?|apiVersion|resources|bases|components|helmCharts|patches\w*|\w+Generator|environments)\s*:/;
/** Chart values that say where something is served, which is what findings are about. */
const ROUTING_VALUE =
  /^[\s-]*(?:name|namespace|enabled|hosts?|hostname|paths?|pathType|port|number|service|\w*[cC]lassName|secretName|existingSecret|[\w.-]+\/[\w.-]+)\s*:/;
/** A switch, a count or a port. */
const HARMLESS = /^\s*(?:true|false|null|\d{1,5}|\{\}|\[\])\s*$/;
const KEY = /^[\s-]*(?:["']?[\w./-]+["']?\s*:(?=\s|$))?/;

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
  const hideValues = (start: number, end: number, shown: RegExp): void => {
    for (let index = start; index < end; index++) {
      const line = lines[index] ?? '';
      const column = KEY.exec(line)?.[0].length ?? 0;
      if (!shown.test(line) && !HARMLESS.test(line.slice(column))) hide(index, column);
    }
  };

  // Text in another encoding cannot be judged.
  lines.forEach((line, index) => line.includes('\0') && hide(index, 0));
  hideBlocks(CREDENTIAL_KEY);
  const mentionsSecret = has(IS_SECRET) || has(HAS_GENERATOR);
  if (mentionsSecret) [PAYLOAD_KEY, ANCHOR].forEach(hideBlocks);
  if (mentionsSecret || has(PATCHES_PAYLOAD)) hideBlocks(PATCH_VALUE_KEY);
  if (has(/^(?:\uFEFF|\{\s*)?["']?(?:kind["']?\s*:\s*["']?Secret\b|stringData\b)/)) {
    hideValues(0, lines.length, NAMING_LINE);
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
  const blocks = lines.flatMap((line, start) =>
    VALUES_KEY.test(line) ? [[start, endOfBlock(lines, start)] as const] : [],
  );
  for (const [start, end] of has(NOT_A_VALUES_FILE) ? blocks : [[0, lines.length] as const]) {
    if (lines.slice(start, end).some((line) => OUR_VALUES.test(line))) continue;
    hideValues(start, end, ROUTING_VALUE);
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
    secret === '' ? shown : `${shown}${/\S$/.test(shown) ? ' ' : ''}${MASK}`,
  );
}
