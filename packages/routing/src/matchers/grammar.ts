// Traefik reads a rule with Go's expression parser. This is the part of that grammar which it accepts.

export const MAX_RULE_LENGTH = 65_536;
export const MAX_RULE_DEPTH = 64;

export type Expression =
  | { call: string; values: string[] }
  | { operator: 'and' | 'or'; of: Expression[] }
  | { operator: 'not'; of: Expression };

/** Why a rule is refused. The message completes "the rule". */
export class RuleError extends Error {
  readonly fix: string | undefined;
  /** The limit is ours, so Traefik may well accept the rule. */
  readonly isOverLimit: boolean;

  constructor(message: string, fix?: string, isOverLimit = false) {
    super(message);
    this.fix = fix;
    this.isOverLimit = isOverLimit;
  }
}

interface Token {
  type: 'name' | 'text' | 'symbol' | 'line break' | 'end';
  value: string;
}

const TOKEN =
  /(?<space>[ \t\r\n]+|\/\/[^\n]*|\/\*[^]*?\*\/)|(?<name>[\p{L}_][\p{L}\p{Nd}_]*)|`(?<raw>[^`]*)`|"(?<quoted>(?:[^"\\\n]|\\[^\n])*)"|&&|\|\||[!(),]/uy;
const ESCAPE =
  /\\(?:([abfnrtv\\"])|x([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|([0-3][0-7]{2})|.)/gs;
const ESCAPED = new Map([...'abfnrtv\\"'].map((letter, at) => [letter, '\x07\b\f\n\r\t\v\\"'[at]]));

function unescaped(text: string): string {
  return text.replace(ESCAPE, (all, letter?: string, ...digits: (string | undefined)[]) => {
    if (letter !== undefined) return ESCAPED.get(letter) ?? letter;
    const [x, u, U, octal] = digits;
    const code = octal === undefined ? parseInt(x ?? u ?? U ?? '', 16) : parseInt(octal, 8);
    if (code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)) return String.fromCodePoint(code);
    const message = `has the unknown escape ${all} between double quotes`;
    throw new RuleError(message, 'Write the text between backticks.');
  });
}

function strayCharacter(character: string): RuleError {
  if (character === "'") return new RuleError('has single quotes', 'Write text between backticks.');
  if ('`"'.includes(character)) return new RuleError(`has a ${character} that is never closed`);
  const fix = '&|'.includes(character) ? `Write ${character}${character}.` : undefined;
  return new RuleError(`has a stray ${JSON.stringify(character)}`, fix);
}

function tokenize(rule: string): Token[] {
  const tokens: Token[] = [];
  for (let position = 0; position < rule.length; position = TOKEN.lastIndex) {
    TOKEN.lastIndex = position;
    const match = TOKEN.exec(rule);
    if (match === null) throw strayCharacter(rule.charAt(position));
    const { space, name, raw, quoted } = match.groups ?? {};
    const last = tokens.at(-1);
    if (name !== undefined) tokens.push({ type: 'name', value: name });
    else if (raw !== undefined) tokens.push({ type: 'text', value: raw.replaceAll('\r', '') });
    else if (quoted !== undefined) tokens.push({ type: 'text', value: unescaped(quoted) });
    else if (space === undefined) tokens.push({ type: 'symbol', value: match[0] });
    else if (space.includes('\n') && last && last.type !== 'line break') {
      // Go ends the expression at a line break, unless an operator or a comma comes before it.
      const goesOn = last.type === 'symbol' && last.value !== ')';
      if (!goesOn) tokens.push({ type: 'line break', value: '' });
    }
  }
  return tokens.at(-1)?.type === 'line break' ? tokens.slice(0, -1) : tokens;
}

class Parser {
  private position = 0;
  private readonly tokens: Token[];

  constructor(tokens: Token[]) {
    this.tokens = tokens;
  }

  rule(): Expression {
    const expression = this.either(0);
    if (this.next().type !== 'end') throw this.unexpected('&&, || or the end');
    return expression;
  }

  private either(depth: number): Expression {
    return this.series('or', '||', () => this.series('and', '&&', () => this.operand(depth)));
  }

  private series(operator: 'and' | 'or', symbol: string, item: () => Expression): Expression {
    const first = item();
    const of = [first];
    while (this.takes(symbol)) of.push(item());
    return of.length === 1 ? first : { operator, of };
  }

  private operand(depth: number): Expression {
    if (depth > MAX_RULE_DEPTH) {
      throw new RuleError(`is nested more than ${MAX_RULE_DEPTH} deep`, 'Simplify it.', true);
    }
    if (this.takes('!')) return { operator: 'not', of: this.operand(depth + 1) };
    if (this.takes('(')) {
      const inner = this.either(depth + 1);
      if (!this.takes(')')) throw this.unexpected('")"');
      return inner;
    }
    const call = this.expect('name', 'a matcher such as Host');
    if (!this.takes('(')) throw this.unexpected(`"(" after ${call}`);
    const values: string[] = [];
    while (!this.takes(')')) {
      values.push(this.expect('text', 'text between backticks'));
      if (this.takes(')')) break;
      if (!this.takes(',')) throw this.unexpected('"," or ")"');
    }
    return { call, values };
  }

  private next(): Token {
    return this.tokens[this.position] ?? { type: 'end', value: '' };
  }

  private takes(symbol: string): boolean {
    const { type, value } = this.next();
    if (type !== 'symbol' || value !== symbol) return false;
    this.position++;
    return true;
  }

  private expect(type: Token['type'], wanted: string): string {
    const token = this.next();
    if (token.type !== type) throw this.unexpected(wanted);
    this.position++;
    return token.value;
  }

  private unexpected(wanted: string): RuleError {
    const { type, value } = this.next();
    if (type === 'end') return new RuleError(`ends where it needs ${wanted}`);
    if (type === 'line break') {
      const fix = 'Break a line only after &&, ||, "(" or a comma.';
      return new RuleError(`has a line break where it needs ${wanted}`, fix);
    }
    return new RuleError(`has ${JSON.stringify(value.slice(0, 40))} where it needs ${wanted}`);
  }
}

/** Throws a `RuleError`. Takes time in proportion to the rule's length. */
export function parseExpression(rule: string): Expression {
  if (rule.length > MAX_RULE_LENGTH) {
    const message = `is longer than ${MAX_RULE_LENGTH} characters`;
    throw new RuleError(message, 'Split it into several routes.', true);
  }
  return new Parser(tokenize(rule)).rule();
}
