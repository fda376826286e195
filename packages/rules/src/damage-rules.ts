// The rules about what a change destroys. Their findings come from comparing it with its base.
import type { RuleDescription } from './finding.js';

export const dataLoss: RuleDescription = {
  id: 'data-loss',
  needsBase: true,
  severity: 'error',
  summary: 'A change deletes an object that holds data.',
  explanation: `The rule watches these objects:

- a PersistentVolumeClaim, or the cluster object of a database operator;
- a Namespace that holds one of those;
- a CRD that has objects.

A change deletes such an object if it removes or renames it, if a chart no longer renders it, or if
it removes the object's deployer. Moving the object to another deployer deletes it too, if the old
deployer prunes it before the new one has taken it over.

The finding is an error if the deployer deletes the object automatically and the data goes with it.
It is a warning if somebody has to prune or confirm first, if the object is left behind in the
cluster, or if its volume is retained. [What a change deletes](../diff.md#what-a-change-deletes) lists the settings
that decide this.

The rule runs only with \`--base\`.`,
  remedy:
    'Keep the object under its name, or protect it from pruning in an earlier change. If the data may go, accept this finding.',
};

export const DAMAGE_RULES: readonly RuleDescription[] = [dataLoss];
