// What a kustomize build must go without in this run: remote input that is not at hand, and plugins.
import { CONFIG_FILE } from '@ws-shared/layout';
import { printable } from '@ws-shared/system';
import type { StoredChart } from '../fetch/chart-store.js';
import { unfetched, unreached, type Unfetched, type UnreachedRemote } from '../fetch/failure.js';
import type { Mention, Remote } from '../graph/model.js';
import { SKIPPED_OFFLINE } from '../unit.js';
import { gapFor, type Gap } from './kustomize-gaps.js';
import type { BuildContext, LeftOut } from './source.js';
import { remoteSchemas, type RemoteSchemas } from './values-schemas.js';

const SKIPPED_PLUGIN = `it runs a kustomize plugin; set validate.execPlugins in ${CONFIG_FILE} to allow that`;
const SWITCHED_OFF_PLUGIN = 'it runs a kustomize plugin, and this run allows none';
const SECRET_GENERATOR = /sops|secret/i;

/** What cannot be had in this run, and what stands in for the rest of the remote input. */
export interface Omissions {
  leftOut: (LeftOut & Gap)[];
  /** Why nothing can be built, or else why the first part is left out. */
  reasonToSkip?: string;
  isHopeless?: boolean;
  charts: { chart: StoredChart; unpacksTo: string }[];
  schemas: RemoteSchemas['treatment'];
  unfetched: Unfetched[];
}

/** What only adds objects can be left out. What changes other objects cannot. */
export async function findOmissions(
  { repo, inputs }: BuildContext,
  lost: readonly UnreachedRemote[],
): Promise<Omissions> {
  const { treatment, unfetched: ofSchemas } = await remoteSchemas(repo, inputs, lost);
  const found: Omissions = { leftOut: [], charts: [], schemas: treatment, unfetched: ofSchemas };
  const files = new Set(inputs.kustomizations.map(({ file }) => file));
  const omit = (
    part: LeftOut & Pick<Gap, 'adds'>,
    entry: Mention,
    onlyAdds: boolean,
    reason: string,
  ): void => {
    found.leftOut.push({ ...part, entry });
    found.reasonToSkip ??= reason;
    found.isHopeless ||= !onlyAdds || !files.has(entry.file) || entry.field.length !== 2;
  };
  const { offline } = repo.options;
  const pulls = await Promise.all(
    inputs.remotes.map(
      async ({ chart }) => chart && repo.fetcher.chart(chart, repo.engine.observer),
    ),
  );
  inputs.remotes.forEach(({ file, field, url, chart }, index) => {
    const [mention, pulled] = [{ file, field }, pulls[index]];
    const loss = lost.find((one) => one.index === index);
    const what = chart ? `the chart ${chart.name}` : printable(url);
    const failure = loss ? unreached(loss.reason) : pulled?.failure;
    found.unfetched.push(...unfetched(what, failure, mention));
    if (chart && pulled?.chart) {
      found.charts.push({ chart: pulled.chart, unpacksTo: chart.unpacksTo });
    } else if (chart) {
      const reason = `${what} was not rendered: ${failure?.reason}`;
      const part: LeftOut = { cause: 'chart', reason, mention, chart: chart.name };
      omit(part, mention, true, offline ? SKIPPED_OFFLINE : reason);
    } else if (offline || loss) {
      const reason = `${what} ${offline ? 'is remote, and this run is offline' : 'was not fetched'}`;
      const { entry, adds } = gapFor(mention) ?? {};
      const part = { reason, mention, adds, ...(adds?.[0] && { kinds: adds }) };
      omit(
        { cause: 'partial', ...part },
        entry ?? mention,
        !!entry,
        offline ? SKIPPED_OFFLINE : reason,
      );
    }
  });
  for (const { file, field, kind, entry } of repo.runsPlugins ? [] : inputs.plugins) {
    const part: LeftOut = {
      cause: 'partial',
      reason: `the plugin ${kind} was not run`,
      mention: { file, field },
      ...(SECRET_GENERATOR.test(kind) && { kinds: ['Secret'] }),
    };
    omit(
      part,
      entry,
      !/^transformers$/i.test(`${entry.field[0]}`),
      repo.config.validate?.execPlugins ? SWITCHED_OFF_PLUGIN : SKIPPED_PLUGIN,
    );
  }
  return found;
}

export function isLeftOut({ leftOut }: Omissions, { file, field }: Mention): boolean {
  return leftOut.some(({ mention }) => mention?.file === file && `${mention.field}` === `${field}`);
}

/** The remote bases and files that kustomize will fetch. */
export function fetchedRemotes({ inputs }: BuildContext, omissions: Omissions): Remote[] {
  return inputs.remotes.filter((remote) => !remote.chart && !isLeftOut(omissions, remote));
}
