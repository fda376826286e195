import { posix } from 'node:path';
import type { Environment } from '@ws-shared/workspace/config';
import { managedSettings, settingsConfigMap } from '@ws-shared/core/transform';
import { CONFIG_FILE, ENVIRONMENT_VALUES_FILE } from '@ws-shared/layout';
import { toYaml } from '@ws-shared/manifests';
import { locateProblems } from '@ws-shared/manifests/positions';
import { Refusal } from '@ws-shared/problems';
import { generatedLabel, referenceTo, writeGenerated, type Draft } from '../files/index.js';
import { environmentLabel, readConfig } from './environment.js';
import { COPY_FILE, entriesFor, findList, LIST_FILE, readList } from '../shared-list/format.js';

function componentSettings(draft: Draft, { name, values }: Environment): unknown {
  const settings = managedSettings(values);
  if (settings) return settingsConfigMap(settings);
  const problem = {
    path: ['environments', name, 'values', 'domains', 'localDomainSuffix'],
    message: 'is required by the ingress-management component',
    fix: 'Add it.',
  };
  throw new Refusal(locateProblems([problem], draft.read(CONFIG_FILE) ?? '', CONFIG_FILE));
}

function sharedEntries(draft: Draft, file: string, { name }: Environment): string {
  const folder = posix.dirname(file);
  const listFile = findList(draft, folder);
  if (listFile === undefined) {
    const fix = `Restore it, or take ${COPY_FILE} out of the release.`;
    throw new Refusal({ file, message: `has no ${LIST_FILE} above it to be copied from`, fix });
  }
  const list = readList(
    draft,
    listFile,
    readConfig(draft).environments.map((it) => it.name),
  );
  return `# Edit ${referenceTo(listFile, folder)} instead.\n${toYaml({ ingresses: entriesFor(list, name) })}`;
}

function derivedText(draft: Draft, file: string, environment: Environment): string {
  const name = posix.basename(file);
  if (name === COPY_FILE) return sharedEntries(draft, file, environment);
  return toYaml(
    name === ENVIRONMENT_VALUES_FILE ? environment.values : componentSettings(draft, environment),
  );
}

/**
 * Writes an overlay's values, its copy of a shared list or its component's ConfigMap, as the file's name says. Returns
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
  writeGenerated(
    draft,
    file,
    environmentLabel(environment.name),
    derivedText(draft, file, environment),
  );
  return true;
}
