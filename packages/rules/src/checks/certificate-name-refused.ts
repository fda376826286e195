import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { isAddress } from '@ws-shared/routing';
import { certificateOrders } from '@ws-shared/routing/certificates';
import { replaceVariables } from '@ws-shared/routing/snapshot';
import { issuerUses } from '../issuers.js';
import type { Rule } from '../rule.js';

const PUBLIC_CA =
  /^https:\/\/[^/]*\b(?:letsencrypt\.org|zerossl\.com|pki\.goog|buypass\.(?:com|no)|ssl\.com)(?:\/|$)/;
/** Reserved endings, and those that private networks use although nobody owns them. */
const PRIVATE_NAME =
  /^[^.]*$|\.(?:local|localhost|localdomain|internal|intranet|lan|home|corp|private|svc|arpa|test|example|invalid|alt)$/;
const PRIVATE_ADDRESS =
  /^(?:10|127|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))\.|^f[cde][0-9a-f]{2}:|^::1$/;

/** A variable is taken for a public domain of its own, so that only the rest of a name is judged. */
const asDomain = (variable: string): string => `${variable.replace(/[\W_]/g, '').slice(0, 63)}.com`;

function objection(
  name: string,
  others: string[],
  issuer: Resource,
): [why: string, fix: string] | undefined {
  const privately = 'Use a name under a domain that you own, or an issuer with a CA of your own.';
  if (isAddress(name))
    return PRIVATE_ADDRESS.test(name) ? ['it is a private address', privately] : undefined;
  if (PRIVATE_NAME.test(name)) return ['it is not a public name', privately];
  if (!/^(?:\*\.)?(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?(?:\.|$))+(?<!\.)$/.test(name)) {
    return [
      'it is not a valid host name',
      'Use letters, digits and inner hyphens, and "*" only as the whole first label.',
    ];
  }
  const solvers = listAt(issuer, 'spec', 'acme', 'solvers');
  if (name.startsWith('*.')) {
    const canProve = solvers.length === 0 || solvers.some((solver) => field(solver, 'dns01'));
    return canProve
      ? undefined
      : ['a wildcard needs a dns01 solver', 'Add one to the issuer, or list each host.'];
  }
  const wildcard = name.replace(/^[^.]+/, '*');
  const isRedundant =
    others.includes(wildcard) &&
    textAt(issuer, 'spec', 'acme', 'server')?.includes('letsencrypt.org');
  return isRedundant
    ? [`${wildcard} in the same certificate covers it`, 'Remove the name.']
    : undefined;
}

export const certificateNameRefused: Rule = {
  id: 'certificate-name-refused',
  severity: 'error',
  summary: 'A certificate has a name that its public CA would refuse.',
  explanation: `One refused name fails the whole order, so the certificate's other hosts get no certificate either.
A public certificate authority (CA) refuses:

- a private name, such as \`shop.local\` or \`web.shop.svc\`, and a private IP address;
- a name that is not a valid host name;
- a wildcard, if the issuer has only HTTP solvers.

Let's Encrypt also refuses a name that a wildcard in the same certificate covers, such as
\`shop.example.com\` beside \`*.example.com\`.

The rule applies only if a unit of the environment defines the issuer, and its ACME server is that
of Let's Encrypt, ZeroSSL, Google, Buypass or SSL.com.`,
  remedy: 'Remove the name, or use another issuer.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: (snapshot) =>
    issuerUses(snapshot).flatMap(({ subject, issuer: { name: issuerName }, lookup }) => {
      const issuer = lookup.state === 'found' ? lookup.object?.resource : undefined;
      if (!issuer || !PUBLIC_CA.test(textAt(issuer, 'spec', 'acme', 'server') ?? '')) return [];
      return certificateOrders(subject.resource).orders.flatMap(({ names }) => {
        const all = names.map(({ text }) =>
          (subject.hasVariables ? replaceVariables(text, asDomain) : text).toLowerCase(),
        );
        return names.flatMap(({ text, field: path }, index) => {
          const name = all[index] ?? text;
          const [why, fix] = (all.indexOf(name) === index && objection(name, all, issuer)) || [];
          return why
            ? { subject, path, message: `the CA of ${issuerName} refuses ${text}: ${why}`, fix }
            : [];
        });
      });
    }),
};
