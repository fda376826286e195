// The formats of names and hosts as the API server checks them. It is laxer than DNS: a label of a
// host may exceed 63 characters.
import type { FieldPath, Problem } from '@ws-shared/problems';

export interface Format {
  fits: (text: string) => boolean;
  /** What a valid value is, in words that complete "must be". */
  rule: string;
}

const LABEL = '[a-z0-9](?:[-a-z0-9]*[a-z0-9])?';
const LABELS = `${LABEL}(?:\\.${LABEL})*`;
const WORD = '[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?';
const CHARACTERS = 'lower-case letters, digits and inner hyphens';
const WORD_RULE = 'at most 63 letters, digits and inner "-", "_" or "."';

function format(pattern: string, maxLength: number, rule: string): Format {
  const whole = new RegExp(`^(?:${pattern})$`);
  return { fits: (text) => text.length <= maxLength && whole.test(text), rule };
}

export const OBJECT_NAME = format(LABELS, 253, `at most 253 ${CHARACTERS} or dots`);
export const NAMESPACE = format(LABEL, 63, `at most 63 ${CHARACTERS}`);
export const LABEL_VALUE = format(`|${WORD}`, 63, WORD_RULE);
export const SERVICE_NAME = format(
  `(?=[a-z])${LABEL}`,
  63,
  `at most 63 ${CHARACTERS}, starting with a letter`,
);
export const PORT_NAME = format(
  '(?=.*[a-z])[a-z0-9](?:-?[a-z0-9])*',
  15,
  'at most 15 lower-case letters, digits and single inner hyphens, with a letter among them',
);
export const HOST = format(
  `(?:\\*\\.)?${LABELS}`,
  253,
  `a host name of at most 253 ${CHARACTERS} or dots, with "*" only as its whole first label`,
);
export const PATH_SEGMENT: Format = {
  fits: (text) => !/^\.{0,2}$|[/%]/.test(text),
  rule: 'a name other than "." and "..", without "/" or "%"',
};

const KEY_NAME = format(WORD, 63, WORD_RULE);

export const QUALIFIED_NAME: Format = {
  fits: (text) => {
    const slash = text.indexOf('/');
    return (
      KEY_NAME.fits(text.slice(slash + 1)) && (slash < 0 || OBJECT_NAME.fits(text.slice(0, slash)))
    );
  },
  rule: `an optional domain and "/", then ${WORD_RULE}`,
};

export function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}

export function required(path: FieldPath, fix = 'Add it.'): Problem[] {
  return [{ path, message: 'is required', fix }];
}

/** Checks a field's text against a format. An absent field is no problem here. */
export function misfit(
  text: string | undefined,
  { fits, rule }: Format,
  path: FieldPath,
): Problem[] {
  if (text === undefined || fits(text)) return [];
  const guess = [text, text.replace(/^\w+:\/\/|(?::\d+)?\/?$|\.$/g, '').replaceAll('_', '-')]
    .map((candidate) => candidate.trim().toLowerCase())
    .find(fits);
  const fix = guess ? `Did you mean ${quoted(guess)}?` : undefined;
  return [{ path, message: `must be ${rule}, but is ${quoted(text)}`, fix }];
}
