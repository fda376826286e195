import { posix } from 'node:path';
import { isRecord, parseYaml } from '@ws-shared/manifests';
import { UserError, type FieldPath } from '@ws-shared/problems';
import type { Disk, Located } from './disk.js';
import {
  BUILTIN_PLUGIN_PATHS,
  fieldsAt,
  isInline,
  KUSTOMIZATION_PATHS,
  pathsNamed,
  textAt,
  textsAt,
  unknownKey,
} from './fields.js';
import type { Kustomization, Mention, Role } from './model.js';
import { helmReleases, pluginRelease, type Release } from './releases.js';
import { isExactVersion, isPinned, isRemote } from './remote.js';

type NamedPath = ReturnType<typeof pathsNamed>[number];

/** Gathers what one kustomization names. */
class Reader {
  private readonly pluginFolders = new Set<string>();

  constructor(
    private readonly disk: Disk,
    private readonly node: Kustomization,
  ) {}

  read(given?: unknown): void {
    const { node, disk } = this;
    const documents = given ? [given] : this.attempt(() => disk.documents(node.file));
    if (documents === undefined) return this.salvage(disk.text(node.file));
    const value = documents.find(isRecord) ?? {};
    if (textAt({ value, path: [] }, 'kind') === 'Component') node.kind = 'Component';
    const key = unknownKey(value);
    if (key !== undefined) node.undetermined = `${node.file} has the unknown key "${key}"`;
    this.addPaths(pathsNamed(value, KUSTOMIZATION_PATHS), [], node.file);
    for (const release of helmReleases(value)) this.addRelease(release, node.file);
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
      if (!isInline(reference)) {
        const found = this.add(reference, role, mention);
        if (role === 'plugin') this.addPluginSource(found, mention);
      } else if (role === 'plugin') {
        this.addPlugins(() => reference, file, mention);
      }
    }
  }

  private add(target: string, role: Role, mention: Mention): Located | undefined {
    const { type, ...place } = this.disk.locate(this.node.folder, target);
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
    node.writes ||= release.hasConfigHome;
    const chart = this.disk.locate(node.folder, release.chart);
    if (chart.type === 'folder' || release.remote === undefined) {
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
      this.node.undetermined = `${this.node.file} has a remote plugin`;
    } else if (source.type === 'file') {
      this.addPlugins(() => this.disk.readText(source.path), source.path, entry);
    } else if (source.type === 'folder' && !this.pluginFolders.has(source.path)) {
      this.pluginFolders.add(source.path);
      for (const name of this.disk.kustomizationNames(source.path)) {
        const file = posix.join(source.path, name);
        const value =
          this.attempt(() => parseYaml(this.disk.readText(file), file))?.find(isRecord) ?? {};
        if (Object.keys(value).some((key) => !/^(?:apiVersion|kind|resources)$/.test(key))) {
          this.node.undetermined = `${file} rewrites the settings of plugins`;
        }
        for (const item of textsAt({ value, path: [] }, 'resources.*')) {
          const found = this.disk.locate(source.path, item.value);
          this.addPluginSource(isRemote(item.value) ? undefined : found, entry);
        }
      }
    }
  }

  private addPlugins(text: () => string, file: string, entry: Mention): void {
    const documents = this.attempt(() => parseYaml(text(), file)) ?? [];
    const items = documents.flatMap((value) => {
      const listed = fieldsAt({ value, path: [] }, 'items.*');
      return listed.length > 0 ? listed : [{ value, path: [] }];
    });
    for (const settings of items.filter(({ value }) => isRecord(value))) {
      const kind = textAt(settings, 'kind') ?? '';
      if (textAt(settings, 'apiVersion') !== 'builtin') {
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
      this.node.undetermined = `${error.problems[0]?.file} could not be read`;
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
      const { path, link } = disk.locate(folder, name);
      return { file, field: [], path, link, role: 'settings' };
    }),
    remotes: [],
    plugins: [],
    charts: [],
    usesHelm: false,
    writes: false,
  };
  new Reader(disk, node).read(content);
  return node;
}
