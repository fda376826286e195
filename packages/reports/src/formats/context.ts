import type { RuleDescription, Scope } from '@ws-shared/rules';
import type { Palette } from '../text/terminal.js';

/** `name` is the environment's, whether or not its settings are known. */
type NamedScope = Scope & { name: string | null };

/** What the formats need beside the report. */
export interface FormatContext {
  /** The repository, from which source lines are read. */
  root: string;
  /** The version of ws-shared. */
  version: string;
  rules: readonly RuleDescription[];
  /** The resources that were checked. Only `html` asks for them, for its routes. */
  scopes: () => readonly NamedScope[] | Promise<readonly NamedScope[]>;
  /** Only `terminal` uses it. Plain by default. */
  colors?: Palette;
}
