// The rules about what a change destroys. Their findings come from comparing it with its base.
import type { RuleDescription } from './finding.js';

export const dataLoss: RuleDescription = {
  id: 'data-loss',
  needsBase: true,
  severity: 'error',
  summary: 'A change deletes an object that holds data.',
  explanation: `The object is a PersistentVolumeClaim, a database operator's cluster, a Namespace that holds one of those, or a CRD
that has objects. It is deleted when it is removed or renamed, when a chart no longer renders it, or when its deployer goes.
An object that moves to another deployer is deleted too if the first prunes it before the second has taken it over.

It is an error if the deployer deletes the object by itself and the data goes with it. It is a warning if somebody has
to prune or confirm first, if the object is left behind, or if its volume is retained.
[What a change deletes](../diff.md#what-a-change-deletes) lists the settings that decide this.

It is checked only with \`--base\`.`,
  remedy:
    'Keep the object under its name, or protect it from pruning in an earlier change. If the data may go, accept this finding.',
};

export const DAMAGE_RULES: readonly RuleDescription[] = [dataLoss];
