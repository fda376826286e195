import { groupBy } from '@ws-shared/collections';
import { listAt, textAt } from '@ws-shared/manifests';
import { holdsVariable, lookUp, type UnitDeployer, type Unseen } from '@ws-shared/routing/snapshot';
import { isNewNamespace } from '../namespaces.js';
import type { Rule } from '../rule.js';

function mayAddNamespace({ cause, namespace, names = [] }: Unseen, name: string): boolean {
  if (cause !== 'chart')
    return (
      cause === 'build-failed' && ['CreateNamespace', name].every((word) => names.includes(word))
    );
  // Some charts add namespaces beside their own, such as `cilium-secrets` and `cattle-fleet-system`.
  const [head, ...rest] = name.split('-');
  if (namespace === name || rest.length === 0) return false;
  return namespace === `${head}-system` || [head, name].every((word = '') => names.includes(word));
}

/**
 * `CreateNamespace=false` is the default, so whoever writes it out says that the namespace is made
 * elsewhere.
 */
function declinedNamespace({ object }: UnitDeployer): string | undefined {
  const spec = object?.resource.spec;
  const declines = listAt(spec, 'syncPolicy', 'syncOptions').includes('CreateNamespace=false');
  return declines ? textAt(spec, 'destination', 'namespace') : undefined;
}

/** A HelmRelease creates its namespace only once it has been applied, which takes that namespace. */
function livesInWhatItCreates({ object, createdNamespace }: UnitDeployer): boolean {
  const { kind, metadata } = object?.resource ?? {};
  return kind === 'HelmRelease' && !!createdNamespace && metadata?.namespace === createdNamespace;
}

/** The rule's remedy does not suit a deployer that has CreateNamespace=true, or is not Argo CD's. */
function fixFor(deployer: UnitDeployer | undefined, name: string): string | undefined {
  if (deployer === undefined) return undefined;
  if (deployer.createdNamespace === undefined) {
    if (deployer.tool === 'argocd') return undefined;
    const option = deployer.tool === 'k3s' ? 'createNamespace' : 'install.createNamespace';
    const own = deployer.id.startsWith('Helm')
      ? `, set ${option} if it is the release's target,`
      : ',';
    return `Add the Namespace${own} or list it under \`provided\` in ws-shared.yaml.`;
  }
  return `${deployer.id} creates only its destination, ${deployer.createdNamespace}. Make ${name} the destination, add the Namespace, or list it under \`provided\` in ws-shared.yaml.`;
}

export const missingNamespace: Rule = {
  id: 'missing-namespace',
  severity: 'error',
  summary: 'A unit deploys to a namespace that nothing creates.',
  explanation: `The sync fails until the namespace exists. The rule counts a namespace as existing if a unit of the
environment defines it, if a deployer creates it, or if a deployer is itself in it. A HelmRelease
cannot create the namespace that it is in, because that namespace has to exist before the
HelmRelease is applied.

The finding is an error if the change since \`--base\` removes the Namespace. It is also an error if
the change is the first to use the namespace, and the repository creates all its other namespaces.
Otherwise it is a warning, because someone may have created the namespace by hand.

A namespace is not checked if:

- the repository creates no namespace at all, so that they are probably all created elsewhere;
- an Application in a unit that failed to build may create it;
- a chart that was not rendered may create it beside its own, as Cilium's chart does with
  \`cilium-secrets\`;
- it is the destination of an Application that explicitly sets \`CreateNamespace=false\`, unless the
  change since \`--base\` removes what created it.`,
  remedy:
    'Add the Namespace, set CreateNamespace=true in syncPolicy.syncOptions, or list it under `provided` in ws-shared.yaml.',
  acrossOverlays: true,
  check(snapshot, notChecked) {
    const { deployers = [], resources, units } = snapshot;
    const members = new Set(units);
    const own = deployers.filter(({ unit }) => members.has(unit));
    const created = new Set(
      own.flatMap((one) => (livesInWhatItCreates(one) ? [] : (one.createdNamespace ?? []))),
    );
    const selfMade = groupBy(own.filter(livesInWhatItCreates), (one) => one.createdNamespace);
    const homes = new Set(
      deployers.map(({ object }) =>
        object?.resource.kind === 'HelmRelease' ? undefined : object?.resource.metadata?.namespace,
      ),
    );
    const declining = groupBy(own, declinedNamespace);
    const deployed = new Map(own.map((deployer) => [deployer.unit, deployer]));
    const placed = resources.filter(
      ({ unit, resource }) => deployed.has(unit) && resource.metadata?.namespace,
    );
    const groups = groupBy(
      placed,
      ({ unit, resource }) => `${unit} ${resource.metadata?.namespace}`,
    );
    const missing = [...groups.values()].flatMap(([subject]) => {
      const name = subject.resource.metadata?.namespace ?? '';
      if (created.has(name) || homes.has(name) || holdsVariable(name)) return [];
      const lookup = lookUp(snapshot, { kind: 'Namespace', name });
      if (lookup.state === 'found') return [];
      const path = ['metadata', 'namespace'];
      const maker = snapshot.unseen.find((part) => mayAddNamespace(part, name));
      const isRemoved = lookup.state === 'absent' && lookup.evidence === 'removed';
      if (maker && !isRemoved) {
        notChecked({ subject, path, reason: `${maker.file} may create it, but ${maker.reason}` });
        return [];
      }
      const [decliner] = declining.get(name) ?? [];
      const wasCreated = (): boolean =>
        snapshot.before?.deployers?.some((one) => one.createdNamespace === name) === true;
      if (decliner && !isRemoved && !wasCreated()) {
        const reason = `${decliner.id} sets CreateNamespace=false, so ${name} is taken to be made elsewhere`;
        notChecked({ subject, path, reason });
        return [];
      }
      // A chart's values name its namespace, but a chart hardly ever creates it.
      const isAbsent =
        lookup.state === 'absent' ||
        (lookup.unseen ? lookup.unseen.cause === 'chart' : created.size > 0);
      const isSure = !('unseen' in lookup);
      const release = selfMade.get(name)?.[0].object;
      if (isAbsent && release) {
        const message = `only this release creates the namespace ${name}, but it cannot be applied until that exists`;
        const fix =
          'Add the Namespace, or move the release to one that exists and set targetNamespace.';
        return { subject: release, path, message, name, fix, isRemoved, isSure };
      }
      if (isAbsent) {
        const fix = fixFor(deployed.get(subject.unit), name);
        const message = `nothing creates the namespace ${name}`;
        return { subject, path, message, name, fix, isRemoved, isSure };
      }
      notChecked({ subject, path, reason: lookup.reason });
      return [];
    });
    const makesSomeByHand = missing.some(
      ({ name, isRemoved }) => !isRemoved && !isNewNamespace(snapshot, name),
    );
    return missing.map(({ name, isRemoved, isSure, ...draft }) => ({
      ...draft,
      cause: name,
      ...(!isRemoved && (makesSomeByHand || !isSure) && { isUnproven: true as const }),
    }));
  },
};
