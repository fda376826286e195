// The rules whose findings come from builds, from git and from the configuration, not from a snapshot.
import type { RuleDescription } from './rule.js';

export const buildFailed: RuleDescription = {
  id: 'build-failed',
  severity: 'error',
  summary: 'An overlay does not build.',
  explanation: `Argo CD builds an overlay with the same kustomize and Helm. While that fails, nothing in the
overlay syncs, and no other rule can check it. The finding quotes the tool's own error.

A build that runs past its time limit fails too, and so does a manifest file that cannot be read.`,
  remedy: 'Mend what the error names. `kustomize build --enable-helm <overlay>` shows it in full.',
};

export const expectationFailed: RuleDescription = {
  id: 'expectation-failed',
  severity: 'error',
  summary: "Routing does not meet one of an environment's expectations.",
  explanation: `An environment's \`expectations\` in \`ws-shared.yaml\` state that a URL reaches a Service, that a URL is not
served, or that a host is or is not public. They are checked against all of the environment's overlays, in the
way that Traefik routes. A tie that could go the wrong way fails too.

They count as not checked when one of those overlays was not built.`,
  remedy:
    '`ws-shared route <url>` shows where the request goes. Change the routes or the expectation.',
};

export const pinRegression: RuleDescription = {
  id: 'pin-regression',
  severity: 'error',
  summary: 'The shared submodule moved to an older commit by accident.',
  explanation: `\`git pull\` does not move a submodule's checkout. The next \`git commit -a\` then records the old
commit again, and merging it rolls every overlay back to older charts and components.

It is checked only with \`--base\`. A move made by \`ws-shared pin\` is deliberate and is left alone.`,
  remedy:
    'Restore the newer version with `ws-shared pin <ref>`. To go back on purpose, pin the older one the same way.',
};

export const pinUnreachable: RuleDescription = {
  id: 'pin-unreachable',
  severity: 'error',
  summary: "The shared submodule's remote does not have the pinned commit.",
  explanation: `The commit exists only where it was made. Everything builds there, but Argo CD and every fresh
clone fail to check the submodule out, so no overlay of the repository syncs.

It is checked only with \`--base\`.`,
  remedy: 'Push the commit with `ws-shared dev push`, or pin a published one with `ws-shared pin`.',
};
