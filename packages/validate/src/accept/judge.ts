import type { Workspace } from '@ws-shared/workspace';
import type { ChangeSinceBase } from '../change/base.js';
import type { Acceptance } from '../report.js';
import { acceptanceBy, acceptingEntry, entriesAbout, hasEnded } from './acceptance.js';
import type { Entry, Subject } from './acceptance.js';
import { readTrailers, trailerFor } from './trailers.js';

/** Says whether a finding is accepted, and if not, which commit trailer could accept it. */
export interface Judgement {
  acceptance?: Acceptance;
  entry?: Entry;
  trailer?: string;
}

/** Holds subjects against the settings and the branch's commits, and notes which entries were of use. */
export class Judge {
  readonly used = new Set<Entry>();
  private readonly entries: readonly Entry[];
  private log?: Promise<Entry[]>;

  constructor(
    private readonly workspace: Workspace,
    today: string,
    private readonly change?: Pick<ChangeSinceBase, 'mergeBase' | 'before'>,
  ) {
    this.entries = (workspace.config.accept ?? []).filter((entry) => !hasEnded(entry, today));
  }

  /** Whether anything could be accepted at all. */
  async hasAcceptances(): Promise<boolean> {
    return this.entries.length > 0 || (await this.trailers()).length > 0;
  }

  private async trailers(): Promise<Entry[]> {
    const { change, workspace } = this;
    return change ? (this.log ??= readTrailers(workspace.root, change.mergeBase)) : [];
  }

  /** `isAboutChange` says that the subject exists only against a base, so that a trailer may accept it. */
  async judge(subject: Subject, isAboutChange: boolean): Promise<Judgement> {
    for (const entry of entriesAbout(this.entries, subject)) this.used.add(entry);
    const entry = acceptingEntry(this.entries, subject);
    if (entry) return { acceptance: acceptanceBy(entry, 'settings'), entry };
    const { change, workspace } = this;
    if (!change || !isAboutChange || subject.resource === null) return {};
    const trailer = acceptingEntry(await this.trailers(), subject);
    if (trailer) return { acceptance: acceptanceBy(trailer, 'trailer') };
    const units = [...workspace.units, ...change.before.units];
    const hasOneEnvironment = new Set(units.map(({ destination }) => destination.cluster)).size < 2;
    return { trailer: trailerFor(hasOneEnvironment ? { ...subject, environment: null } : subject) };
  }
}
