import { field } from '@ws-shared/manifests';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderValues, traceValues } from '../../src/index.js';
import { validValues } from '../arbitraries.js';
import { LAB, ROUTER } from '../chart/renderers.js';

function leafPaths(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  return Object.entries(value).flatMap(([key, child]) =>
    leafPaths(child, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

/** Fields that hold their value as it was written. */
const COPIED =
  /^metadata\.labels|annotations\.(a|example\.com)|ingressClassName|service\.name$|service\.port|secretName$|forwardAuth\.address|backendRefs\.0\.name/;

test('every field is traced to a value that exists, and a copied field to an equal one', () => {
  let compared = 0;
  fc.assert(
    fc.property(validValues, (values) => {
      const traced = traceValues(values);
      expect(traced.map(({ resource }) => resource)).toEqual(renderValues(values).resources);
      for (const { resource, source } of traced) {
        for (const path of leafPaths(resource)) {
          const from = source(path);
          const value = field(values, ...from);
          expect(value ?? undefined, `${path} from ${from}`).toBeDefined();
          const isDefaultPort = path.includes('port') && !/port/i.test(from.join('.'));
          if (!COPIED.test(path.join('.')) || typeof value === 'object' || isDefaultPort) continue;
          // An empty name asks for the derived one.
          if (value === '' && path.at(-1) === 'secretName') continue;
          expect(String(field(resource, ...path)), `${path} from ${from}`).toBe(String(value));
          compared += 1;
        }
      }
    }),
  );
  expect(compared).toBeGreaterThan(300);
});

test.each([
  [['metadata', 'annotations', `${ROUTER}middlewares`, 0], 'confineInternal.allowList'],
  [['metadata', 'annotations', `${ROUTER}middlewares`, 1], 'ingresses.0.sso.enabled'],
  [['metadata', 'annotations', `${ROUTER}entrypoints`], 'confineInternal.entrypoints'],
  [['spec', 'rules', 0, 'host', 'suffix'], 'domains.localDomainSuffix'],
  [['spec', 'tls', 1, 'secretName'], 'ingresses.0.tls.certificates.1.secretName'],
  [['spec', 'tls', 1, 'hosts', 0], 'ingresses.0.tls.certificates.1.hosts.0'],
])('%j comes from %s', (path, from) => {
  const certificates = ['a', 'b'].map((name) => ({ hosts: [`${name}.test`], secretName: name }));
  const { source } = traceValues({
    ...LAB,
    traefik: { router: { entrypoints: 'web' } },
    confineInternal: { entrypoints: 'lan', allowList: ['10.0.0.0/8'] },
    sso: { address: 'http://auth' },
    ingresses: [{ service: { name: 'app' }, sso: { enabled: true }, tls: { certificates } }],
  }).at(-1);
  expect(source(path).join('.')).toBe(from);
});
