// Flux's `${VAR}` expressions: a subset of the shell's, with rules of its own.
import picomatch from 'picomatch';

/** A variable's value: empty if it is unset, and undefined if only the cluster knows it. */
export type LookUpVariable = (name: string, form: Form) => string | undefined;

/** An expression is the bare variable, gives it a default, or changes its value. */
type Form = 'bare' | 'default' | 'changed';

export class BadSubstitution extends Error {
  constructor(readonly expression: string) {
    super(`Flux cannot read the variable expression ${expression}`);
  }
}

const MAX_NESTING = 50;
const NAME = /[\p{L}\p{Nd}_]+/uy;
const OPERATOR = /:[-=?+]|[=:]|[,^]{1,2}|\/[/#%]?|##?|%%?/y;
const DEFAULT_OPERATOR = /^(?:=|:[-=?+])$/;

/** Text up to the next expression or one of `ends`. Only a replacement has escapes. */
const TEXT = {
  toBrace: /(?:(?!\$\{)[^}])+/y,
  toColon: /(?:(?!\$\{)[^:}])+/y,
  pattern: /(?:\\[/\\]|\$\$|(?!\$\{)[^/])+/y,
  replacement: /(?:\\[/\\]|\$\$|(?!\$\{)[^}])+/y,
};

function substring(value: string, offset = '', length?: string): string {
  if (![offset, length ?? '0'].every((number) => /^[-+]?\d+$/.test(number))) return value;
  const start = Number(offset) < 0 ? Math.max(0, value.length + Number(offset)) : Number(offset);
  return value.slice(start, length === undefined ? undefined : start + Number(length));
}

function trim(value: string, operator: string, pattern: string): string {
  const matches = picomatch(pattern, { dot: true, nobrace: true, noext: true, nonegate: true });
  const lengths = Array.from(value, (_, index) => index + 1);
  if (operator.length === 2) lengths.reverse();
  const isPrefix = operator.startsWith('#');
  const length = lengths.find((one) => matches(isPrefix ? value.slice(0, one) : value.slice(-one)));
  if (length === undefined) return value;
  return isPrefix ? value.slice(length) : value.slice(0, -length);
}

function apply(value: string, operator: string, args: string[]): string {
  const [first = '', second] = args;
  switch (operator) {
    case ',':
      return value.slice(0, 1).toLowerCase() + value.slice(1);
    case '^':
      return value.slice(0, 1).toUpperCase() + value.slice(1);
    case ',,':
      return value.toLowerCase();
    case '^^':
      return value.toUpperCase();
    case ':':
      return substring(value, first, second);
    case '/':
      return value.replace(first, () => second ?? '');
    case '//':
      return value.replaceAll(first, () => second ?? '');
    case '/#':
      if (second === undefined || !value.startsWith(first)) return value;
      return second + value.slice(first.length);
    case '/%':
      if (second === undefined || !value.endsWith(first)) return value;
      return value.slice(0, value.length - first.length) + second;
    default:
      if (/^[#%]/.test(operator)) return first === '' ? value : trim(value, operator, first);
      // Unlike in a shell, `:+` and `:?` give a default too.
      return value || args.join('');
  }
}

/** Fills in the text's variables. An expression that needs an unknown one stays as written. */
export function substitute(text: string, lookUp: LookUpVariable): string {
  let position = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = position;
    const taken = pattern.exec(text)?.[0];
    position += taken?.length ?? 0;
    return taken;
  };

  /** Reads from just after `${`. Undefined if the result is unknown. */
  function expression(depth: number): string | undefined {
    const start = position - 2;
    const fail = (): never => {
      throw new BadSubstitution(/^[^}\n]{0,60}\}?/.exec(text.slice(start, start + 61))?.[0] ?? '');
    };
    const argument = (pattern: RegExp): string | undefined => {
      if (take(/\$\{/y)) return depth < MAX_NESTING ? expression(depth + 1) : fail();
      const written = take(pattern) ?? fail();
      const hasEscapes = pattern === TEXT.pattern || pattern === TEXT.replacement;
      return hasEscapes ? written.replace(/\\([/\\])|\$(\$)/g, '$1$2') : written;
    };

    const isLength = take(/#/y) !== undefined;
    const name = take(NAME) ?? fail();
    const operator = isLength ? '' : (take(OPERATOR) ?? '');
    const hasDefault = DEFAULT_OPERATOR.test(operator);
    const args: (string | undefined)[] = [];
    if (hasDefault) {
      while (text[position] !== '}') args.push(argument(TEXT.toBrace));
    } else if (operator === ':') {
      args.push(argument(TEXT.toColon));
      if (take(/:+/y)) args.push(argument(TEXT.toBrace));
    } else if (operator.startsWith('/')) {
      args.push(argument(TEXT.pattern));
      if (!take(/\/+/y)) fail();
      if (text[position] !== '}') args.push(argument(TEXT.replacement));
    } else if (/^[#%]/.test(operator)) {
      args.push(argument(TEXT.toBrace));
    }
    if (!take(/\}/y)) fail();

    const value = lookUp(name, hasDefault ? 'default' : isLength || operator ? 'changed' : 'bare');
    if (value === undefined) return undefined;
    if (isLength) return String(Buffer.byteLength(value));
    if (hasDefault && value !== '') return value;
    return args.every((one) => one !== undefined) ? apply(value, operator, args) : undefined;
  }

  let result = '';
  while (position < text.length) {
    const start = position;
    if (take(/\$\$/y)) result += '$';
    else if (take(/\$\{/y)) result += expression(0) ?? text.slice(start, position);
    else result += take(/\$?[^$]*/y);
  }
  return result;
}
