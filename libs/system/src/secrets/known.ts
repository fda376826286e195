import { isRecord } from '@ws-shared/manifests/plain';
import { Hidden, mapValues } from './hidden.js';
import { isCredential, isOpen, loginsIn, MASK, PLACEHOLDER } from './policy.js';

/** A shorter value, such as `true` or `admin`, would match much that is no secret. */
const MIN_TRACED_LENGTH = 8;
/** These values are such common words that hiding them would blank unrelated text. */
const COMMON_WORD = /^(?:password|changeme|postgres|username|database)$/i;
const SETTING = /^(?:- |export )?["']?([\w./-]+)["']? *(?::\s|=(?!=*$))\s*["']?(.*?)["']?,?$/;
/** The frame of a PEM block, a comment, a heading, or the start or end of a block. */
const STRUCTURE = /^(?:-----|#|\/\/|<\/|\[.*\]$)|[:{[(|]$/;

/** The parts of a long value that tell something by themselves: its lines, and credentials in them. */
function partsOf(text: string): string[] {
  if (!text.includes('\n')) return loginsIn(text);
  return text.split('\n').flatMap((untrimmed) => {
    const line = untrimmed.trim();
    const [, key, value = ''] = SETTING.exec(line) ?? [];
    if (key === undefined) {
      const isTelling = !STRUCTURE.test(line) && !isOpen('', line.replace(/^- /, ''));
      return isTelling ? [line, ...loginsIn(line)] : [];
    }
    if (isOpen(key, value)) return [];
    if (isCredential(key, value)) return [value];
    return value.length < MIN_TRACED_LENGTH ? [] : [line, ...loginsIn(line)];
  });
}

/** The URL-encoded forms of a text, as JavaScript and as Helm's `urlquery` write them. */
function urlForms(text: string): string[] {
  const escaped = encodeURIComponent(text);
  const strict = escaped.replace(
    /[!'()*]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return [escaped, strict, strict.replaceAll('%20', '+')];
}

const isTraceable = (text: string): boolean =>
  text.length >= MIN_TRACED_LENGTH && !PLACEHOLDER.test(text) && !COMMON_WORD.test(text);

/** Remembers secret values, and hides them wherever they are copied to. */
export class KnownSecrets {
  private readonly traced = new Set<string>();
  private readonly names = new Set<string>();
  /** Longest first: masking a value within another would leave the rest of that one showing. */
  private sorted: string[] | undefined;

  /** Makes a value known: in clear, in base64, URL-encoded and line by line. */
  learn(value: string | Buffer): void {
    const bytes = Buffer.from(value);
    const text = bytes.toString().trim();
    if (!isTraceable(text)) return;
    const parts = partsOf(text).filter(isTraceable);
    const forms = [text, ...parts].flatMap((one) => [one, ...urlForms(one)]);
    for (const form of [...forms, bytes.toString('base64')]) this.traced.add(form);
    this.sorted = undefined;
  }

  /** A name is public, even if a Secret holds it too: a database is often named for its app. */
  protected learnName(name: string): void {
    this.names.add(name);
    this.sorted = undefined;
  }

  /** The known values, less those that are part of a name. */
  get values(): readonly string[] {
    if (this.sorted === undefined) {
      const names = [...this.names].join('\n');
      this.sorted = [...this.traced]
        .filter((value) => !names.includes(value))
        .sort((a, b) => b.length - a.length);
    }
    return this.sorted;
  }

  /** Plain data that is safe to show, given the values that are known so far. */
  mask(value: unknown): unknown {
    if (value instanceof Hidden) return this.maskText(value.shown);
    if (typeof value === 'string') return this.maskText(value);
    if (Array.isArray(value)) return value.map((item) => this.mask(item));
    if (!isRecord(value)) return value;
    return mapValues(value, (child) => this.mask(child));
  }

  maskText(text: string): string {
    if (text.length < MIN_TRACED_LENGTH) return text;
    return this.values.reduce(
      (masked, secret) =>
        secret.length > masked.length ? masked : masked.replaceAll(secret, MASK),
      text,
    );
  }
}
