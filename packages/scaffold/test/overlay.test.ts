import { readFiles, tempDir } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { planEnvironment, planOverlay } from '../src/index.js';
import {
  addIngress,
  apply,
  build,
  changedPaths,
  configMap,
  consumer,
  ruleHosts,
  LAB,
} from './consumer.js';

const MANAGED = `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  labels: { ingress.ctoaas.co/managed: "true" }
spec:
  rules:
    - host: web
      http:
        paths: [{ path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }]
`;

describe('adding an overlay', () => {
  it('gives one that builds, and whose namespace its ingresses take', () => {
    const root = consumer({
      'common/kustomization.yaml': 'resources: [a.yaml]\n',
      'common/a.yaml': configMap('a', 'b'),
    });
    const request = { overlays: ['overlays/lab'], bases: ['common/'], namespace: 'shop' };
    apply(root, planOverlay, request);
    expect(build(root, 'overlays/lab').map(({ metadata }) => metadata)).toEqual([
      { name: 'a', namespace: 'shop' },
    ]);
    expect(apply(root, planOverlay, request).changes).toEqual([]);
    expect(addIngress(root, { service: 'web', overlays: ['overlays/lab'] }).routes[0].backend).toBe(
      'shop/web:http',
    );
  });

  it('can use the component in place of the chart', () => {
    const root = consumer({
      'base/kustomization.yaml': 'resources: [a.yaml]\n',
      'base/a.yaml': MANAGED,
    });
    const request = { overlays: ['.'], environments: ['local', 'lab'], component: true };
    apply(root, planOverlay, request);
    expect(ruleHosts(build(root, 'overlays/lab'))).toEqual(['web.lab.local.example.com']);
    expect(apply(root, planOverlay, request).changes).toEqual([]);
  });

  it.each([
    [{ bases: ['missing'] }, 'missing: is not a kustomization'],
    [{ bases: ['overlays/lab'] }, 'cycle'],
    [{ namespace: 'Shop' }, '--namespace: must be'],
    [{ namespace: 'other' }, 'already has the namespace "shop"'],
  ])('refuses %j', (request, message) => {
    const root = tempDir({
      'ws-shared.yaml': LAB,
      'overlays/lab/kustomization.yaml': 'namespace: shop\n',
    });
    expect(() => apply(root, planOverlay, { overlays: ['overlays/lab'], ...request })).toThrow(
      message,
    );
  });
});

describe('adding an environment', () => {
  it('appends it to the config, once', () => {
    const root = tempDir({ 'ws-shared.yaml': `${LAB}# Checks.\nvalidate: {}\n` });
    const request = { name: 'prod', domain: 'example.com', selfSigned: true };
    apply(root, planEnvironment, request);
    expect(readFiles(root)['ws-shared.yaml']).toBe(`${LAB}  prod:
    values:
      domains:
        localDomainSuffix: example.com
      tls:
        enabled: true
        selfSigned: true
# Checks.
validate: {}
`);
    expect(apply(root, planEnvironment, request).changes).toEqual([]);
  });

  it('takes over an overlay of its name that had the local values', () => {
    const root = tempDir();
    addIngress(root, { service: 'web', overlays: ['overlays/prod'] });
    const plan = apply(root, planEnvironment, { name: 'prod', domain: 'example.com' });
    expect(changedPaths(plan)).toEqual(['overlays/prod/environment-values.yaml', 'ws-shared.yaml']);
  });

  it('changes a setting only when asked', () => {
    const root = tempDir({ 'ws-shared.yaml': LAB });
    const request = { name: 'lab', domain: 'new.example.com' };
    expect(() => apply(root, planEnvironment, request)).toThrow(/ws-shared.yaml:5: .*is already/);
    apply(root, planEnvironment, { ...request, update: true });
    expect(readFiles(root)['ws-shared.yaml']).toBe(LAB.replace('lab.local.', 'new.'));
  });

  it.each([
    [{ name: 'a b' }, '<name>: must be'],
    [{ domain: 'https://example.com' }, '--domain: must be'],
    [{ domain: undefined }, 'needs a domain'],
    [{ issuer: '' }, '--issuer'],
    [{ allowList: ['10.0.0.0/33'] }, '--allow: must be'],
    [{ issuer: 'a', selfSigned: true }, '--issuer and --self-signed exclude each other'],
  ])('refuses %j', (request, message) => {
    expect(() =>
      apply(tempDir(), planEnvironment, { name: 'lab', domain: 'example.com', ...request }),
    ).toThrow(message);
  });
});
