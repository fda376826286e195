import { parseYaml, toYaml } from '@ws-shared/manifests';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MANAGED_LABEL } from '../../src/naming.js';
import { transformResource } from '../../src/transform/index.js';
import { transformStream } from '../../src/transform/stream.js';
import { label } from '../arbitraries.js';
import { LAB, managed, managedIngress, ruleFor, settings } from './ingresses.js';

const withLabels = (ingress, labels) => ({ ...ingress, metadata: { ...ingress.metadata, labels } });
const withRule = (ingress, rule) => ({
  ...ingress,
  spec: { ...ingress.spec, rules: [...ingress.spec.rules, rule] },
});
const otherLabels = fc.constantFrom(
  undefined,
  {},
  { managed: 'true' },
  { [MANAGED_LABEL]: 'false' },
);

test('**Feature: ingress-management, Property 6: Management annotation trigger**', () => {
  fc.assert(
    fc.property(managed, settings, fc.boolean(), otherLabels, (ingress, env, isManaged, labels) => {
      const input = isManaged ? ingress : withLabels(ingress, labels);
      const { resource, changes, problems } = transformResource(input, env);
      expect(problems).toEqual([]);
      expect(changes.length > 0).toBe(isManaged);
      expect('managed-by' in resource.metadata.annotations).toBe(isManaged);
      expect(resource.metadata.annotations).toMatchObject(ingress.metadata.annotations);
    }),
  );
});

test('**Feature: ingress-management, Property 7: Managed ingress domain restriction**', () => {
  fc.assert(
    fc.property(managed, settings, label, (ingress, env, name) => {
      const { spec } = transformResource(ingress, env).resource;
      const hosts = ingress.spec.rules.map(
        ({ host }) => `${host.replace('.placeholder.local', '')}.${env.localDomainSuffix}`,
      );
      expect(spec.rules.map(({ host }) => host)).toEqual(hosts);
      const certified = spec.tls?.flatMap((entry) => entry.hosts) ?? [];
      expect(hosts).toEqual(expect.arrayContaining(certified));
      if (env.tlsEnabled === 'true') expect(certified).toEqual(expect.arrayContaining(hosts));

      for (const host of [`${name}.example.org`, undefined]) {
        const { problems } = transformResource(withRule(ingress, ruleFor(host)), env);
        expect(problems.map(({ path }) => path)).toEqual([['spec', 'rules', hosts.length, 'host']]);
      }
    }),
  );
});

test('**Feature: ingress-management, Property 8: Unlabeled ingress preservation**', () => {
  fc.assert(
    fc.property(managed, managed, settings, otherLabels, (other, ingress, env, labels) => {
      const unlabelled = `---\n# as written\n${toYaml(withLabels(ingress, labels))}\n\n`;
      const { text } = transformStream(
        `${unlabelled}---\n${toYaml(other)}${unlabelled}`,
        'in',
        env,
      );
      expect(text.startsWith(unlabelled) && text.endsWith(unlabelled)).toBe(true);
      expect(text.match(/kustomize-ingress-component/g)).toHaveLength(1);
    }),
  );
});

test('**Feature: ingress-management, Property 9: Creation method independence**', () => {
  fc.assert(
    fc.property(managed, settings, (ingress, env) => {
      const list = {
        apiVersion: 'config.kubernetes.io/v1',
        kind: 'ResourceList',
        items: [ingress],
      };
      const forms = [
        toYaml(ingress),
        `---\n# Source: chart/templates/ingress.yaml\n${toYaml(ingress)}`,
        JSON.stringify(ingress),
        toYaml(list),
        JSON.stringify(list, null, 2),
      ];
      for (const form of forms) {
        const [output] = parseYaml(transformStream(form, 'in', env).text, 'out');
        expect(output.items?.[0] ?? output).toEqual(transformResource(ingress, env).resource);
      }
    }),
  );
});

test('**Feature: ingress-management, Property 10: Update and lifecycle consistency**', () => {
  fc.assert(
    fc.property(managed, settings, label, (ingress, env, added) => {
      const original = structuredClone(ingress);
      const once = transformResource(ingress, env).resource;
      expect(ingress).toEqual(original);
      expect(transformResource(once, env)).toEqual({ resource: once, changes: [], problems: [] });
      // Updating what is deployed gives the same as recreating it from the updated source.
      expect(transformResource(withRule(once, ruleFor(added)), env).resource).toEqual(
        transformResource(withRule(original, ruleFor(added)), env).resource,
      );
    }),
  );
});

test('a host that a wildcard of the same Ingress covers is left off the certificate', () => {
  const hosts = ['a.web.placeholder.local', '*.web.placeholder.local', 'web'];
  const { resource } = transformResource(
    managedIngress({ rules: hosts.map((host) => ruleFor(host)) }),
    LAB,
  );
  expect(resource.spec.tls[0].hosts).toEqual([
    '*.web.lab.local.example.com',
    'web.lab.local.example.com',
  ]);
});

test('TLS entries without a Secret each get one of their own, which a second run keeps', () => {
  const derived = 'web-lab-local-example-tls';
  const tls = [{ hosts: ['a'] }, { hosts: ['b'], secretName: `${derived}-2` }, { hosts: ['c'] }];
  const rules = ['a', 'b', 'c'].map((host) => ruleFor(host));
  const { resource } = transformResource(managedIngress({ tls, rules }), LAB);
  expect(resource.spec.tls.map(({ secretName }) => secretName)).toEqual([
    derived,
    `${derived}-2`,
    `${derived}-3`,
  ]);
  expect(transformResource(resource, LAB).changes).toEqual([]);
});
