import { tlsSecretName } from '@ws-shared/core/naming';
import { routesOf, tlsSecretsOf, type Route, type TlsSecret } from '@ws-shared/routing';
import { textAt } from '@ws-shared/manifests';
import { didYouMean, Refusal, UsageError } from '@ws-shared/problems';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { LoadedRoutes } from './load.js';

export function secretId({ namespace, name }: Pick<TlsSecret, 'namespace' | 'name'>): string {
  return [namespace, name].filter(Boolean).join('/');
}

/** Whether a self-signed environment gave the Secret its name, as the component and Gateways do. */
function isDerived(name: string, route: Route, environment: Snapshot['environment']): boolean {
  const { tls, domains } = environment?.values ?? {};
  if (!tls?.selfSigned) return false;
  const owner = route.gateway?.name ?? textAt(route.resource, 'metadata', 'name') ?? '';
  return [domains?.localDomainSuffix, domains?.publicDomainSuffix].some((suffix) => {
    const ending = suffix && tlsSecretName('', suffix);
    // The owner may have got a name prefix or suffix since.
    return ending && name.endsWith(ending) && owner.includes(name.slice(0, -ending.length));
  });
}

/**
 * Applying a Secret replaces the cluster's, so only those that are known to be meant as self-signed
 * are wanted, and those that the user includes.
 */
export function chooseSecrets(
  { snapshots, workspace }: Pick<LoadedRoutes, 'snapshots' | 'workspace'>,
  environment: string,
  included: readonly string[],
): { wanted: TlsSecret[]; leftOut: TlsSecret[] } {
  const all = tlsSecretsOf(snapshots.flatMap(routesOf));
  const names = [...new Set(all.flatMap((secret) => [secret.name, secretId(secret)]))];
  const unknown = included.filter((name) => !names.includes(name));
  if (all.length > 0 && unknown.length > 0) {
    throw new UsageError(
      unknown.map((name) => ({
        message: `--include ${name}: no route uses a Secret of that name`,
        fix: didYouMean(name, names),
      })),
    );
  }

  const isSelfSigned = (name: string, route: Route): boolean => {
    const ofEntry = route.gateway ? undefined : workspace.selfSignedSecrets(route.deployed);
    return ofEntry?.includes(name) ?? isDerived(name, route, snapshots[0]?.environment);
  };
  const wanted = all.filter(
    (secret) =>
      included.includes(secret.name) ||
      included.includes(secretId(secret)) ||
      (!secret.isIssued && secret.routes.every((route) => isSelfSigned(secret.name, route))),
  );
  const leftOut = all.filter((secret) => !wanted.includes(secret));
  if (wanted.length > 0) return { wanted, leftOut };

  const [example] = leftOut;
  const setMode = `Set "tls: { enabled: true, selfSigned: true }" in its values and run "ws-shared generate"`;
  throw new Refusal(
    example === undefined
      ? {
          message: `no route of environment ${environment} names a TLS Secret`,
          fix: `${setMode}, or choose another with --env.`,
        }
      : {
          message: `no TLS Secret of environment ${environment} is marked as self-signed, and a new one could replace a real certificate`,
          fix: `${setMode}, or name each Secret to make, as in --include ${secretId(example)}.`,
        },
  );
}
