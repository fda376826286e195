// The rules whose findings come from builds, from git and from the configuration, not from a snapshot.
import type { RuleDescription } from './finding.js';

export const buildFailed: RuleDescription = {
  id: 'build-failed',
  severity: 'error',
  summary: 'An overlay, a chart or a directory does not build.',
  explanation: `The check builds each unit as its deployer would. While the build fails, nothing in the unit syncs,
and no other rule can check it. The finding quotes the error of kustomize or Helm.

The rule also reports:

- a build that runs past its time limit, and a manifest file that cannot be read;
- a chart or a chart version that its repository does not have, and a \`Chart.lock\` that Argo CD
  would refuse;
- a path, values file or component that a deployer names and that does not exist;
- \`helmCharts\` in a unit that is deployed by Flux, or by an Argo CD without \`--enable-helm\`.

The last two stop the deployer before it builds anything, so their findings point at the deployer's
line.`,
  remedy: 'Mend what the error names. `kustomize build --enable-helm <overlay>` shows it in full.',
};

export const notFetched: RuleDescription = {
  id: 'not-fetched',
  severity: 'error',
  summary: 'A chart, a remote base or a remote file could not be fetched.',
  explanation: `The server did not answer, stayed busy or asked for a login. The objects that would have come from
it were not checked, so the run cannot tell whether they sync. The rest of the unit is built and
checked as it would be offline.

A run with \`--offline\` fetches nothing, so it never has this finding.`,
  remedy: `Correct the address, run the check again, or [log in](../charts.md#private-repositories-in-ci). If only the cluster can reach the server, make this rule a warning or pass \`--offline\`.`,
};

export const invalidDeployer: RuleDescription = {
  id: 'invalid-deployer',
  severity: 'error',
  summary: 'Argo CD or Flux cannot tell what a deployer is to deploy.',
  explanation: `A deployer is an object that tells Argo CD or Flux what to deploy, such as an Application or a Flux
Kustomization. The rule reports:

- an Application that uses a \`$ref\` which none of its sources defines;
- an ApplicationSet whose template does not render;
- a Flux Kustomization whose path does not exist;
- a misspelt \`kind\`, such as \`Aplication\`.

Such a deployer applies nothing, and what it was meant to deploy is not checked.`,
  remedy: 'Correct the field that the finding points at.',
};

export const unknownSource: RuleDescription = {
  id: 'unknown-source',
  needsBase: true,
  severity: 'warning',
  summary:
    'A change points a deployer at a git repository or revision that this clone does not know.',
  explanation: `The checks read your working tree, whichever revision a deployer names. A typo in \`repoURL\` or
\`targetRevision\`, or in the \`url\` or \`ref\` of a Flux source, therefore breaks no build here, but it
stops the sync.

The rule runs only with \`--base\`, and does not use the network. It knows a URL that is a remote of
your clone, is listed under \`repositories\`, or was already in use at the base. It knows a new
revision of this repository if your clone has that branch, tag or commit. It does not check
templates, version ranges or the revisions of other repositories.`,
  remedy:
    'Check the spelling. If it is right, fetch the revision, or list the URL under `repositories` in ws-shared.yaml.',
};

export const unusedValue: RuleDescription = {
  id: 'unused-value',
  severity: 'warning',
  summary: 'A key among the values of a Helm release does nothing.',
  explanation: `Helm ignores a key that no template reads. If you write \`ingress.enable\` for \`ingress.enabled\`, or a
newer chart renames a key, the sync succeeds and the chart's default stays in force.

A key counts as unused if the chart does not declare it, no template seems to read it, and Helm
gives the same output without it. The rule covers Argo CD's Helm sources, Flux's HelmReleases,
kustomize's \`helmCharts\` and the subcharts of your own charts.

| Run | Unused keys that it reports |
| --- | --- |
| Without options | Keys that look like a typo of a key that the chart declares. |
| With \`--base\` | In the releases that the change reaches: the typos, the keys that the change writes, and the keys that its chart upgrade leaves unused. A note counts the older unused keys of those releases. |
| With \`--verbose\` | Also the older unused keys of every release. These are only listed, and never fail a run. |

A run without options does not count the older keys, because that takes at least two more renders of
each release that has one.

The rule does not report:

- keys below \`global\`, or below a map whose default is empty;
- keys that hold a YAML anchor;
- values that come from a Secret, or from a file that several charts read;
- the values of a release whose chart or subchart could not be fetched.`,
  remedy: "Remove it, or look in the chart's values.yaml for the key that takes its place.",
};

export const ignoredInput: RuleDescription = {
  id: 'ignored-input',
  severity: 'error',
  summary: 'A build reads a file that git ignores.',
  explanation: `The build works on your machine, but Argo CD, Flux and CI work on a clone, which does not have the
ignored file. The usual case is the \`.env\` file of a \`secretGenerator\`.

If the unit is only ever applied by hand, list it in \`validate.ignore\` or switch the rule off.`,
  remedy: 'Commit the file, or stop reading it. Keep a secret in an encrypted or external Secret.',
};

export const outsideFolder: RuleDescription = {
  id: 'outside-folder',
  severity: 'warning',
  summary: 'An overlay that Argo CD deploys reads a file outside its folder.',
  explanation: `By default, Argo CD lets a kustomization read only the files in and below its own folder. For
example, it refuses the patch \`../shared/patch.yaml\`. A base or a component may still be in another
folder.

The finding appears only if the repository holds no \`argocd-cm\`, so that the check cannot tell
whether your Argo CD allows more. If the repository holds one, the build follows its settings, and
fails where Argo CD's build would fail.`,
  remedy:
    "Move the file into the folder, or into a base. If Argo CD's kustomize.buildOptions allow it, set validate.loadRestrictor to LoadRestrictionsNone in ws-shared.yaml.",
};

export const chartNamespace: RuleDescription = {
  id: 'chart-namespace',
  severity: 'error',
  summary: "A helmCharts entry without a namespace puts its objects in Argo CD's own.",
  explanation: `Argo CD runs kustomize, and through it Helm, inside its repository server. If neither the
\`helmCharts\` entry nor its kustomization sets \`namespace\`, then \`.Release.Namespace\` is the
namespace of that server, and not the Application's destination. For example, the chart's Ingress
lands in \`argocd\`, apart from its Service, and its host answers 404.

A chart that writes no namespace into its objects is not reported.`,
  remedy: "Give the entry the destination's namespace.",
};

export const updateRefused: RuleDescription = {
  id: 'update-refused',
  needsBase: true,
  severity: 'error',
  summary: 'The API server would refuse to change an object in this way.',
  explanation: `Some fields cannot be changed once an object exists, such as the selector of a Deployment. The new
manifest is valid by itself, but the sync fails until someone deletes the old object. The rule runs
only with \`--base\`, and takes the base to be what the cluster has.

[Updates](../schemas.md#updates) lists these fields, and the options of Argo CD, Flux and Helm that
let such a change through. The finding is a warning if the repository has no deployer for the
object, or if the outcome depends on something that only the cluster knows.`,
  remedy: 'Undo the change, give the object a new name, or let its deployer make it anew.',
};

export const expectationFailed: RuleDescription = {
  id: 'expectation-failed',
  severity: 'error',
  summary: "Routing does not meet one of an environment's expectations.",
  explanation: `In \`ws-shared.yaml\`, an environment's \`expectations\` state what must happen to a URL: which Service
gets it, with which path, or which status or redirect it is answered with. They can also state that
a host is public or behind authentication.

The rule tests each expectation against all units of the environment, routing requests as Traefik
does. If two routes tie and one of them would break the expectation, it fails too.

An expectation is not checked if one of the environment's units was not built, or if a Traefik
plugin may make it hold.`,
  remedy:
    '`ws-shared route <url>` shows where the request goes. Change the routes or the expectation.',
};

export const unusedAcceptance: RuleDescription = {
  id: 'unused-acceptance',
  severity: 'warning',
  summary: 'An entry under `accept` has ended, or matches no finding.',
  explanation: `An entry that stays after its finding is gone would silently accept the next finding that matches
it. An entry that has passed its end date accepts nothing, so its findings count again.

An entry that matches nothing is reported only by a run of every rule on every unit, and only if its
finding cannot lie in a part that was not checked. An entry for a rule that needs \`--base\` is
reported once the object, host or file that it names is gone.`,
  remedy: 'Remove the entry, or correct it to what the finding prints.',
};

export const pinRegression: RuleDescription = {
  id: 'pin-regression',
  needsBase: true,
  severity: 'error',
  summary: 'The shared submodule moved to an older commit by accident.',
  explanation: `\`git pull\` does not move a submodule's checkout, so the next \`git commit -a\` records the old commit
again. Merging that change rolls every unit that uses the submodule back to older charts and
components.

The rule runs only with \`--base\`. A move made with \`ws-shared pin\` is deliberate, and is not
reported.`,
  remedy:
    'Restore the newer version with `ws-shared pin <ref>`. To go back on purpose, pin the older one the same way.',
};

export const pinUnreachable: RuleDescription = {
  id: 'pin-unreachable',
  needsBase: true,
  severity: 'error',
  summary: "The shared submodule's remote does not have the pinned commit.",
  explanation: `The pinned commit exists only in the clone where it was made. Everything builds there, but Argo CD
and every fresh clone fail to check out the submodule, so no unit of the repository syncs.

The rule runs only with \`--base\`.`,
  remedy: 'Push the commit with `ws-shared dev push`, or pin a published one with `ws-shared pin`.',
};
