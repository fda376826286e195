import { parseYaml, toYaml } from '@ws-shared/manifests';
import { expect, test } from 'vitest';
import { transformResource } from '../../src/transform/index.js';
import { splitDocuments, transformStream } from '../../src/transform/stream.js';
import { LAB, managedIngress, ruleFor } from './ingresses.js';

const ingress = managedIngress({ rules: [ruleFor('web')] });
const transformed = transformResource(ingress, LAB).resource;
const run = (text) => transformStream(text, 'in.yaml', LAB);

test('a bare host gains the suffix, the class, the issuer and TLS', () => {
  expect(transformed.metadata.annotations).toEqual({
    'cert-manager.io/cluster-issuer': 'letsencrypt-prod',
    'managed-by': 'kustomize-ingress-component',
  });
  expect(transformed.spec).toEqual({
    ingressClassName: 'traefik',
    tls: [{ hosts: ['web.lab.local.example.com'], secretName: 'web-lab-local-example-tls' }],
    rules: [ruleFor('web.lab.local.example.com')],
  });
});

test('its own issuer, secrets and wildcard stay, and other hosts join the first entry', () => {
  const tls = [{ hosts: ['a'], secretName: 'own' }, { hosts: ['*.b.placeholder.local'] }];
  const rules = ['a', 'x.b.placeholder.local', 'c'].map((host) => ruleFor(host));
  const annotations = { 'cert-manager.io/issuer': 'team' };
  const { resource } = transformResource(managedIngress({ tls, rules }, { annotations }), LAB);
  expect(Object.keys(resource.metadata.annotations)).toEqual([
    'cert-manager.io/issuer',
    'managed-by',
  ]);
  expect(resource.spec.tls).toEqual([
    { hosts: ['a.lab.local.example.com', 'c.lab.local.example.com'], secretName: 'own' },
    { hosts: ['*.b.lab.local.example.com'], secretName: 'web-lab-local-example-tls' },
  ]);
});

test('the other items of a ResourceList keep their text', () => {
  const other = '- kind: ConfigMap # kept\n  apiVersion: v1\n  data: {mode: 0644, on: 1.10}\n';
  const { text } = run(
    `kind: ResourceList\nitems:\n${other}${toYaml([ingress])}${other}results: []\n`,
  );
  expect(text).toBe(
    `kind: ResourceList\nitems:\n${other}${toYaml([transformed])}${other}results: []\n`,
  );
});

test('an anchor in a changed item does not carry the change to another', () => {
  const { text } = run(`kind: List
items:
- { apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: ${JSON.stringify(ingress.metadata)},
    spec: &spec { rules: [{ host: web }] } }
- { apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: { name: plain }, spec: *spec }
`);
  const hosts = parseYaml(text, 'out')[0].items.map(({ spec }) => spec.rules[0].host);
  expect(hosts).toEqual(['web.lab.local.example.com', 'web']);
});

test.each([
  ['CRLF', `a: 1\n---\n${toYaml(ingress)}`.replaceAll('\n', '\r\n')],
  ['empty documents', `a: 1\n---\n---\n# none\n---\n${toYaml(ingress)}---`],
  ['content after the marker', `a: 1\n--- ${JSON.stringify(ingress)}\n`],
  ['a directive', `a: 1\n...\n%YAML 1.1\n---\n${toYaml(ingress)}...\n`],
])('a stream with %s', (_, text) => {
  expect(splitDocuments(text).join('')).toBe(text);
  expect(parseYaml(run(text).text, 'out').filter(Boolean)).toEqual([{ a: 1 }, transformed]);
});

test.each([
  ['after the marker', '---\n\uFEFF'],
  ['before the marker', '\uFEFF---\n'],
  ['after a comment', '---\n# Source: a.yaml\n\uFEFF'],
])('joined files with a byte order mark %s are all transformed', (_, joint) => {
  expect(run(`a: 1\n${joint}${toYaml(ingress)}`).documents).toEqual([{ a: 1 }, transformed]);
});

test('every problem is refused at once, each with its line', () => {
  const documents = [
    managedIngress({ rules: [{ host: 'My_App' }] }),
    managedIngress({}, { labels: { 'ingress.ctoaas.co/managed': true } }),
    managedIngress({ rules: 'web', tls: [{ hosts: 'web' }] }),
  ];
  const attempt = () => run(documents.map(toYaml).join('---\n'));
  expect(attempt).toThrow(
    'in.yaml:9: spec.rules[0].host: "My_App.lab.local.example.com" is not a valid',
  );
  expect(attempt).toThrow(/in.yaml:16: .* must be "true" or "false", but is true/);
  expect(attempt).toThrow(/in.yaml:26: spec.rules: .*\n.*\nin.yaml:28: spec.tls\[0\].hosts/);
  expect(() => run('a: 1\n---\nb: 1\nb: 2\n')).toThrow('in.yaml:4: is not valid YAML');
});
