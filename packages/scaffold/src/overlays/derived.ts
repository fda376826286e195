import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Environment } from '@ws-shared/workspace/config';
import { accessMiddlewares, managedSettings, settingsConfigMap } from '@ws-shared/core/transform';
import { MANAGED_LABEL, SSO_ANNOTATION } from '@ws-shared/core/naming';
import { splitDocuments } from '@ws-shared/core/transform/stream';
import { CONFIG_FILE, ENVIRONMENT_VALUES_FILE, isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { textAt, toYaml, toYamlStream } from '@ws-shared/manifests';
import { locateProblems } from '@ws-shared/manifests/positions';
import { Refusal } from '@ws-shared/problems';
import { generatedLabel, referenceTo, writeGenerated, type Draft } from '../files/index.js';
import { environmentLabel, readConfig, SETTINGS_FILE } from './environment.js';
import { includedKustomizations, pathsRead, type Kustomization } from './kustomization.js';
import { readIfText } from '../files/search.js';
import { COPY_FILE, entriesFor, findList, LIST_FILE, readList } from '../shared-list/format.js';

/** The texts of the user's own files that the overlay and its bases name. */
function inputTexts(draft: Draft, kustomizations: Kustomization[]): string[] {
  return kustomizations
    .flatMap((kustomization) => [kustomization.file, ...pathsRead(kustomization)])
    .filter((file) => !isWithin(file, '..') && posix.basename(file) !== SETTINGS_FILE)
    .filter((file) => !isWithin(file, SUBMODULE_PATH))
    .map((file) => readIfText(draft, file) ?? '');
}

/** The component cannot make objects, so the overlay gets one allow-list and one sign-on for all. */
function overlayMiddlewares(
  draft: Draft,
  folder: string,
  values: Environment['values'],
): ReturnType<typeof accessMiddlewares> {
  const isNeeded = values.confineInternal?.allowList?.length || values.sso?.address;
  const kustomizations = isNeeded ? includedKustomizations(draft, folder) : [];
  const own = (key: string): string | undefined => textAt(kustomizations[0]?.content, key);
  const texts = inputTexts(draft, kustomizations);
  // Any namespace works for Traefik. The Ingresses' namespace is known to exist and to be allowed.
  const managed = texts.flatMap(splitDocuments).find((text) => text.includes(MANAGED_LABEL));
  const namespace =
    kustomizations.map(({ content }) => textAt(content, 'namespace')).find(Boolean) ??
    /^ +namespace: *["']?([a-z0-9][-a-z0-9]*)["']?\s*(?:#.*)?$/m.exec(managed ?? '')?.[1];
  return accessMiddlewares(values, {
    // Overlays may share a namespace or a parent, so each needs a name of its own.
    name: `managed-${createHash('sha256').update(folder).digest('hex').slice(0, 8)}`,
    namespace: namespace ?? 'default',
    withSso: texts.some((text) => text.includes(SSO_ANNOTATION)),
    builtName: (name) => [own('namePrefix'), name, own('nameSuffix')].join(''),
  });
}

function componentSettings(draft: Draft, folder: string, { name, values }: Environment): string {
  const settings = managedSettings(values);
  if (settings) {
    const { middlewares, references } = overlayMiddlewares(draft, folder, values);
    return toYamlStream([settingsConfigMap({ ...settings, ...references }), ...middlewares]);
  }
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
  if (name === ENVIRONMENT_VALUES_FILE) return toYaml(environment.values);
  return componentSettings(draft, posix.dirname(file), environment);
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
