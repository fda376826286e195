import { CONFIG_FILE, findRoot, rootRelative } from '@ws-shared/layout';
import { isRecord, parseYamlValue } from '@ws-shared/manifests';
import { Refusal, type FieldPath, type Problem } from '@ws-shared/problems';
import { readStdin, readText } from '@ws-shared/system';

/** Values, and where they are written. */
export interface Layer {
  values: unknown;
  file: string;
  text: string;
  /** The field of the file that holds them. */
  within: FieldPath;
}

export async function fileLayer(path: string): Promise<Layer> {
  const shown = rootRelative(findRoot(process.cwd()), path);
  const file = path === '-' ? 'stdin' : shown.startsWith('../') ? path : shown;
  const text = path === '-' ? await readStdin() : readText(path, file);
  const values = parseYamlValue(text, file) ?? {};
  if (!isRecord(values)) {
    throw new Refusal({
      file,
      message: 'is not a map of values',
      fix: 'List entries under `ingresses:`.',
    });
  }
  return { values, file, text, within: [] };
}

export async function environmentLayer(name: string): Promise<Layer> {
  const { environmentNamed, loadConfig } = await import('@ws-shared/workspace/config');
  const config = loadConfig(findRoot(process.cwd()));
  const { values } = environmentNamed(config, name);
  return { values, file: CONFIG_FILE, text: config.text, within: ['environments', name, 'values'] };
}

function stepsWritten(values: unknown, [step, ...rest]: FieldPath): number {
  if (step === undefined || typeof values !== 'object' || values === null) return 0;
  return Object.hasOwn(values, step) ? 1 + stepsWritten(Reflect.get(values, step), rest) : 0;
}

/** The last layer with the list, since lists replace each other; else with most of the path. */
function layerOf(path: FieldPath, layers: readonly Layer[]): Layer {
  const listAt = path.findIndex((step) => typeof step === 'number');
  const field = listAt < 0 ? path : path.slice(0, listAt);
  return layers.reduce((best, layer) =>
    stepsWritten(layer.values, field) >= stepsWritten(best.values, field) ? layer : best,
  );
}

export async function locateInLayers(
  problems: readonly Problem[],
  layers: readonly Layer[],
): Promise<Problem[]> {
  if (problems.length === 0) return [];
  const { lineFinder } = await import('@ws-shared/manifests/positions');
  const finders = new Map(layers.map((layer) => [layer, lineFinder(layer.text)]));
  return problems.map((problem) => {
    const path = problem.path ?? [];
    const layer = layerOf(path, layers);
    return { ...problem, file: layer.file, line: finders.get(layer)?.([...layer.within, ...path]) };
  });
}
