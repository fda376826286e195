import { middlewareReference } from '@ws-shared/core/naming';

export const CRD_PROVIDER = '@kubernetescrd';
const VARIABLE = /\$\{[A-Za-z_][^}]*\}/;
/** No Kubernetes name is longer, and the work on a name grows with the square of its parts. */
const MAX_NAME_LENGTH = 320;
const MAX_PARTS = 24;

/** Whether the text has a `${VARIABLE}` in Flux's syntax. */
export function holdsVariable(text: string | undefined): boolean {
  return text !== undefined && VARIABLE.test(text);
}

export function replaceVariables(text: string, replace: (variable: string) => string): string {
  return text.replace(new RegExp(VARIABLE, 'g'), replace);
}

/** Most changes raise a version, and no rule need run again for a word that names nothing. */
const VERSION_OR_DIGEST = /^(?:v?\d+\.\d+\.\d+(?:-.*)?|[\da-f]{64})$/;

/** The words of a file that could be a name, a part of one or a kind. Each is listed once. */
export function wordsIn(text: string): string[] {
  const words = new Set(text.match(/[A-Za-z0-9](?:[A-Za-z0-9.-]{0,251}[A-Za-z0-9])?/g));
  return [...words].filter((word) => !VERSION_OR_DIGEST.test(word));
}

/** Whether `name` fits a pattern in which `*` and each `${VARIABLE}` stand for any text. */
export function fitsPattern(pattern: string, name: string): boolean {
  const [first = '', ...rest] = pattern.split(VARIABLE).flatMap((part) => part.split('*'));
  const last = rest.pop();
  if (last === undefined) return name === first;
  if (!name.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const at = name.indexOf(part, position);
    if (at < 0) return false;
    position = at + part.length;
  }
  return name.length - last.length >= position && name.endsWith(last);
}

function partsOf(name: string): string[] {
  return name.slice(0, MAX_NAME_LENGTH).split('-', MAX_PARTS);
}

/** Each way to cut a name in two at a hyphen: `a-b-c` gives `a` and `b-c`, and `a-b` and `c`. */
export function splits(name: string): [string, string][] {
  const parts = partsOf(name);
  return parts.slice(1).map((_, index) => {
    const head = parts.slice(0, index + 1).join('-');
    return [head, name.slice(head.length + 1)];
  });
}

/** Each run of a name's parts, the whole name included: `a-b` gives `a`, `a-b` and `b`. */
export function runsOfParts(name: string): string[] {
  const parts = partsOf(name);
  return parts.flatMap((_, start) =>
    parts.slice(start).map((_, length) => parts.slice(start, start + length + 1).join('-')),
  );
}

/** A name as Traefik writes it, with one hyphen for each run of punctuation. */
export function normalised(name: string): string {
  return middlewareReference('', name).slice(1, -CRD_PROVIDER.length);
}
