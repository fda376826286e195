import { posix } from 'node:path';
import type { Environment } from '@ws-shared/workspace/config';
import { managedSettings, settingsConfigMap } from '@ws-shared/core/transform';
import { CONFIG_FILE, ENVIRONMENT_VALUES_FILE } from '@ws-shared/layout';
import { toYaml } from '@ws-shared/manifests';
import { locateProblems } from '@ws-shared/manifests/positions';
import { Refusal } from '@ws-shared/problems';
import { generatedLabel, writeGenerated, type Draft } from '../files/index.js';
import { environmentLabel } from './environment.js';

function settingsOf(draft: Draft, { name, values }: Environment): unknown {
  const settings = managedSettings(values);
  if (settings) return settingsConfigMap(settings);
  const problem = {
    path: ['environments', name, 'values', 'domains', 'localDomainSuffix'],
    message: 'is required by the ingress-management component',
    fix: 'Add it.',
  };
  throw new Refusal(locateProblems([problem], draft.read(CONFIG_FILE) ?? '', CONFIG_FILE));
}

/**
 * Writes an overlay's values file or its component's ConfigMap, as the file's name says. Returns
 * false for a hand-written file, which is left as it is.
 */
export function writeDerived(
  draft: Draft,
  file: string,
  environmentOf: () => Environment,
): boolean {
  const text = draft.read(file) ?? '';
  if (generatedLabel(text) === undefined && !['', '{}'].includes(text.trim())) {
    draft.note(
      `${file} is hand-written, so it does not follow ${CONFIG_FILE}; remove it to have it generated`,
    );
    return false;
  }
  const environment = environmentOf();
  const isValues = posix.basename(file) === ENVIRONMENT_VALUES_FILE;
  const body = toYaml(isValues ? environment.values : settingsOf(draft, environment));
  writeGenerated(draft, file, environmentLabel(environment.name), body);
  return true;
}
