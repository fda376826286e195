import {
  certificateOrders,
  describeSecret,
  servedCertificate,
  tlsSecretUses,
  type TlsSecretUse,
} from '@ws-shared/routing/certificates';
import { textAt } from '@ws-shared/manifests';
import type { Rule } from '../rule.js';

function issuerOf({ issued }: TlsSecretUse): string | undefined {
  return issued && certificateOrders(issued.by.resource).issuer?.name;
}

/** A key that is equal for a Secret and its copies. */
function originalOf({ issued, name }: TlsSecretUse): string {
  const maker = issued?.by.resource;
  return `${maker?.metadata?.namespace}/${textAt(maker, 'spec', 'secretName') ?? name}`;
}

export const tlsHostAmbiguous: Rule = {
  id: 'tls-host-ambiguous',
  severity: 'warning',
  summary: 'Two certificates have the same name, so chance decides which one clients get.',
  explanation: `Traefik keeps the certificates of all routes in one store, and picks one by the host name that the
client asks for. It does not matter which route named the Secret. If two certificates list the same
host, Traefik may serve a staging or self-signed one in place of the trusted one. If either
certificate fails to renew, the host may go down at random.

The rule does not report copies of one certificate, or a wildcard certificate that one issuer
creates in several namespaces.`,
  remedy:
    'Keep one certificate for the name. Other routes of the host get it without naming its Secret.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: (snapshot) => {
    const names = new Set(tlsSecretUses(snapshot).flatMap(({ issued }) => issued?.names ?? []));
    return [...names].flatMap((name) => {
      const served = servedCertificate(snapshot, name);
      if (served.state !== 'found') return [];
      const { secrets } = served;
      const [first] = secrets;
      const differs = (use: TlsSecretUse): boolean =>
        name.startsWith('*.')
          ? issuerOf(use) !== issuerOf(first)
          : originalOf(use) !== originalOf(first);
      const second = secrets.find(differs);
      if (!second) return [];
      const describe = (use: TlsSecretUse): string =>
        `${describeSecret(use)} (from ${issuerOf(use) ?? 'the default issuer'})`;
      const message = `${name} is in both ${describe(first)} and ${describe(second)}`;
      // Both Secrets get a finding, since the run may report on the unit of only one.
      return [second, first].flatMap(({ from: subject, field: path }) =>
        subject && path ? { subject, path, message, cause: message.slice(name.length) } : [],
      );
    });
  },
};
