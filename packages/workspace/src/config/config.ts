import { TLS_MODES } from '@ws-shared/core';
import { check, declaredIn, type IsNewerKey } from '@ws-shared/core/checking';
import { CONFIG_FILE } from '@ws-shared/layout';
import { isRecord, parseYamlValue } from '@ws-shared/manifests';
import { locateProblems } from '@ws-shared/manifests/positions';
import { Refusal, type Problem } from '@ws-shared/problems';
import { Disk } from '../graph/disk.js';
import { MISNAMED_FILE, PINNED_SCHEMA, withDefaults } from './defaults.js';
import type { Config, Environment } from './model.js';
import { CONFIG_VERSION, configSchema } from './schema/config.js';

function newerVersion(content: unknown): Problem[] {
  const version = isRecord(content) ? content.version : undefined;
  if (typeof version !== 'number' || version <= CONFIG_VERSION) return [];
  return [
    {
      path: ['version'],
      message: `is ${version}, but this ws-shared reads only version ${CONFIG_VERSION}`,
      fix: 'Update the ws-shared package.',
    },
  ];
}

/** The chart refuses a mix too, but the component would silently take one of them. */
function mixedTlsModes({ name, values }: Environment): Problem[] {
  const modes = TLS_MODES.filter((mode) => values.tls?.[mode]);
  if (modes.length <= 1) return [];
  const path = ['environments', name, 'values', 'tls'];
  return [{ path, message: `${modes.join(' and ')} exclude each other`, fix: 'Keep one.' }];
}

/** Throws a `Refusal` with every problem and its line. An empty text gives the defaults. */
export function parseConfig(text: string, isNewerKey?: IsNewerKey): Config {
  const isNewerValue: IsNewerKey = ([section, , key, ...path]) =>
    section === 'environments' && key === 'values' && isNewerKey?.(path) === true;
  const content = parseYamlValue(text, CONFIG_FILE, 'yaml-1.2') ?? {};
  const tooNew = newerVersion(content);
  const result =
    tooNew.length > 0 ? { problems: tooNew } : check(configSchema, content, isNewerValue);
  if (result.problems) throw new Refusal(locateProblems(result.problems, text, CONFIG_FILE));

  const environments = withDefaults(result.value.environments ?? {});
  const mixes = environments.flatMap(mixedTlsModes);
  if (mixes.length > 0) throw new Refusal(locateProblems(mixes, text, CONFIG_FILE));
  return { ...result.value, environments, text };
}

/** Passing over the other spelling would run every command on the defaults. */
export function refuseMisnamedConfig(isFile: (path: string) => boolean): void {
  if (!isFile(MISNAMED_FILE)) return;
  throw new Refusal({
    file: MISNAMED_FILE,
    message: 'is not read',
    fix: `Rename it to ${CONFIG_FILE}.`,
  });
}

/** The pinned chart may be newer than this program, and is the one that has to know a key. */
export function pinnedChartKeys(place: string | Disk): IsNewerKey {
  return declaredIn(() => {
    try {
      return JSON.parse(Disk.at(place).readText(PINNED_SCHEMA));
    } catch {
      // Without the chart, this program's own keys are all that can be known.
      return undefined;
    }
  });
}

export function loadConfig(place: string | Disk): Config {
  const disk = Disk.at(place);
  const exists = (file: string): boolean =>
    disk.at(file).type !== 'missing' || disk.at(file).isOutside === true;
  refuseMisnamedConfig(exists);
  return parseConfig(exists(CONFIG_FILE) ? disk.readText(CONFIG_FILE) : '', pinnedChartKeys(disk));
}
