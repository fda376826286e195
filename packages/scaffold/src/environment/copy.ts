import { CONFIG_FILE, isWithin } from '@ws-shared/layout';
import { field } from '@ws-shared/manifests';
import { Refusal, UsageError } from '@ws-shared/problems';
import { environmentNamed, type Config, type Environment } from '@ws-shared/workspace/config';
import { writeClusters } from '../cluster/index.js';
import { Draft, generatedLabel, type FileTree, type Plan } from '../files/index.js';
import { filesUnder, noteList, placesSpelling, readIfText, wholeNames } from '../files/search.js';
import { refuseIfFailed, startGeneration } from '../generate/generation.js';
import { ignoredFolders } from '../generate/ignored.js';
import { refreshOverlays } from '../generate/overlays.js';
import { ensureConfigFile } from '../init.js';
import {
  environmentAt,
  environmentOverlays,
  joinEnvironment,
  readConfig,
  requireWholeEnvironments,
} from '../overlays/environment.js';
import { findList } from '../shared-list/format.js';
import { readValue, setIn } from '../yaml/index.js';
import { copiedSettings, renamedPath, type EnvironmentCopyRequest } from './copy-settings.js';
import {
  changedSuffixes,
  declaredSuffixes,
  withNewSuffixes,
  withNewSuffixesIn,
} from './domains.js';
import { refuseUnusable } from './plan.js';
import { ignoredWithin, secretFileTest } from './whole-files.js';

/** Only the old cluster's key opens an encrypted file, and an edit would break their signature. */
const ENCRYPTED = /^sops:|^kind: *SealedSecret\b/m;

/** Copies the overlays' hand-written files, and returns the new overlays. */
function copyOverlays(
  draft: Draft,
  config: Config,
  source: Environment,
  name: string,
  suffixes: ReadonlyMap<string, string | undefined>,
  ignored: ReadonlySet<string>,
): Map<string, string> {
  const overlays = environmentOverlays(draft, config, source, ignored);
  const copies = new Map<string, string>();
  const unnamed: string[] = [];
  for (const folder of overlays) {
    const target = renamedPath(folder, source.name, name);
    if (target === undefined) unnamed.push(folder);
    else if (draft.exists(target)) draft.note(`${target} is there already, and stays as it is`);
    else copies.set(folder, target);
  }
  noteList(
    draft,
    `these overlays have no folder named ${source.name} in their path, so copy them by hand`,
    unnamed,
  );
  if (copies.size === 0) return copies;

  // A reference to a copied overlay is relative, so it is known by its end, such as `overlays/lab`.
  const ends = [...copies.keys()].map((folder) => {
    const steps = folder.split('/');
    const index = steps.lastIndexOf(source.name);
    return steps.slice(Math.max(0, index - 1), index + 1).join('/');
  });
  const references = wholeNames(
    [...new Set(ends)].map((end) => (end.includes('/') ? end : `../${end}`)),
  );
  const isSecret = secretFileTest(draft, ignored);
  const byHand: string[] = [];
  const encrypted: string[] = [];
  for (const [folder, target] of copies) {
    for (const file of filesUnder(draft, folder, ignored)) {
      const text = readIfText(draft, file);
      const copy = target + file.slice(folder.length);
      if (text === undefined) byHand.push(file);
      if (text === undefined || generatedLabel(text) !== undefined) continue;
      if (ENCRYPTED.test(text)) encrypted.push(copy);
      const moved = withNewSuffixes(text, suffixes, declaredSuffixes(config)).replace(
        references,
        (end) => renamedPath(end, source.name, name) ?? end,
      );
      draft.write(copy, ENCRYPTED.test(text) ? text : moved);
      draft.copyMode(file, copy);
      draft.mark(copy, isSecret(file) ? 'secret' : 'copied');
    }
  }
  noteList(draft, 'these files are not text, so copy them by hand', byHand);
  noteList(
    draft,
    `git ignores these files, so they are not copied: give ${name} its own`,
    ignoredWithin([...copies.keys()], ignored),
  );
  noteList(
    draft,
    `these copies are still encrypted for ${source.name}, so encrypt them for ${name}`,
    encrypted,
  );
  return copies;
}

function noteWhatIsLeft(
  draft: Draft,
  { name, from }: EnvironmentCopyRequest,
  copies: Map<string, string>,
  ignored: ReadonlySet<string>,
): void {
  const isIn = (folders: Iterable<string>, file: string): boolean =>
    [...folders].some((folder) => isWithin(file, folder));
  const all = filesUnder(draft, '.', ignored).filter((file) => file !== CONFIG_FILE);
  const outside = all.filter(
    (file) => /\.ya?ml$/.test(file) && !isIn(copies.keys(), file) && !isIn(copies.values(), file),
  );
  const deployers = placesSpelling(draft, {
    names: [...copies.keys(), `overlays/${from}`],
    files: outside,
  });
  if (deployers.length === 0) {
    draft.note(
      `left to do: have Argo CD or Flux deploy the overlays of ${name}, and point DNS at the cluster`,
    );
  }
  noteList(
    draft,
    `left to do: point DNS at the cluster, and give ${name} Applications like these, which name overlays of ${from}`,
    deployers,
  );
  const files = all.filter((file) => isIn(copies.values(), file));
  noteList(
    draft,
    `these copies still spell "${from}"`,
    placesSpelling(draft, { names: [from], files }),
  );
}

/** A new environment with the settings, overlays, ingresses and generated cluster of another. */
export async function planEnvironmentCopy(
  tree: FileTree,
  request: EnvironmentCopyRequest,
): Promise<Plan> {
  const { name, from } = request;
  const draft = new Draft(tree);
  ensureConfigFile(draft);
  const config = readConfig(draft);
  const source = environmentNamed(config, from);
  if (config.environments.some((other) => other.name === name && !other.builtIn) || name === from) {
    const fix = 'Choose another name, or leave out --from to change its settings.';
    throw new Refusal({ file: CONFIG_FILE, message: `has the environment "${name}" already`, fix });
  }
  if (request.domain === undefined) {
    throw new UsageError({
      message: `the environment "${name}" needs a domain of its own`,
      fix: 'Add --domain.',
    });
  }
  await requireWholeEnvironments(draft, [from]);
  const ignored = await ignoredFolders(tree);
  setIn(draft, CONFIG_FILE, ['environments', name], copiedSettings(draft, config, source, request));
  refuseUnusable(draft, name);
  const { domains } = environmentNamed(readConfig(draft), name).values;
  const suffixes = changedSuffixes(source.values.domains, domains);
  const copies = copyOverlays(draft, config, source, name, suffixes, ignored);
  for (const folder of copies.values()) {
    if (environmentAt(readConfig(draft), folder)?.name !== name)
      joinEnvironment(draft, folder, name);
  }
  const lists = [...copies.values()].flatMap((folder) => findList(draft, folder) ?? []);
  for (const list of new Set(lists)) {
    const differences = field(readValue(draft, list), 'environments', from);
    if (!differences) continue;
    const moved = withNewSuffixesIn(differences, suffixes, declaredSuffixes(config));
    setIn(draft, list, ['environments', name], moved);
  }

  const generation = startGeneration(draft, [name], ignored);
  refreshOverlays(generation);
  await writeClusters(generation);
  refuseIfFailed(generation);
  noteWhatIsLeft(draft, request, copies, ignored);
  return draft.plan();
}
