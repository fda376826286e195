import { mergeValues } from '@ws-shared/core';
import { CONFIG_FILE } from '@ws-shared/layout';
import { field, isRecord } from '@ws-shared/manifests';
import type { Config, Environment } from '@ws-shared/workspace/config';
import { tidyPath, type Draft } from '../files/index.js';
import { readValue, withValueAt } from '../yaml/index.js';
import { changedSuffixes, declaredSuffixes, withNewSuffixesIn } from './domains.js';
import { requestedSettings, type EnvironmentRequest } from './plan.js';

export interface EnvironmentCopyRequest extends EnvironmentRequest {
  /** The environment whose settings and overlays it starts with. */
  from: string;
}

/** The path with its last folder named `from` renamed; undefined if it has none. */
export function renamedPath(path: string, from: string, to: string): string | undefined {
  const steps = path.split('/');
  const index = steps.lastIndexOf(from);
  return index < 0 ? undefined : steps.with(index, to).join('/');
}

/** The source's settings, with those that were asked for laid over them. */
export function copiedSettings(
  draft: Draft,
  config: Config,
  source: Environment,
  request: EnvironmentCopyRequest,
): unknown {
  const { name, from, issuer, selfSigned } = request;
  const written = field(readValue(draft, CONFIG_FILE), 'environments', from);
  const globs = source.overlays?.flatMap((glob) => renamedPath(glob, from, name) ?? []);
  let settings: unknown = { ...(isRecord(written) && written) };
  const set = (path: string[], value: unknown): void =>
    void (settings = withValueAt(settings, path, value));
  set(['overlays'], globs?.length ? globs : undefined);
  set(
    ['output'],
    field(written, 'output') ? renamedPath(tidyPath(source.output ?? ''), from, name) : undefined,
  );
  // The source's `resources` are files of its own cluster, so they are not copied.
  if (source.resources?.length)
    draft.note(`the "resources" of ${from} are not copied: list those that ${name} needs`);
  set(['resources'], undefined);
  const publicSuffix = source.values.domains?.publicDomainSuffix;
  if (publicSuffix && request.publicDomain === undefined) {
    const guess = publicSuffix
      .split('.')
      .map((label) => (label === from ? name.toLowerCase() : label))
      .join('.');
    set(['values', 'domains', 'publicDomainSuffix'], guess);
    const shared =
      guess === publicSuffix
        ? `, as in ${from}, so the two clusters claim the same public hosts`
        : '';
    draft.note(`its public domain is ${guess}${shared}; --public-domain sets another`);
  }
  // The ways to get a certificate exclude each other.
  if (issuer || selfSigned) set(['values', 'tls'], {});
  settings = mergeValues(settings, requestedSettings(request));

  const { values, ...rest } = settings as Record<string, unknown>;
  const suffixes = changedSuffixes(source.values.domains, field(values, 'domains'));
  const move = (part: unknown): unknown =>
    withNewSuffixesIn(part, suffixes, declaredSuffixes(config));
  const moved = {
    values: withValueAt(move(values), ['domains'], field(values, 'domains')),
    ...(move(rest) as object),
  };
  return request.sso ? withValueAt(moved, ['values', 'sso', 'address'], request.sso) : moved;
}
