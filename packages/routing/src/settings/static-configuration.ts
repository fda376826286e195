import { entriesAt, isRecord } from '@ws-shared/manifests';

type Option = [key: string, value: string];

/** The options that add to their earlier value when they are given again. */
const LISTS = /\.(?:middlewares|namespaces|crossprovidernamespaces|precedence|trustedips)$/;

/**
 * Traefik's static configuration, as dotted keys. Case does not matter in a key, but the names
 * that users choose, such as an entrypoint's, keep theirs.
 */
export class StaticConfiguration {
  private readonly options = new Map<string, Option>();

  private constructor(options: Option[]) {
    for (const [key, value] of options) {
      const lower = key.toLowerCase();
      const [firstKey = key, earlier] = this.options.get(lower) ?? [];
      const isAdded = earlier !== undefined && LISTS.test(lower);
      this.options.set(lower, [firstKey, isAdded ? `${earlier},${value}` : value]);
    }
  }

  /** Reads arguments of the forms `--key=value`, `--key value` and `--key`. */
  static fromArguments(args: readonly string[]): StaticConfiguration {
    return new StaticConfiguration(
      args.flatMap((arg, index): Option[] => {
        const [, key, value] = /^--?([^=]+)(?:=([^]*))?$/.exec(arg) ?? [];
        const next = args[index + 1];
        const following = next === undefined || next.startsWith('-') ? 'true' : next;
        return key === undefined ? [] : [[key, value ?? following]];
      }),
    );
  }

  static fromEnvironment(variables: readonly Option[]): StaticConfiguration {
    return new StaticConfiguration(
      variables
        .filter(([name]) => name.startsWith('TRAEFIK_'))
        .map(([name, value]) => [name.toLowerCase().split('_').slice(1).join('.'), value]),
    );
  }

  static fromFile(content: unknown): StaticConfiguration {
    const flatten = (key: string, value: unknown): Option[] => {
      if (!isRecord(value)) return [[key, String(value ?? true)]];
      const children = entriesAt(value).flatMap(([name, item]) => flatten(`${key}.${name}`, item));
      return [[key, 'true'], ...children];
    };
    return new StaticConfiguration(entriesAt(content).flatMap((entry) => flatten(...entry)));
  }

  get isEmpty(): boolean {
    return this.options.size === 0;
  }

  text(key: string): string | undefined {
    return this.options.get(key.toLowerCase())?.[1] || undefined;
  }

  /** Reads an option as true or false, in the spellings that Go takes. */
  flag(key: string): boolean | undefined {
    const text = this.text(key);
    return text === undefined ? undefined : /^(?:1|t|true)$/i.test(text);
  }

  number(key: string): number | undefined {
    const number = Number(this.text(key));
    return Number.isNaN(number) ? undefined : number;
  }

  list(key: string): string[] | undefined {
    return this.text(key)?.split(/\s*,\s*/);
  }

  /** Any option below a section switches it on, unless the section itself is `false`. */
  isOn(section: string): boolean {
    return this.flag(section) ?? this.namesIn(section).length > 0;
  }

  namesIn(section: string): string[] {
    const prefix = `${section.toLowerCase()}.`;
    const names = new Map<string, string>();
    for (const [lower, [key]] of this.options) {
      const [name = ''] = key.slice(prefix.length).split('.');
      if (lower.startsWith(prefix) && !names.has(name.toLowerCase()))
        names.set(name.toLowerCase(), name);
    }
    return [...names.values()];
  }

  /** Whether an option below the section has a `$(VARIABLE)` or `${VARIABLE}` left in it. */
  hasVariableIn(section: string): boolean {
    const prefix = `${section.toLowerCase()}.`;
    return [...this.options].some(
      ([key, [, value]]) => key.startsWith(prefix) && /\$[({]/.test(value),
    );
  }
}
