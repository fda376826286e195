// Describes what a unit could not show, with its place, so that nothing is concluded from its absence.
import { posix } from 'node:path';
import { field, listAt, textAt } from '@ws-shared/manifests';
import { wordsIn, type Unseen } from '@ws-shared/routing/snapshot';
import { hideSecretLines } from '@ws-shared/system/secrets';
import type { Inputs } from '../graph/index.js';
import { helmReleases } from '../graph/releases.js';
import { mergeLayers, releaseValues } from '../locate/charts.js';
import type { Locator } from '../locate/locator.js';
import { child, type Traced } from '../locate/traced.js';
import type { Repository } from '../repository.js';
import type { LeftOut } from '../sources/source.js';
import type { Unit } from '../unit.js';
import type { Builds } from './builds.js';
import { declaredHosts } from './declared-hosts.js';

export interface UnrenderedRelease {
  name?: string;
  namespace?: string;
  version?: string;
  values: Traced;
}

type Described = Pick<Unseen, 'file' | 'line' | 'namespace' | 'declared' | 'release'> & {
  releaseName?: string;
};

export function unrenderedRelease(
  unit: Unit,
  part: LeftOut,
  locator: Locator,
): UnrenderedRelease | undefined {
  const { source } = unit;
  const { mention, valuesAt = [] } = part;
  if (part.chart === undefined) return undefined;
  if (source.kind === 'helm') {
    const all = locator.values(unit, source);
    const own = child(all, ...valuesAt);
    // A dependency sees the outer chart's `global` too.
    const values: Traced = {
      value: { global: field(all.value, 'global'), ...(own.value as object) },
      locate: (path) =>
        (path[0] === 'global' && !field(own.value, 'global') ? all : own).locate(path),
    };
    const version = mention
      ? field(locator.mention(mention).value, 'version')
      : field(source.chart, 'version');
    return {
      name: source.releaseName,
      namespace: source.namespace,
      version: version?.toString(),
      values,
    };
  }
  const [kustomization] = locator.files.documents(mention?.file ?? '');
  const release = helmReleases(kustomization?.value).find(
    (one) => `${one.field}` === `${mention?.field}`,
  );
  if (!kustomization || !release) return undefined;
  const layers = releaseValues(release, kustomization, locator.files);
  return {
    name: release.releaseName,
    namespace: release.namespace,
    version: release.remote?.version,
    values: mergeLayers(child(kustomization, ...release.field), layers),
  };
}

/** The part of an `Unseen` that needs YAML to be parsed. */
async function describe(unit: Unit, part: LeftOut, locator: Locator): Promise<Described> {
  const { source, destination } = unit;
  const place = await locator.place(
    part.mention ? locator.mention(part.mention) : locator.top(unit),
  );
  const stated =
    source.kind === 'kustomize'
      ? (source.edits?.namespace ??
        textAt(locator.files.kustomization(source.path)?.value, 'namespace'))
      : undefined;
  const release = unrenderedRelease(unit, part, locator);
  const namespace = release?.namespace ?? stated ?? destination.namespace;
  if (release === undefined) return { ...place, namespace };
  const { name, version, values } = release;
  const declared = [];
  for (const { host, path } of declaredHosts(values.value, { name, namespace })) {
    declared.push({ host, ...(await locator.place(values, path)) });
  }
  // Traefik's settings are read from its chart's values.
  const { chart = '' } = part;
  const isTraefik = chart.includes('traefik') && !unit.holdsSecrets;
  const isPartial = unit.doubt === undefined ? undefined : (true as const);
  return {
    ...place,
    namespace,
    declared,
    releaseName: name,
    ...(isTraefik && {
      release: { chart, version, name: name ?? chart, values: values.value, isPartial },
    }),
  };
}

/** The addresses of what is missing, without their logins and queries, unless a chart is missing too. */
function remoteAddresses(
  inputs: Inputs,
  { mention, chart, kinds }: LeftOut,
  locator: Locator,
): Pick<Unseen, 'remotes'> {
  const all = inputs.remotes.map(({ url }) => url);
  const named = mention && locator.mention(mention).value;
  const own = all.filter((url) => url === named);
  const urls = own.length > 0 || inputs.usesHelm ? own : all;
  if (urls.length === 0 || chart !== undefined || kinds !== undefined) return {};
  return { remotes: urls.map((url) => url.replace(/\/\/[^/]*@/, '//').replace(/\?.*/s, '')) };
}

const TRAEFIK_CHART_OR_IMAGE =
  /\b(?:chart|image|repository|url)["']?: *["']?(?:\S*\/)?traefik(?![\w/.-])/;

/** Tells from its files whether a unit that was not built would install a Traefik. */
function installsTraefik({ disk }: Repository, inputs: Inputs): boolean {
  return (
    [...inputs.charts, ...inputs.remotes.map(({ url }) => url.split(' ')[1])].includes('traefik') ||
    disk.mentions(inputs, TRAEFIK_CHART_OR_IMAGE)
  );
}

/** The files that could spell the names of what is missing. Without a `part`, the whole unit is. */
function spellingFiles(
  repo: Repository,
  inputs: Inputs,
  locator: Locator,
  part?: LeftOut,
): string[] {
  const readable = inputs.files.filter(({ role }) => role !== 'data');
  const { mention } = part ?? {};
  if (!mention || inputs.kustomizations.length === 0) {
    const inCharts = repo.disk.paths(inputs).slice(inputs.files.length);
    return [
      ...readable.map(({ path }) => path),
      ...inCharts.filter((path) => /\.ya?ml$/.test(path)),
    ];
  }
  // What a kustomization patches or configures tells of what it leaves out.
  const beside = readable.filter(({ file, role }) => file === mention.file && role !== 'resource');
  // ksops lists the encrypted manifests, whose names are readable.
  const listed = (part?.kinds ? locator.files.documents(mention.file) : [])
    .flatMap(({ value }) => listAt(value, 'files'))
    .map((file) => posix.join(posix.dirname(mention.file), String(file)));
  return [mention.file, ...beside.map(({ path }) => path), ...listed];
}

function namesSpelt(
  repo: Repository,
  unit: Unit,
  inputs: Inputs,
  locator: Locator,
  part?: LeftOut,
): string[] {
  const { source } = unit;
  const texts = spellingFiles(repo, inputs, locator, part).map((file) => {
    const text = repo.disk.text(file);
    return /secret/i.test(text)
      ? hideSecretLines(text.split('\n'), { chartValues: false }).join('\n')
      : text;
  });
  const inline =
    source.kind === 'helm' && !unit.holdsSecrets
      ? source.values.map((layer) => field(layer, 'values'))
      : [];
  return wordsIn(
    [...texts, JSON.stringify(inline), part?.chart, field(source, 'releaseName')].join('\n'),
  );
}

/** Describes what was not checked of a unit. Without a `part`, that is the whole unit. */
export async function unseenPart(
  builds: Builds,
  unit: Unit,
  what: LeftOut,
  part?: LeftOut,
): Promise<Unseen> {
  const { repo, locator } = builds;
  const { cause, reason, kinds } = what;
  const key = [{ ...what, reason: undefined }, part !== undefined, unit.holdsSecrets];
  const described = await builds.query('not checked', unit, key, async () => {
    const inputs = builds.inputs(unit);
    const { releaseName, ...place } = await describe(unit, what, locator);
    const names = namesSpelt(repo, unit, inputs, locator, part);
    const hidesTraefik = !part && cause !== 'partial' && installsTraefik(repo, inputs);
    return {
      ...place,
      names: releaseName ? [...names, releaseName] : names,
      hasRemoteInput: kinds === undefined && (inputs.remotes.length > 0 || inputs.usesHelm),
      ...remoteAddresses(inputs, what, locator),
      ...(hidesTraefik && { hidesTraefik }),
    };
  });
  return { unit: unit.id, cause, reason, kinds, ...described };
}
