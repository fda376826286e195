// The rules whose findings come from builds, from git and from the configuration, not from a snapshot.
import type { RuleDescription } from './finding.js';

export const buildFailed: RuleDescription = {
  id: 'build-failed',
  severity: 'error',
  summary: 'An overlay, a chart or a directory does not build.',
  explanation: `Argo CD builds an overlay with the same kustomize and Helm. While that fails, nothing in the
overlay syncs, and no other rule can check it. The finding quotes the tool's own error.

A build that runs past its time limit fails too, and so does a manifest file that cannot be read.

So does what would stop the deployer before it builds: a path, values file or component that does not
exist, or \`helmCharts\` under Flux or under an Argo CD without \`--enable-helm\`. Those findings are at the
deployer's line.

So do a chart or a version that its repository lacks, and a \`Chart.lock\` that Argo CD would refuse.`,
  remedy: 'Mend what the error names. `kustomize build --enable-helm <overlay>` shows it in full.',
};

export const notFetched: RuleDescription = {
  id: 'not-fetched',
  severity: 'error',
  summary: 'A chart, a remote base or a remote file could not be fetched.',
  explanation: `Its server was away, stayed busy or asked for a login. Nothing that it holds was checked, so the
run cannot tell whether it syncs. The rest of its unit is built and checked as it is offline.

A run with \`--offline\` fetches nothing, and never has this finding.`,
  remedy: `Correct the address, run the check again, or [log in](../charts.md#private-repositories-in-ci). If only the cluster can reach the server, make this rule a warning or pass \`--offline\`.`,
};

export const invalidDeployer: RuleDescription = {
  id: 'invalid-deployer',
  severity: 'error',
  summary: 'Argo CD or Flux cannot tell what a deployer is to deploy.',
  explanation: `An Application names a \`$ref\` that no source has, a template of an ApplicationSet does not render, or the
path of a Flux Kustomization does not exist. The deployer then shows an error and applies nothing, so
whatever it stands for cannot be checked either. A misspelt \`kind\`, such as \`Aplication\`, is reported too.`,
  remedy: 'Correct the field that the finding points at.',
};

export const unknownSource: RuleDescription = {
  id: 'unknown-source',
  needsBase: true,
  severity: 'warning',
  summary:
    'A change points a deployer at a git repository or revision that this clone does not know.',
  explanation: `The checks read the working tree, whatever revision a deployer names. A slip in \`repoURL\` or \`targetRevision\`, or in
the \`url\` or \`ref\` of a Flux source, therefore shows in no build, but it stops the sync.

It is checked only with \`--base\`, and without the network. A URL is known if it is a remote of the clone, is listed under
\`repositories\`, or was named at the base. A new revision of this repository is known if the clone has that branch, tag or
commit. Templates, version ranges and the revisions of other repositories are left alone.`,
  remedy:
    'Check the spelling. If it is right, fetch the revision, or list the URL under `repositories` in ws-shared.yaml.',
};

export const unusedValue: RuleDescription = {
  id: 'unused-value',
  severity: 'warning',
  summary: 'A key among the values of a Helm release does nothing.',
  explanation: `Helm ignores a key that no template reads. So a misspelt \`ingress.enable\`, or a key that a newer chart has renamed,
leaves the chart's default in force, and the sync succeeds.

A key is reported if the chart does not declare it, no template seems to read it, and Helm gives the same output without it.
That covers Argo CD's Helm sources, Flux's HelmReleases, kustomize's \`helmCharts\` and the subcharts of a chart of your own.

| Run | Reports |
| --- | --- |
| Plain | Keys that are one slip of the hand from a declared key |
| With \`--base\` | In the releases that the change reaches: each such key that it writes or that its chart upgrade leaves behind, and the misspelt ones. A note counts the other old keys of those releases. |
| With \`--verbose\` | Also every old key of every release. These are only listed, and never fail a run. |

A plain run does not count the old keys, because that takes at least two more renders of each release that has one.

These are left alone: keys below \`global\` or below a map whose default is empty, keys that hold a YAML anchor, values from
a Secret, a file that several charts read, and a release whose chart or subchart could not be fetched.`,
  remedy: "Remove it, or look in the chart's values.yaml for the key that takes its place.",
};

export const ignoredInput: RuleDescription = {
  id: 'ignored-input',
  severity: 'error',
  summary: 'A build reads a file that git ignores.',
  explanation: `The build works on this machine, but Argo CD, Flux and CI work on a clone, which lacks the file. The usual
case is a \`.env\` file of a \`secretGenerator\`.

For an overlay that is only ever applied by hand, switch the rule off or list the overlay in
\`validate.ignore\`.`,
  remedy: 'Commit the file, or stop reading it. Keep a secret in an encrypted or external Secret.',
};

export const outsideFolder: RuleDescription = {
  id: 'outside-folder',
  severity: 'warning',
  summary: 'An overlay that Argo CD deploys reads a file outside its folder.',
  explanation: `By default, Argo CD lets a kustomization read only the files in and below its own folder. It may still
name a base or a component elsewhere. The repository holds no \`argocd-cm\`, so it cannot be told whether your
Argo CD allows more. Where it holds one, the build follows it, and fails if Argo CD's would.`,
  remedy:
    "Move the file into the folder, or into a base. If Argo CD's kustomize.buildOptions allow it, set validate.loadRestrictor to LoadRestrictionsNone in ws-shared.yaml.",
};

export const chartNamespace: RuleDescription = {
  id: 'chart-namespace',
  severity: 'error',
  summary: "A helmCharts entry without a namespace puts its objects in Argo CD's own.",
  explanation: `Argo CD runs kustomize, and so Helm, inside its repository server. With no \`namespace\` on the entry or on
its kustomization, \`.Release.Namespace\` is that server's namespace and not the Application's destination.
An Ingress then lands in \`argocd\`, apart from its Service, and its host answers 404.

A chart that writes no namespace into its objects is left alone.`,
  remedy: "Give the entry the destination's namespace.",
};

export const updateRefused: RuleDescription = {
  id: 'update-refused',
  needsBase: true,
  severity: 'error',
  summary: 'The API server would refuse to change an object in this way.',
  explanation: `The new object is valid, but the cluster has the old one, and some fields are fixed once an object is made. The
sync fails until someone deletes the object. It is checked only with \`--base\`, which stands for what the cluster has.

[Updates](../schemas.md#updates) lists the fields, and the options of Argo CD, Flux and Helm that let a change through. The
finding is a warning where the repository has no deployer for the object, or where only the cluster knows the outcome.`,
  remedy: 'Undo the change, give the object a new name, or let its deployer make it anew.',
};

export const expectationFailed: RuleDescription = {
  id: 'expectation-failed',
  severity: 'error',
  summary: "Routing does not meet one of an environment's expectations.",
  explanation: `An environment's \`expectations\` in \`ws-shared.yaml\` state what becomes of a URL (its Service, status,
redirect or forwarded path), or that a host is public or behind authentication. They are checked against all of the
environment's overlays, in the way that Traefik routes. A tie that could go the wrong way fails too.

They count as not checked when one of those overlays was not built, or when a plugin may make them hold.`,
  remedy:
    '`ws-shared route <url>` shows where the request goes. Change the routes or the expectation.',
};

export const unusedAcceptance: RuleDescription = {
  id: 'unused-acceptance',
  severity: 'warning',
  summary: 'An entry under `accept` has ended, or matches no finding.',
  explanation: `An entry that outlives its finding would accept the next one without anybody's say. One that has ended
accepts nothing, so its findings count again.

Only a run of every rule on every unit reports that an entry matches nothing, and only if the finding cannot lie in a part
that was not checked. An entry for a rule that needs \`--base\` is reported once its object, host or file is gone.`,
  remedy: 'Remove the entry, or correct it to what the finding prints.',
};

export const pinRegression: RuleDescription = {
  id: 'pin-regression',
  needsBase: true,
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
  needsBase: true,
  severity: 'error',
  summary: "The shared submodule's remote does not have the pinned commit.",
  explanation: `The commit exists only where it was made. Everything builds there, but Argo CD and every fresh
clone fail to check the submodule out, so no overlay of the repository syncs.

It is checked only with \`--base\`.`,
  remedy: 'Push the commit with `ws-shared dev push`, or pin a published one with `ws-shared pin`.',
};
