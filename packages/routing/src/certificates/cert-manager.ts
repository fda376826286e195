// What cert-manager is asked to issue: by a Certificate, or by the annotations of an Ingress or Gateway.
import { memoized } from '@ws-shared/collections';
import { ANNOTATIONS } from '@ws-shared/core/naming';
import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { isKind, isRouteObject } from '../kinds.js';
import { wordOf } from '../readers/fields.js';
import { holdsVariable } from '../snapshot/names.js';
import { DEMANDS, secretTemplate } from './requests.js';

/** A text of the object, and the field that holds it. */
export interface Written {
  text: string;
  field: FieldPath;
}

export interface IssuerReference {
  name: string;
  kind: string;
  group: string;
  field: FieldPath;
}

export interface CertificateOrder {
  secret: Written;
  names: Written[];
}

/** Why cert-manager passes over an object, or a part of it. */
export interface OrderFault {
  field: FieldPath;
  message: string;
  fix: string;
  /** The hosts that go without a certificate. Missing for all of the object's. */
  hosts?: string[];
}

export interface CertificateOrders {
  /** Missing when it asks for none, or leaves the choice to cert-manager's default. */
  issuer?: IssuerReference;
  orders: CertificateOrder[];
  faults: OrderFault[];
}

const GROUP = 'cert-manager.io';
const ACME = 'kubernetes.io/tls-acme';

const annotationAt = (key: string): FieldPath => ['metadata', 'annotations', key];

function written(resource: Resource, ...path: FieldPath): Written[] {
  const text = textAt(resource, ...path);
  return text === undefined ? [] : [{ text, field: path }];
}

function writtenList(resource: Resource, ...path: FieldPath): Written[] {
  return listAt(resource, ...path).flatMap((_, index) => written(resource, ...path, index));
}

/** The annotation with which an object asks for certificates. */
function askingAnnotation(resource: Resource): string | undefined {
  const value = (key: string): unknown => field(resource, ...annotationAt(key)) ?? undefined;
  const key = [ANNOTATIONS.clusterIssuer, ANNOTATIONS.issuer].find(
    (one) => value(one) !== undefined,
  );
  return (
    key ??
    (resource.kind === 'Ingress' && /^(?:1|t|true)$/i.test(String(value(ACME))) ? ACME : undefined)
  );
}

export function asksForCertificates(resource: Resource): boolean {
  return askingAnnotation(resource) !== undefined;
}

/** The first value that cert-manager refuses. `pathOf` says where the object has each setting. */
function refusedValues(
  resource: Resource,
  pathOf: (demand: (typeof DEMANDS)[number]) => FieldPath | undefined,
): OrderFault[] {
  const given = DEMANDS.flatMap((demand) => {
    const path = pathOf(demand);
    const value = wordOf((path && field(resource, ...path)) ?? undefined);
    return path && value ? { demand, path, value } : [];
  });
  const settings = (name: string): string | undefined =>
    given.find(({ demand }) => demand.name === name)?.value;
  return given
    .filter(({ demand, value }) => !holdsVariable(value) && !demand.fits(value, settings))
    .slice(0, 1)
    .map(({ demand: { what, fix }, path, value }) => ({
      field: path,
      message: `"${value}" is not ${what}`,
      fix,
    }));
}

/** The names that the annotations add to each of the object's certificates. */
function addedNames(resource: Resource): Written[] {
  return written(resource, ...annotationAt(`${GROUP}/alt-names`)).flatMap(({ text, field }) =>
    text.split(',').map((name) => ({ text: name, field })),
  );
}

/** The annotations that cert-manager puts on the Secrets of an Ingress or a Gateway. */
export function secretAnnotations(resource: Resource): unknown {
  return secretTemplate(textAt(resource, ...annotationAt(`${GROUP}/secret-template`)))?.annotations;
}

function fromCertificate(resource: Resource): CertificateOrders {
  const at = ['spec', 'issuerRef'];
  const name = textAt(resource, ...at, 'name');
  const names = [
    ...writtenList(resource, 'spec', 'dnsNames'),
    ...writtenList(resource, 'spec', 'ipAddresses'),
    ...written(resource, 'spec', 'commonName'),
  ];
  return {
    issuer:
      name === undefined
        ? undefined
        : {
            name,
            kind: textAt(resource, ...at, 'kind') ?? 'Issuer',
            group: textAt(resource, ...at, 'group') ?? GROUP,
            field: [...at, 'name'],
          },
    orders: written(resource, 'spec', 'secretName').map((secret) => ({ secret, names })),
    faults: refusedValues(resource, ({ field }) => (field ? ['spec', field] : undefined)),
  };
}

function annotationFaults(resource: Resource, key: string): OrderFault[] {
  const has = (other: string): boolean => field(resource, ...annotationAt(other)) !== undefined;
  const rivals =
    key === ANNOTATIONS.clusterIssuer
      ? [ANNOTATIONS.issuer, `${GROUP}/issuer-kind`, `${GROUP}/issuer-group`]
      : [];
  return [
    ...rivals.filter(has).map((rival) => ({
      field: annotationAt(rival),
      message: `it has both ${key} and ${rival}`,
      fix: `Keep ${key} alone for a ClusterIssuer, and leave it out for any other issuer.`,
    })),
    ...(written(resource, ...annotationAt(key)).length > 0
      ? []
      : [
          { field: annotationAt(key), message: `${key} is empty`, fix: "Write the issuer's name." },
        ]),
    ...refusedValues(resource, ({ name }) => annotationAt(`${GROUP}/${name}`)),
  ];
}

function fromIngress(resource: Resource, key: string): Omit<CertificateOrders, 'issuer'> {
  const entries = listAt(resource, 'spec', 'tls').map((_, index) => {
    const at = ['spec', 'tls', index];
    return {
      at,
      secret: written(resource, ...at, 'secretName')[0],
      names: writtenList(resource, ...at, 'hosts'),
    };
  });
  if (entries.length === 0) {
    const fix = 'Add spec.tls with the hosts and a secretName, or remove the annotation.';
    return {
      orders: [],
      faults: [{ field: annotationAt(key), message: 'it has no spec.tls', fix }],
    };
  }
  const secrets = entries.map(({ secret }) => secret?.text);
  const repeated = entries.find((_, index) => secrets.indexOf(secrets[index]) < index);
  if (repeated) {
    const { at, secret } = repeated;
    const message = `two entries of spec.tls have ${secret ? `the secretName ${secret.text}` : 'no secretName'}`;
    const fix = 'Join their hosts in one entry, or give each a secretName of its own.';
    return { orders: [], faults: [{ field: secret?.field ?? at, message, fix }] };
  }
  return {
    orders: entries.flatMap(({ secret, names }) =>
      secret && names.length > 0 ? { secret, names } : [],
    ),
    faults: entries.flatMap(({ at, secret, names }) => {
      if (secret && names.length > 0) return [];
      const lacking = secret ? 'hosts' : 'secretName';
      const hosts = secret ? undefined : names.map(({ text }) => text);
      return {
        field: at,
        message: `this entry of spec.tls has no ${lacking}`,
        fix: `Add its ${lacking}.`,
        hosts,
      };
    }),
  };
}

function fromGateway(resource: Resource): Omit<CertificateOrders, 'issuer'> {
  const ignored = textAt(resource, ...annotationAt(`${GROUP}/ignore-tls-listeners`))?.split(
    /\s*,\s*/,
  );
  const orders = new Map<string, CertificateOrder>();
  const faults: OrderFault[] = [];
  listAt(resource, 'spec', 'listeners').forEach((listener, index) => {
    const [at, name = ''] = [['spec', 'listeners', index], textAt(listener, 'name')];
    const terminates =
      /^(?:HTTPS|TLS)$/.test(textAt(listener, 'protocol') ?? '') &&
      textAt(listener, 'tls', 'mode') !== 'Passthrough';
    if (!terminates || ignored?.includes(name)) return;
    const references = listAt(listener, 'tls', 'certificateRefs');
    const names = written(resource, ...at, 'hostname');
    const own = resource.metadata?.namespace;
    const isForeign = references.some((item) => own && (textAt(item, 'namespace') ?? own) !== own);
    if (names.length === 0 || isForeign) {
      faults.push({
        field: at,
        message: `listener ${name} ${isForeign ? 'has its Secret in another namespace' : 'has no hostname'}`,
        fix: 'Give the listener a hostname and a Secret beside the Gateway, or write a Certificate and remove the annotation.',
        hosts: names.map(({ text }) => text),
      });
      return;
    }
    for (const secret of references.flatMap((_, item) =>
      written(resource, ...at, 'tls', 'certificateRefs', item, 'name'),
    )) {
      const earlier = orders.get(secret.text);
      orders.set(secret.text, {
        secret: earlier?.secret ?? secret,
        names: [...(earlier?.names ?? []), ...names],
      });
    }
  });
  return { orders: [...orders.values()], faults };
}

const NONE: CertificateOrders = { orders: [], faults: [] };

export const certificateOrders = memoized((resource: Resource): CertificateOrders => {
  if (isKind(resource, 'Certificate')) return fromCertificate(resource);
  const key = askingAnnotation(resource);
  if (key === undefined) return NONE;
  const isIngress = isKind(resource, 'Ingress');
  if (!isIngress && !isKind(resource, 'Gateway')) {
    if (!isRouteObject(resource)) return NONE;
    const message = `it reads the annotations of Ingresses and Gateways, not of an ${resource.kind}`;
    return {
      orders: [],
      faults: [
        {
          field: annotationAt(key),
          message,
          fix: 'Write a Certificate, and remove the annotation.',
        },
      ],
    };
  }
  const faults = annotationFaults(resource, key);
  if (faults.length > 0) return { orders: [], faults };
  const annotation = (name: string): string | undefined => textAt(resource, ...annotationAt(name));
  const issuer = {
    name: annotation(key) ?? '',
    kind:
      key === ANNOTATIONS.clusterIssuer
        ? 'ClusterIssuer'
        : (annotation(`${GROUP}/issuer-kind`) ?? 'Issuer'),
    group: annotation(`${GROUP}/issuer-group`) ?? GROUP,
    field: annotationAt(key),
  };
  const asked = isIngress ? fromIngress(resource, key) : fromGateway(resource);
  return {
    ...(key !== ACME && { issuer }),
    orders: asked.orders.map((one) => ({ ...one, names: [...one.names, ...addedNames(resource)] })),
    faults: asked.faults,
  };
});
