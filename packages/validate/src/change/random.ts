// Some charts make up passwords and certificates at every render. A second render shows which.
import {
  isRecord,
  isResource,
  parseYaml,
  resourceId,
  splitDocuments,
  toYamlStream,
} from '@ws-shared/manifests';
import type { Build, Unit } from '@ws-shared/workspace';
import type { Sides } from './change.js';

const RANDOM = '<random>';

/** A PEM block, or a run of what passwords, hashes and times are made of. */
const WORD = /(-----BEGIN [^-]+-----[^-]*-----END [^-]+-----|(?:[\w+/=.$-]|(?<=\d):(?=\d))+)/;

/** Only the words that differ are masked, so that a real change beside them still shows. */
function maskedText(first: string, second: string, separator: RegExp = WORD): string {
  const [words, others] = [first.split(separator), second.split(separator)];
  if (words.length === others.length) {
    return words.map((word, index) => (word === others[index] ? word : RANDOM)).join('');
  }
  return separator === WORD ? maskedText(first, second, /(\n)/) : RANDOM;
}

function masked(first: unknown, second: unknown, isBase64 = false): unknown {
  if (Array.isArray(first) && Array.isArray(second)) {
    return first.length === second.length
      ? first.map((item, at) => masked(item, second[at]))
      : first;
  }
  if (isRecord(first) && isRecord(second)) {
    const holdsBase64 = (key: string): boolean =>
      isBase64 || (first.kind === 'Secret' && key === 'data');
    return Object.fromEntries(
      Object.entries(first).map(([key, value]) => [
        key,
        masked(value, second[key], holdsBase64(key)),
      ]),
    );
  }
  if (first === second || second === undefined) return first;
  if (typeof first !== 'string' || typeof second !== 'string') return RANDOM;
  if (!isBase64) return maskedText(first, second);
  const decoded = (text: string): string => Buffer.from(text, 'base64').toString();
  const [plain, other] = [decoded(first), decoded(second)];
  const text = /\ufffd/.test(plain + other) ? RANDOM : maskedText(plain, other);
  return text === RANDOM ? RANDOM : Buffer.from(text).toString('base64');
}

/**
 * Masks whatever differs between an output and a second render, and names the objects that were
 * masked.
 */
export function withoutRandom(first: string, second: string): { text: string; random: string[] } {
  const [documents, others] = [splitDocuments(first), splitDocuments(second)];
  if (documents.length !== others.length) return { text: first, random: [] };
  const random: string[] = [];
  const steady = documents.map((document, index) => {
    if (document === others[index]) return document;
    const [one, other] = [document, others[index] ?? ''].map(
      (text) => parseYaml(text, 'the output')[0],
    );
    const resource = masked(one, other);
    if (!isResource(one) || !isResource(resource) || resource.kind !== one.kind) return document;
    random.push(resourceId(resource));
    return toYamlStream([resource]);
  });
  return { text: steady.map((text) => text.replace(/^---\n/, '')).join('---\n'), random };
}

/** A unit's two builds without their random values. A value that is random on one side only still differs. */
export async function steadyBuilds(
  sides: Sides,
  units: { before: Unit; after: Unit },
  builds: Record<keyof Sides, Build>,
): Promise<Record<keyof Sides, Build> & { random: string[] }> {
  const { before, after } = builds;
  const asTheyAre = { ...builds, random: [] };
  if (before.status !== 'built' || after.status !== 'built' || before.text === after.text)
    return asTheyAre;
  const later = await sides.after.secondOutput(units.after);
  const earlier = later && (await sides.before.secondOutput(units.before));
  if (!later || !earlier) return asTheyAre;
  const [old, now] = [withoutRandom(before.text, earlier), withoutRandom(after.text, later)];
  return {
    before: { ...before, text: old.text },
    after: { ...after, text: now.text },
    random: now.random,
  };
}
