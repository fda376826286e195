import { posix } from 'node:path';
import { isRecord, parseYaml } from '@ws-shared/manifests';
import { UserError, type FieldPath } from '@ws-shared/problems';
import type { Disk, Located } from './disk.js';
import {
  BUILTIN_PLUGIN_PATHS,
  fieldsAt,
  hasTwinKeys,
  isInline,
  KUSTOMIZATION_PATHS,
  pathsNamed,
  READ_OTHERWISE_BY_GO,
  textAt,
  textsAt,
  unknownKey,
  type Field,
} from './fields.js';
import type { Kustomization, Mention, Role } from './model.js';
import { helmReleases, pluginRelease, releaseNameFault, type Release } from './releases.js';
import { addressFault, isExactVersion, isPinned, isRemote } from './remote.js';

type NamedPath = ReturnType<typeof pathsNamed>[number];

/** kustomize tries each entry of a list of plugins as YAML first. Two keys need one of these. */
const MAY_HOLD_SETTINGS = /[{\n\r\u0085\u2028\u2029]/;
const HELM_ENTRIES = ['helmGlobals', 'helmCharts.*', 'helmChartInflationGenerator.*'];
const HELM_PLUGIN_PATHS = ['name', 'chartHome', 'valuesFile', 'additionalValuesFiles.*'];

/** The objects in a document, with each list replaced by its items. */
function objectsIn(start: Field): Field[] {
  const items = fieldsAt(start, Array.isArray(start.value) ? '*' : 'items.*');
  const isList =
    items.length > 0 && textsAt(start, 'kind').every(({ value }) => value.endsWith('List'));
  return [...(isRecord(start.value) && !isList ? [start] : []), ...items.flatMap(objectsIn)];
}

/** Gathers what one kustomization names. */
class Reader {
  private readonly pluginFolders = new Set<string>();

  constructor(
    private readonly disk: Disk,
    private readonly node: Kustomization,
  ) {}

  read(given?: unknown): void {
    const { node, disk } = this;
    const documents = given ? [given] : this.attempt(() => this.documents());
    if (documents === undefined) return this.salvage(disk.text(node.file));
    const value = documents.find(isRecord) ?? {};
    if (textAt({ value, path: [] }, 'kind') === 'Component') node.kind = 'Component';
    const key = unknownKey(value);
    if (key !== undefined) node.undetermined = `${node.file} has the unknown key "${key}"`;
    const top = { value, path: [] };
    if ([top, ...HELM_ENTRIES.flatMap((at) => fieldsAt(top, at))].some(hasTwinKeys))
      this.loseTrack(`${node.file} has two keys that differ only in case`);
    this.addPaths(pathsNamed(value, KUSTOMIZATION_PATHS), [], node.file);
    for (const release of helmReleases(value)) this.addRelease(release, node.file);
  }

  /** kustomize lets a kustomization repeat a key. */
  private documents(): unknown[] {
    const { node, disk } = this;
    try {
      node.isAmbiguous = disk.matches(node.file, READ_OTHERWISE_BY_GO);
      return disk.documents(node.file);
    } catch (error) {
      if (!(error instanceof UserError) || !error.message.includes('duplicated')) throw error;
      node.isAmbiguous = true;
      return disk.documents(node.file, 'last-key-wins');
    }
  }

  private loseTrack(reason: string): void {
    this.node.undetermined = this.node.hidesPaths = reason;
  }

  /** Keeps the edges of a file with a syntax error, so that its bases do not turn into roots. */
  private salvage(text: string): void {
    if (/^kind:\s*["']?Component/m.test(text)) this.node.kind = 'Component';
    this.node.usesHelm = this.node.writes = /^helmChart/im.test(text);
    for (const [, item = ''] of text.matchAll(/(?:-|repo:|chartRepoUrl:)[ \t]+["']?([^\s"']+)/g)) {
      const isFile = this.disk.locate(this.node.folder, item).type === 'file';
      if (!isFile && (isRemote(item) || this.isKustomization(item))) {
        this.add(item, 'resource', { file: this.node.file, field: [] });
      }
    }
  }

  private isKustomization(target: string): boolean {
    return this.disk.kustomizationNames(posix.join(this.node.folder, target)).length > 0;
  }

  private addPaths(paths: readonly NamedPath[], start: FieldPath, file: string): void {
    for (const { reference, role, field } of paths) {
      const mention = { file, field: [...start, ...field] };
      const mayBeText = role === 'plugin' ? MAY_HOLD_SETTINGS.test(reference) : isInline(reference);
      if (!mayBeText || this.exists(reference)) {
        const found = this.add(reference, role, mention);
        if (role === 'plugin') this.addPluginSource(found, mention);
      }
      if (mayBeText && role === 'plugin') this.addPlugins(() => reference, file, mention);
    }
  }

  /** kustomize reads any text as a path if there is such a file, wherever that is. */
  private exists(text: string): boolean {
    const { disk, node } = this;
    const path = disk.real(posix.isAbsolute(text) ? text : `${disk.real(node.folder)}/${text}`);
    return disk.observer.follow(path) !== undefined;
  }

  /** A deployer's clone lies somewhere else, so an absolute path never leads into it. */
  private locate(target: string): Located {
    if (posix.isAbsolute(target)) return { path: target, type: 'missing', isOutside: true };
    return this.disk.locate(this.node.folder, target);
  }

  private add(target: string, role: Role, mention: Mention): Located | undefined {
    const { type, ...place } = this.locate(target);
    const fault = isRemote(target) ? addressFault(target) : undefined;
    if (fault || place.isOutside) {
      this.node.refused.push({ path: place.path, mention, fault });
      if (!fault) this.node.inputs.push({ ...mention, ...place, role });
      return { type: 'missing', path: place.path };
    }
    if (type !== 'missing' && isRemote(target))
      this.loseTrack(`${mention.file} names a path that is also an address`);
    if (type === 'missing' && isRemote(target)) {
      this.node.remotes.push({ ...mention, role, url: target, pinned: isPinned(target) });
      return undefined;
    }
    const isEdge =
      type === 'folder' &&
      ['resource', 'component', 'plugin'].includes(role) &&
      this.disk.kustomizationNames(place.path).length > 0;
    (isEdge ? this.node.edges : this.node.inputs).push({ ...mention, ...place, role });
    return { type, ...place };
  }

  private addRelease(release: Release, file: string): void {
    const { node } = this;
    const mention = { file, field: release.field };
    node.charts.push(release.name);
    node.usesHelm = true;
    for (const { value, path: field } of release.names) {
      const fault = releaseNameFault(value);
      if (fault) node.refused.push({ path: file, mention: { file, field }, fault });
    }
    // kustomize writes a file that it names after the chart, one folder below its temporary one.
    if (posix.normalize(`./${release.name}`).startsWith('../../')) {
      const fault = {
        message: "this chart's name leads out of its chartHome",
        fix: 'Put the path in helmGlobals.chartHome.',
      };
      node.refused.push({ path: file, mention, fault });
    }
    const chart = this.locate(release.chart);
    if (chart.type === 'folder' || chart.isOutside || release.remote === undefined) {
      this.add(release.chart, 'chart', mention);
    } else {
      const { repository, name, version = '' } = release.remote;
      node.remotes.push({
        ...mention,
        role: 'chart',
        url: `${repository} ${name}`,
        pinned: isExactVersion(version),
        chart: { ...release.remote, unpacksTo: chart.path },
      });
      node.writes = true;
    }
    for (const { reference, field } of release.valuesFiles) {
      this.add(reference, 'settings', { file, field });
    }
  }

  /** A folder's output is the plugins' settings. Their paths still start at this kustomization. */
  private addPluginSource(source: Located | undefined, entry: Mention): void {
    if (source === undefined) {
      this.loseTrack(`${this.node.file} has a remote plugin`);
    } else if (source.type === 'file') {
      this.addPlugins(() => this.disk.readText(source.path), source.path, entry);
    } else if (source.type === 'folder' && !this.pluginFolders.has(source.path)) {
      this.pluginFolders.add(source.path);
      for (const name of this.disk.kustomizationNames(source.path)) {
        const file = posix.join(source.path, name);
        const value =
          this.attempt(() => parseYaml(this.disk.readText(file), file))?.find(isRecord) ?? {};
        if (Object.keys(value).some((key) => !/^(?:apiVersion|kind|resources)$/.test(key))) {
          this.loseTrack(`${file} rewrites the settings of plugins`);
        }
        for (const item of textsAt({ value, path: [] }, 'resources.*')) {
          const found = this.disk.locate(source.path, item.value);
          this.addPluginSource(isRemote(item.value) ? undefined : found, entry);
        }
      }
    }
  }

  private addPlugins(text: () => string, file: string, entry: Mention): void {
    const written = this.attempt(text) ?? '';
    const documents = this.attempt(() => parseYaml(written, file)) ?? [];
    const unsure = `kustomize may read ${file} in another way`;
    if (READ_OTHERWISE_BY_GO.test(written)) this.loseTrack(unsure);
    for (const settings of documents.flatMap((value) => objectsIn({ value, path: [] }))) {
      const kind = textAt(settings, 'kind') ?? '';
      const isBuiltIn = textsAt(settings, 'apiVersion').some(({ value }) => value === 'builtin');
      // A plugin takes a number for the name of a file.
      const hasNumber = [
        ...Object.keys(BUILTIN_PLUGIN_PATHS[kind] ?? {}),
        ...(kind.startsWith('Helm') ? HELM_PLUGIN_PATHS : []),
      ]
        .flatMap((pattern) => fieldsAt(settings, pattern))
        .some(({ value }) => typeof value === 'number' || typeof value === 'boolean');
      if (isBuiltIn && (hasNumber || hasTwinKeys(settings))) this.loseTrack(unsure);
      if (!isBuiltIn) {
        this.node.plugins.push({ file, field: settings.path, kind, entry });
      } else if (kind === 'HelmChartInflationGenerator') {
        this.addRelease(pluginRelease(settings), file);
      } else {
        this.addPaths(
          pathsNamed(settings.value, BUILTIN_PLUGIN_PATHS[kind] ?? {}),
          settings.path,
          file,
        );
      }
    }
  }

  private attempt<Result>(step: () => Result): Result | undefined {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.node.problem ??= error.problems[0];
      this.loseTrack(`${error.problems[0]?.file} could not be read`);
      return undefined;
    }
  }
}

/** `content` stands in for that of the folder's own file. */
export function readKustomization(disk: Disk, folder: string, content?: unknown): Kustomization {
  const names = disk.kustomizationNames(folder);
  const file = posix.join(folder, names[0] ?? 'kustomization.yaml');
  const node: Kustomization = {
    folder,
    file,
    kind: 'Kustomization',
    edges: [],
    inputs: names.map((name) => {
      const { path, link, isOutside } = disk.locate(folder, name);
      return { file, field: [], path, link, isOutside, role: 'settings' };
    }),
    remotes: [],
    plugins: [],
    charts: [],
    refused: [],
    usesHelm: false,
    writes: false,
  };
  new Reader(disk, node).read(content);
  return node;
}
