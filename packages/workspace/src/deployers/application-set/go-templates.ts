import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { field, listAt, parseYamlValue } from '@ws-shared/manifests';
import { run } from '@ws-shared/system';
import { inScratch } from '../../sources/programs.js';
import type { ReaderContext } from '../reader.js';
import { InvalidApplicationSet, UnknownResult, type Parameters, type Render } from './expansion.js';
import { missingKeyIn, rewriteForHelm, type MissingKey } from './go-syntax.js';

interface Request {
  template: string;
  parameters: Parameters;
  resolve: (text: string) => void;
  reject: (error: unknown) => void;
}

const CHART = 'application-set';
const TIMEOUT_SECONDS = 60;
const PLAIN_FIELD = /\{\{\s*((?:\.[a-zA-Z_]\w*)+)\s*\}\}/g;

/** Each result is written in base64, because Helm would drop a literal `<no value>`. */
const MAIN_TEMPLATE = `{{- $input := .Files.Get "input.json" | fromJson }}
apiVersion: v1
kind: List
results:
{{- range $input.requests }}
- "{{ include .file (deepCopy (index $input.parameters (int .parameters))) | b64enc }}"
{{- end }}
`;

/** Most templates only name parameters, and need no program. */
function withPlainFields(template: string, parameters: Parameters): string | undefined {
  if (template.replace(PLAIN_FIELD, '').includes('{{') || template.includes('{{{'))
    return undefined;
  let isComplete = true;
  const text = template.replace(PLAIN_FIELD, (_, fields: string) => {
    const value = field(parameters, ...fields.slice(1).split('.'));
    isComplete &&= typeof value === 'string';
    return String(value);
  });
  return isComplete ? text : undefined;
}

function indexIn<Item>(indexes: Map<Item, number>, item: Item): number {
  if (!indexes.has(item)) indexes.set(item, indexes.size);
  return indexes.get(item) ?? 0;
}

function failure(message: string, templates: readonly string[]): Error {
  const template = templates[Number(/\/_(\d+)\.tpl/.exec(message)?.[1])];
  if (template === undefined)
    return new UnknownResult(`Helm could not run its templates: ${message}`);
  if (message.includes('wrong number of args for include')) {
    return new UnknownResult('it gives slugify a length that is not a plain number');
  }
  const key = missingKeyIn(message);
  const cause = message
    .replace(/\s*Use --debug[^]*/, '')
    .split(/\.tpl:[\d:]+\)?:?\s|>:\s/)
    .at(-1);
  const what = key === undefined ? cause?.trim() : `there is no parameter "${key}"`;
  const shown = template.includes('\n') ? 'a template' : `the template ${template}`;
  return new InvalidApplicationSet(`${shown} fails: ${what}`);
}

/** `helm template` asks no cluster and resolves no host name unless it is told to. */
function runChart(
  files: Record<string, string>,
  signal?: AbortSignal,
): Promise<{ ok: boolean; text: string }> {
  return inScratch(async (folder) => {
    await mkdir(join(folder, 'templates'));
    for (const [path, text] of Object.entries(files)) await writeFile(join(folder, path), text);
    const { exitCode, stdout, stderr } = await run('helm', ['template', CHART, folder], {
      signal,
      timeoutMs: TIMEOUT_SECONDS * 1000,
    });
    // A timeout or a crash of Helm is thrown, so that it is not cached and the next run tries again.
    if (exitCode === null) {
      throw new UnknownResult(`its templates did not finish within ${TIMEOUT_SECONDS} s`);
    }
    if (exitCode !== 0 && !stderr.includes('.tpl')) throw failure(stderr, []);
    return exitCode === 0 ? { ok: true, text: stdout } : { ok: false, text: stderr };
  });
}

async function renderAll(
  requests: readonly Request[],
  missingKey: MissingKey,
  context: ReaderContext,
): Promise<string[]> {
  const templates = new Map<string, number>();
  const parameters = new Map<Parameters, number>();
  const numbered = requests.map((request) => ({
    file: `${CHART}/templates/_${indexIn(templates, request.template)}.tpl`,
    parameters: indexIn(parameters, request.parameters),
  }));
  const definitions = new Map<string, string>();
  const files: Record<string, string> = {
    'Chart.yaml': `apiVersion: v2\nname: ${CHART}\nversion: 1.0.0\n`,
    'input.json': JSON.stringify({ requests: numbered, parameters: [...parameters.keys()] }),
    'templates/main.yaml': MAIN_TEMPLATE,
  };
  for (const [template, index] of templates) {
    files[`templates/_${index}.tpl`] = rewriteForHelm(template, missingKey, definitions);
  }
  files['templates/_functions.tpl'] = [...definitions]
    .map(([name, body]) => `{{ define "${name}" }}${body}{{ end }}`)
    .join('\n');

  const { ok, text } = await context.rememberRendered(JSON.stringify(files), () =>
    runChart(files, context.signal),
  );
  if (!ok) throw failure(text, [...templates.keys()]);
  const results = listAt(parseYamlValue(text, CHART), 'results');
  return results.map((result) => Buffer.from(String(result), 'base64').toString());
}

/** Evaluates Go templates. The templates of one turn of the event loop share one run of Helm. */
export function goTemplateRenderer(missingKey: MissingKey, context: ReaderContext): Render {
  let waiting: Request[] = [];
  const flush = (): void => {
    const requests = waiting;
    waiting = [];
    renderAll(requests, missingKey, context).then(
      (results) => requests.forEach(({ resolve }, index) => resolve(results[index] ?? '')),
      (error: unknown) => requests.forEach(({ reject }) => reject(error)),
    );
  };
  return (template, parameters) =>
    new Promise((resolve, reject) => {
      const plain = withPlainFields(template, parameters);
      if (plain !== undefined) resolve(plain);
      else if (waiting.push({ template, parameters, resolve, reject }) === 1) setImmediate(flush);
    });
}
