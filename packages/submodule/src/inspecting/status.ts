import type { Problem } from '@ws-shared/problems';
import { printable, redact } from '@ws-shared/system';
import { git } from '@ws-shared/system/git';
import {
  isInitialised,
  NOT_INITIALISED,
  openSubmodule,
  readWork,
  unfinishedBusiness,
} from '../repository/checkout.js';
import { readRegistration, requireGitlink } from '../repository/gitlink.js';
import { findCommit } from '../repository/history.js';
import { asJob, type Context } from '../repository/job.js';
import { countUnpushed, isStable, releaseAt, releasesOf } from '../versions/catalog.js';
import { mixedProtocols, otherRemote, throwawayPin } from '../versions/reach.js';
import { localCatalog, tryFetchCatalog } from '../versions/remote.js';
import { parkedWork } from '../versions/work-branches.js';
import { statusProblems } from './problems.js';

export interface Status {
  initialized: boolean;
  /** What is checked out. Before the submodule is initialised, what is pinned. */
  commit: string;
  /** The release at `commit`. */
  version: string | null;
  subject: string | null;
  branch: string | null;
  /** What the consumer's last commit records. */
  pinned: { commit: string; version: string | null } | null;
  /** The newest stable release. */
  latest: string | null;
  dirty: boolean;
  files: string[];
  unpushed: number;
  url: string | null;
  /** True when the remote was not heard from, and all this is local knowledge. */
  offline: boolean;
  /** What is amiss, each with its way out. */
  problems: Problem[];
}

/** Changes no checkout, and does not initialise the submodule. */
export function status(context: Context, { offline = false } = {}): Promise<Status> {
  return asJob(context, async ({ consumer, signal, notify }) => {
    const [gitlink, registration] = await Promise.all([
      requireGitlink(consumer),
      readRegistration(consumer.dir),
    ]);
    const { committed, staged } = gitlink;
    const url = registration ? redact(registration.url) : null;
    if (!isInitialised(consumer.dir)) {
      return {
        initialized: false,
        commit: staged,
        version: null,
        subject: null,
        branch: null,
        pinned: committed ? { commit: committed, version: null } : null,
        latest: null,
        dirty: false,
        files: [],
        unpushed: 0,
        url,
        offline: true,
        problems: [NOT_INITIALISED],
      };
    }

    const shared = await openSubmodule(consumer.dir);
    const [work, subject, catalog] = await Promise.all([
      readWork(shared),
      git(shared.dir, ['log', '-1', '--no-show-signature', '--format=%s']),
      offline ? localCatalog(shared) : tryFetchCatalog(shared, signal),
    ]);
    if (catalog.offline && !offline)
      notify(`Offline, so this is local knowledge; ${catalog.offline}`);
    const versionAt = (commit: string): string | null => releaseAt(catalog, commit)?.tag ?? null;
    const unpushed = await countUnpushed(catalog, work.head);
    const pinIsPublished =
      committed === undefined ||
      (committed === work.head
        ? unpushed === 0
        : (await findCommit(shared.dir, committed)) !== undefined &&
          (await countUnpushed(catalog, committed)) === 0);
    const reach = await Promise.all([
      otherRemote(consumer.dir, registration?.url, catalog.remote),
      mixedProtocols(consumer.dir, registration?.url),
      committed && pinIsPublished ? throwawayPin(catalog, committed) : undefined,
    ]);
    return {
      initialized: true,
      commit: work.head,
      version: versionAt(work.head),
      subject: printable(subject),
      branch: work.branch ?? null,
      pinned: committed ? { commit: committed, version: versionAt(committed) } : null,
      latest: releasesOf(catalog.tags).find(isStable)?.tag ?? null,
      dirty: work.edits.length > 0,
      files: work.edits,
      unpushed,
      url,
      offline: catalog.offline !== undefined,
      problems: [
        ...[consumer, shared].flatMap(unfinishedBusiness),
        ...statusProblems({ gitlink, work, catalog }, { unpushed, pinIsPublished }),
        ...reach.filter((problem) => problem !== undefined),
        ...(await parkedWork(catalog)),
      ],
    };
  });
}
