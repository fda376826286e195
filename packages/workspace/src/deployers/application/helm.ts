import { posix } from 'node:path';
import { field, isRecord, listAt, parseYaml, textAt } from '@ws-shared/manifests';
import { Refusal, UserError, type FieldPath } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import picomatch from 'picomatch';
import type { Chart, HelmParameter, HelmSource, HelmValues } from '../../unit.js';
import { fixedPart, type UnitDraft } from '../reader.js';
import { resolvePath, revisionOf, withEnvironment, type ApplicationSource } from './source.js';

const isGlob = (path: string): boolean => /[*?[]/.test(path);

/** A file of the repository, or undefined for one that is elsewhere. `$name/` starts at a `ref`. */
function resolveFile(
  written: string,
  source: ApplicationSource,
  path: FieldPath,
): string | undefined {
  const { application, context, root, folder } = source;
  const [, ref, rest = ''] = /^\$([\w-]+)\/(.*)/.exec(written) ?? [];
  const referred = listAt(application, 'spec', 'sources').find(
    (one) => ref !== undefined && textAt(one, 'ref') === ref,
  );
  if (referred !== undefined) {
    const start = context.repository(textAt(referred, 'repoURL') ?? '', [rest]);
    return start && resolvePath(start, start, withEnvironment(rest, source), path);
  }
  if (ref !== undefined && !ref.startsWith('ARGOCD_')) {
    throw new Refusal({
      path,
      message: `no source has "ref: ${ref}"`,
      fix: 'Give it to the source that holds the file.',
    });
  }
  if (root === undefined || folder === undefined || written.includes('://')) return undefined;
  return resolvePath(root, folder, withEnvironment(written, source), path);
}

function valueFiles(source: ApplicationSource, unread: string[]): HelmValues[] {
  const { settings, context } = source;
  const isOptional = field(settings, 'helm', 'ignoreMissingValueFiles') === true;
  const named = listAt(settings, 'helm', 'valueFiles').flatMap((written, index) => {
    const at = { field: [...source.at, 'helm', 'valueFiles', index] };
    const file = resolveFile(String(written), source, at.field);
    // A remote chart's own values.yaml is read anyway.
    if (file === undefined && written !== 'values.yaml') unread.push(printable(String(written)));
    return file === undefined ? [] : [{ file, isOptional, at }];
  });
  const layers = named.flatMap((layer) => {
    if (!isGlob(layer.file)) return [layer];
    const isMatch = picomatch(layer.file, { dot: true });
    const matches = context.filesUnder(fixedPart(layer.file)).filter((file) => isMatch(file));
    const unnamed = matches.filter((file) => !named.some((other) => other.file === file));
    return matches.length > 0 ? unnamed.map((file) => ({ ...layer, file })) : [layer];
  });
  return layers.filter(
    ({ file }, index) => layers.findIndex((other) => other.file === file) === index,
  );
}

/** `valuesObject` replaces `values` whole. */
function inlineValues({ settings, at }: ApplicationSource): HelmValues[] {
  const object = field(settings, 'helm', 'valuesObject');
  if (isRecord(object)) return [{ values: object, at: { field: [...at, 'helm', 'valuesObject'] } }];
  const text = textAt(settings, 'helm', 'values');
  const path = [...at, 'helm', 'values'];
  try {
    const values = parseYaml(text ?? '', '', 'last-key-wins').find(Boolean);
    return values === undefined ? [] : [{ values, at: { field: path } }];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new Refusal(
      error.problems.map(({ message, fix }) => ({ path, message: `helm.values ${message}`, fix })),
    );
  }
}

function parameters(source: ApplicationSource, unread: string[]): HelmParameter[] {
  const { settings } = source;
  const values = listAt(settings, 'helm', 'parameters').map((parameter, index): HelmParameter => {
    const value = withEnvironment(String(field(parameter, 'value') ?? ''), source);
    return {
      flag: field(parameter, 'forceString') === true ? 'set-string' : 'set',
      name: textAt(parameter, 'name') ?? '',
      // Braces make a list. Anywhere else a comma is text.
      value: /^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, '\\,'),
      at: { field: [...source.at, 'helm', 'parameters', index, 'value'] },
    };
  });
  const files = listAt(settings, 'helm', 'fileParameters').flatMap(
    (parameter, index): HelmParameter[] => {
      const at = { field: [...source.at, 'helm', 'fileParameters', index, 'path'] };
      const written = textAt(parameter, 'path') ?? '';
      const value = resolveFile(written, source, at.field);
      if (value === undefined) unread.push(printable(written));
      return value === undefined
        ? []
        : [{ flag: 'set-file', name: textAt(parameter, 'name') ?? '', value, at }];
    },
  );
  return [...values, ...files];
}

/** Argo CD writes an OCI registry without a scheme, or with `oci://` and the chart's name in it. */
export function remoteChart(settings: unknown): Chart | undefined {
  const url = (textAt(settings, 'repoURL') ?? '').replace(/\/+$/, '');
  const name = textAt(settings, 'chart');
  const version = revisionOf(settings);
  if (
    url.startsWith('oci://') &&
    (name === undefined ? field(settings, 'helm') : url.endsWith(`/${name}`))
  ) {
    return { repository: url.slice(0, url.lastIndexOf('/')), name: posix.basename(url), version };
  }
  return name
    ? { repository: url.includes('://') ? url : `oci://${url}`, name, version }
    : undefined;
}

/** Leaves out the values files that only the revision to which their source is pinned still has. */
export async function withoutPinnedValues(
  { application, settings, context, root }: ApplicationSource,
  draft: Pick<UnitDraft, 'source' | 'doubt'>,
): Promise<Pick<UnitDraft, 'source' | 'doubt'>> {
  const { source } = draft;
  if (source.kind !== 'helm') return draft;
  const reasons = await Promise.all(
    source.values.map((layer) => {
      if (!('file' in layer)) return undefined;
      const written = String(field(application, ...(layer.at?.field ?? [])));
      const lender = listAt(application, 'spec', 'sources').find((one) =>
        written.startsWith(`$${textAt(one, 'ref')}/`),
      );
      const start = lender ? context.repository(textAt(lender, 'repoURL') ?? '') : root;
      return context.pinnedPathReason(start ?? '.', revisionOf(lender ?? settings), layer.file);
    }),
  );
  const doubt = reasons.find(Boolean);
  if (doubt === undefined) return draft;
  return { source: { ...source, values: source.values.filter((_, at) => !reasons[at]) }, doubt };
}

export function helmSource(
  source: ApplicationSource,
  chart: Chart,
): { source: HelmSource; doubt?: string } {
  const { application } = source;
  const settings = field(source.settings, 'helm');
  const unread: string[] = [];
  return {
    source: {
      kind: 'helm',
      chart,
      releaseName: textAt(settings, 'releaseName') ?? application.metadata?.name ?? '',
      namespace:
        textAt(settings, 'namespace') ??
        textAt(application, 'spec', 'destination', 'namespace') ??
        application.metadata?.namespace,
      values: [...valueFiles(source, unread), ...inlineValues(source)],
      parameters: parameters(source, unread),
      skipCrds: field(settings, 'skipCrds') === true,
      skipTests: field(settings, 'skipTests') === true,
      skipSchemaValidation: field(settings, 'skipSchemaValidation') === true,
      kubeVersion: textAt(settings, 'kubeVersion'),
      apiVersions: listAt(settings, 'apiVersions').map(String),
    },
    doubt: unread[0] && `the values in ${unread[0]} are not in this repository`,
  };
}
