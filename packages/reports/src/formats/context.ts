import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Place } from '@ws-shared/routing';
import type { RuleDescription } from '@ws-shared/rules';
import type { Gate } from '@ws-shared/validate';
import type { Diff } from '@ws-shared/validate/diff';
import type { Palette } from '../text/terminal.js';

/** What the formats need beside the report. */
export interface FormatContext extends Gate {
  /** The repository, from which source lines are read. */
  root: string;
  /** The Secret values that other objects repeat. They are hidden in source lines and routes. */
  secrets?: readonly string[];
  /** The version of ws-shared. */
  version: string;
  /** Only `sarif` and `prometheus` read them. */
  rules: readonly RuleDescription[];
  /** What was checked. Only `html` reads them, for its routes. */
  snapshots: readonly Snapshot[];
  /** What each finding is about, in the report's order. With them `html` ties findings to routes. */
  places?: readonly (readonly Place[])[];
  /** What the change does, under a base. Only `terminal`, `markdown` and `html` show it. */
  diff?: Diff;
  /** What went to stderr as notes. `markdown` repeats them, since its reader sees no log. */
  notices?: readonly string[];
  /** Nothing that was not checked is left out of a list, and `terminal` shows every finding. */
  verbose?: boolean;
  /** Only `terminal` uses it. Plain by default. */
  colors?: Palette;
}
