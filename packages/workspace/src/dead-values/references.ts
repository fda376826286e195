// Helm shows what a key does with today's values. A template may still read it behind a switch that
// is off, so the templates' text is searched for the ways in which they could.

/** A chain of fields in a template, such as `.Values.service.type` or `$port.expose`. */
interface Reference {
  steps: string[];
  /** Whether the chain starts at `.Values`. Any other chain may start anywhere in the values. */
  isRooted: boolean;
  file: string;
  /**
   * What the template does with the value: prints all of it, loops over it, or hands it to a
   * helper.
   */
  use?: 'printed' | 'ranged' | 'passed';
}

const ACTION = /\{\{(?!-?\s*\/\*)[^]*?\}\}/g;
/** A name such as `"chart.service"` looks like a chain of fields. */
const HELPER_NAME = /(?<=\b(?:define|include|template) +)"(?![^"]*[rR]ender)[^"]*"/g;
/** `index .Values.a "b"` and `(.Values.a).b` both read `a.b`. */
const CHAIN = /(?:\)?\.[A-Za-z_]\w*)+(?:\)? +"[\w./-]+")*/g;
const PRINTS = /\bto(?:Yaml|\w*Json|Toml)|tplvalues|[rR]ender\b/;
const PRINTS_ITS_DOT = /(?:to(?:Yaml|\w*Json|Toml) \.(?!\w)|\s\. *\| *to(?:Yaml|\w*Json|Toml))/;

function referencesIn(file: string, text: string): Reference[] {
  const actions = (text.match(ACTION) ?? []).map((action) => action.replace(HELPER_NAME, ''));
  return actions.flatMap((action, index) => {
    const isPrinted =
      PRINTS.test(action) ||
      (/\bwith\b/.test(action) && PRINTS_ITS_DOT.test(actions.slice(index, index + 3).join()));
    const use = isPrinted
      ? 'printed'
      : /\brange\b/.test(action)
        ? 'ranged'
        : /\b(?:include|template|dict)\b/.test(action)
          ? 'passed'
          : undefined;
    const takesKeys = /\b(?:index|get|hasKey|dig|pluck)\b/.test(action);
    const chains = (action.match(CHAIN) ?? []).map((chain) => {
      const [fields = '', ...quoted] = chain.split('"');
      const keys = takesKeys ? quoted.filter((_, at) => at % 2 === 0) : [];
      return [...(fields.match(/\w+/g) ?? []), ...keys];
    });
    const quoted = takesKeys ? (action.match(/(?<=\s")[\w./-]+(?=")/g) ?? []) : [];
    return [...chains, ...quoted.map((key) => [key])].map((steps): Reference => {
      const root = steps.indexOf('Values');
      return { steps: steps.slice(root + 1), isRooted: root >= 0, file, use };
    });
  });
}

export function readReferences(texts: ReadonlyMap<string, string>): Reference[] {
  return [...texts].flatMap(([file, text]) => referencesIn(file, text));
}

const joined = (steps: readonly string[]): string => `\0${steps.join('\0')}\0`;
const isHelper = (file: string): boolean => /(?:^|\/)_[^/]*$/.test(file);

/** Whether a template could read the value at `path`, as far as its text tells. */
export function mayRead(references: readonly Reference[], path: readonly string[]): boolean {
  const isSpelt = references.some(({ steps, isRooted }) =>
    isRooted
      ? joined(steps).startsWith(joined(path))
      : path.length > 1 && joined(steps).includes(joined(path.slice(-2))),
  );
  if (isSpelt) return true;
  // Otherwise a template must take a map above it as a whole.
  return path.some((_, depth) => {
    const [above, below] = [joined(path.slice(0, depth)), path.slice(depth)];
    const takers = references.filter(({ steps, isRooted }) =>
      isRooted ? joined(steps) === above : above.endsWith(joined(steps)),
    );
    return takers.some(({ file, use, isRooted }) => {
      const takesAnyKey = use === 'printed' || (use === 'ranged' && below.length === 1);
      if (takesAnyKey && depth > 0 && (isRooted || below.length === 1)) return true;
      const rest = joined(use === 'ranged' ? below.slice(1) : below);
      return references.some(
        (other) =>
          !other.isRooted &&
          (other.file === file || (use === 'passed' && isHelper(other.file))) &&
          joined(other.steps).startsWith(rest),
      );
    });
  });
}
