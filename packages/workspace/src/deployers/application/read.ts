import { posix } from 'node:path';
import { KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { entriesAt, field, listAt, parseYaml, textAt, type Resource } from '@ws-shared/manifests';
import { Refusal, UserError, type FieldPath } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import { mergePatch } from '../../locate/traced.js';
import type { ReaderContext, Reading, UnitDraft } from '../reader.js';
import { applicationSyncOptions } from '../sync-options.js';
import { helmSource, remoteChart, withoutPinnedValues } from './helm.js';
import { kustomizeSource } from './kustomize.js';
import { projectOf } from './permissions.js';
import { resolvePath, revisionOf, type ApplicationSource } from './source.js';

const TOOLS = ['kustomize', 'helm', 'directory', 'plugin'];
const THIS_CLUSTER =
  /^(?:in-cluster|https:\/\/kubernetes\.default\.svc(?:\.cluster\.local)?(?::443)?\/?)$/;

/** Files in the source's folder may change how it is built, but not where it comes from. */
function withSourceFiles(
  { application, settings, context }: ApplicationSource,
  folder: string,
): unknown {
  const files = ['.argocd-source.yaml', `.argocd-source-${application.metadata?.name}.yaml`];
  return files.reduce((result, name) => {
    const file = posix.join(folder, name);
    const patch = parseYaml(context.readText(file) ?? '', file).find(Boolean);
    return mergePatch(
      result,
      Object.fromEntries(entriesAt(patch).filter(([key]) => TOOLS.includes(key))),
    );
  }, settings);
}

/** The tool that the source's settings name. Otherwise the folder's files decide, and kustomize wins. */
function chooseTool(
  { settings, at, context }: ApplicationSource,
  folder: string,
): string | undefined {
  // Argo CD drops a tool's settings if they say nothing.
  const says = (value: unknown): boolean =>
    typeof value === 'object' && value !== null ? Object.values(value).some(says) : Boolean(value);
  const named = TOOLS.filter((tool) =>
    tool === 'plugin' ? field(settings, tool) : says(field(settings, tool)),
  );
  if (named.length > 1) {
    throw new Refusal({
      path: at,
      message: `this source has both ${named.join(' and ')} settings`,
      fix: 'Keep those of one tool.',
    });
  }
  return named[0] ?? toolOfFolder(folder, context);
}

function toolOfFolder(folder: string, context: ReaderContext): string | undefined {
  const has = (name: string): boolean => context.typeOf(posix.join(folder, name)) === 'file';
  if (KUSTOMIZATION_FILES.some(has)) return 'kustomize';
  return has('Chart.yaml') ? 'helm' : undefined;
}

function readFolder(
  source: ApplicationSource,
  folder: string,
): Pick<UnitDraft, 'source' | 'doubt'> | undefined {
  const { settings, context } = source;
  const tool = chooseTool(source, folder);
  // Most plugins wrap the folder's own tool, so its output is a good guess and is marked as one.
  const guess = tool === 'plugin' ? toolOfFolder(folder, context) : tool;
  const plugin = textAt(settings, 'plugin', 'name');
  const doubt =
    tool === 'plugin'
      ? `Argo CD builds it with ${plugin ? `the plugin ${plugin}` : 'a plugin'}, which was not run`
      : undefined;
  if (guess === 'kustomize') {
    const built = kustomizeSource(source, folder);
    return { source: doubt ? { ...built, options: undefined } : built, doubt };
  }
  if (guess === 'helm') return { ...helmSource(source, { path: folder }), ...(doubt && { doubt }) };
  if (doubt && context.typeOf(folder) === 'folder') return undefined;
  const [include, exclude] = ['include', 'exclude'].map((key) =>
    textAt(settings, 'directory', key),
  );
  const recurse = field(settings, 'directory', 'recurse') === true;
  return { source: { kind: 'directory', path: folder, recurse, include, exclude } };
}

async function readSource(
  application: Resource,
  settings: unknown,
  at: FieldPath,
  context: ReaderContext,
): Promise<Reading> {
  const namespace = textAt(application, 'spec', 'destination', 'namespace');
  const cluster = ['name', 'server']
    .map((key) => textAt(application, 'spec', 'destination', key))
    .find(Boolean);
  const syncOptions = applicationSyncOptions(application);
  const isRemote = cluster !== undefined && !THIS_CLUSTER.test(cluster);
  const common = {
    namespace,
    ...(isRemote && { cluster, remoteProject: projectOf(application, context) }),
    project: textAt(application, 'spec', 'project'),
    createsNamespace: syncOptions.includes('CreateNamespace=true'),
    ...(syncOptions.length > 0 && { syncOptions }),
  };
  const source = { application, settings, at, context };
  const chart = remoteChart(settings);
  if (chart) {
    const draft = await withoutPinnedValues(source, helmSource(source, chart));
    return { units: [{ ...common, ...draft, field: [...at, 'chart'] }] };
  }

  const written = textAt(settings, 'path');
  // A source with a `ref` and no path only lends its files to the other sources.
  if (written === undefined && textAt(settings, 'ref') !== undefined) return {};
  const url = textAt(settings, 'repoURL') ?? '';
  const root = context.repository(url, [written ?? '.']);
  const unseen = {
    namespace,
    names: [application.metadata?.name ?? ''],
    field: [...at, 'repoURL'],
  };
  if (root === undefined && field(settings, 'helm') && written !== undefined) {
    const name = posix.basename(posix.join(url, written)).replace(/\.git$/, '');
    const unavailable = `it is in another repository, ${printable(url)}`;
    const draft = helmSource(source, { name, unavailable });
    return { units: [{ ...common, ...draft, field: [...at, 'path'] }] };
  }
  if (root === undefined) {
    const reason = `${written ?? 'its source'} is in another repository, ${printable(url)}`;
    return { unseen: [{ ...unseen, cause: 'other-repository', reason }] };
  }
  const path = [...at, 'path'];
  if (written?.startsWith('/')) {
    throw new Refusal({
      path,
      message: `Argo CD refuses the absolute path ${written}`,
      fix: 'Remove its first slash.',
    });
  }
  const folder = resolvePath(root, root, written ?? '.', path);
  const pinned = await context.pinnedPathReason(root, revisionOf(settings), folder);
  if (pinned) return { unseen: [{ cause: 'skipped', reason: pinned, namespace, field: path }] };
  const local = { ...source, root, folder, settings: withSourceFiles(source, folder) };
  const found = readFolder(local, folder);
  if (found)
    return { units: [{ ...common, ...(await withoutPinnedValues(local, found)), field: path }] };
  const reason = `Argo CD builds ${folder} with a plugin, which was not run`;
  return { unseen: [{ ...unseen, cause: 'generator', reason, field: [...at, 'plugin'] }] };
}

export async function readApplication(
  application: Resource,
  context: ReaderContext,
): Promise<Reading> {
  const { spec } = application;
  const several = listAt(spec, 'sources').map((_, index): FieldPath => ['spec', 'sources', index]);
  const single = [
    ['spec', 'source'],
    ['spec', 'sourceHydrator', 'drySource'],
  ].find((at) => field(application, ...at));
  const read = async (at: FieldPath): Promise<Reading> => {
    try {
      return await readSource(application, field(application, ...at), at, context);
    } catch (error) {
      if (error instanceof UserError) return { problems: [...error.problems] };
      throw error;
    }
  };
  const readings = await Promise.all(
    (several.length > 0 || !single ? several : [single]).map(read),
  );
  // Argo CD syncs none of an Application's sources while one of them does not work.
  const problems = readings.flatMap((reading) => reading.problems ?? []);
  if (problems.length > 0) return { problems };
  return {
    units: readings.flatMap(({ units = [] }) => units),
    unseen: readings.flatMap(({ unseen = [] }) => unseen),
  };
}
