import { environmentOf, loadConfig } from '@ws-shared/workspace/config';
import { readFiles, tempDir } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { addIngress, build, consumer, ruleHosts, LAB } from '../consumer.js';

const base = (ports) => ({
  'web/base/kustomization.yaml': 'namespace: shop\nnamePrefix: my-\nresources: [service.yaml]\n',
  'web/base/service.yaml': `apiVersion: v1\nkind: Service\nmetadata: { name: web }\nspec: { ports: ${ports} }\n`,
});
const backends = (plan) => plan.routes.map(({ backend }) => backend);

describe('a new overlay', () => {
  it('builds in each environment with --enable-helm alone, and a second run changes nothing', () => {
    const root = consumer(base('[{ port: 81 }]'));
    const request = {
      service: 'my-web',
      overlays: ['web'],
      environments: ['local', 'lab'],
      paths: ['/', '/hooks=hooks:http'],
    };
    addIngress(root, request);

    expect(ruleHosts(build(root, 'web/overlays/local'))).toEqual(['my-web.127.0.0.1.nip.io']);
    const [service, ingress] = build(root, 'web/overlays/lab');
    expect(service.kind).toBe('Service');
    expect(ingress.metadata.namespace).toBe('shop');
    expect(ingress.spec.tls[0].hosts).toEqual(['my-web.lab.local.example.com']);
    expect(
      ingress.spec.rules[0].http.paths.map(({ path, backend }) => [path, backend.service]),
    ).toEqual([
      ['/', { name: 'my-web', port: { number: 81 } }],
      ['/hooks', { name: 'hooks', port: { name: 'http' } }],
    ]);
    expect(addIngress(root, request).changes).toEqual([]);
  });

  it('keeps names that look like numbers or booleans as text', () => {
    const root = consumer();
    addIngress(root, {
      service: 'on',
      name: '123',
      namespace: '1e3',
      hostName: '010',
      overlays: ['overlays/lab'],
    });
    const [ingress] = build(root, 'overlays/lab');
    expect(ingress.metadata).toMatchObject({ name: '123', namespace: '1e3' });
    expect(ruleHosts([ingress])).toEqual(['010.lab.local.example.com']);
  });

  it.each([
    ['[{ name: http, port: 80 }, { name: metrics, port: 90 }]', LAB, 'shop/my-web:http'],
    ['[{ name: http, port: 80 }]', `${LAB}      gateway: { enabled: true }\n`, 'shop/my-web:80'],
  ])("takes the port from the Service's %s", (ports, config, backend) => {
    const root = tempDir({ ...base(ports), 'ws-shared.yaml': config });
    expect(
      backends(addIngress(root, { service: 'my-web', overlays: ['web/overlays/lab'] })),
    ).toEqual([backend]);
  });

  it('goes under overlays/ when the folder has a base', () => {
    const request = { service: 'a', overlays: ['web'], environments: ['local'] };
    expect(addIngress(tempDir(base('[]')), request).routes[0].overlay).toBe('web/overlays/local');
  });

  it('keeps the manifests of a plain folder in the build', () => {
    const root = tempDir({
      'web/a.yml': 'apiVersion: v1\nkind: Pod\n',
      'web/values.yaml': 'a: b\n',
    });
    addIngress(root, { service: 'a', overlays: ['web'] });
    expect(readFiles(root)['web/kustomization.yaml']).toContain('resources:\n  - a.yml\nhelm');
  });

  it('does not guess among several ports', () => {
    const root = tempDir(base('[{ name: a, port: 1 }, { name: b, port: 2 }]'));
    expect(() => addIngress(root, { service: 'my-web', overlays: ['web/overlays/local'] })).toThrow(
      'several ports (a, b)',
    );
  });
});

describe("an overlay's environment", () => {
  it.each([
    [['a/overlays'], ['lab'], ['a/overlays/lab']],
    [['a/{env}/b'], ['lab', 'local'], ['a/lab/b', 'a/local/b']],
    [['a/overlays/lab/', './a/overlays/local'], [], ['a/overlays/lab', 'a/overlays/local']],
    [
      ['a/overlays/lab', 'a/overlays/local'],
      ['local', 'lab'],
      ['a/overlays/lab', 'a/overlays/local'],
    ],
  ])('is found for %j with %j', (overlays, environments, folders) => {
    const { routes } = addIngress(tempDir({ 'ws-shared.yaml': LAB }), {
      service: 'a',
      overlays,
      environments,
    });
    expect(routes.map(({ overlay }) => overlay)).toEqual(folders);
    expect(routes.map(({ url }) => url.includes('.lab.'))).toEqual(
      folders.map((folder) => folder.includes('lab')),
    );
  });

  it('is recorded in the config for a folder of another name, beside the default', () => {
    const root = tempDir({ 'ws-shared.yaml': LAB });
    addIngress(root, { service: 'a', overlays: ['sites/[eu]'], environments: ['lab'] });
    const names = ['sites/[eu]', 'overlays/lab', 'a/overlays/b/lab', 'sites/e'].map(
      (folder) => environmentOf(loadConfig(root), folder)?.name,
    );
    expect(names).toEqual(['lab', 'lab', 'lab', undefined]);
  });

  it('is local, with a note, while there is no other', () => {
    const plan = addIngress(tempDir(), { service: 'a', overlays: ['overlays/dev'] });
    expect(plan.routes[0].url).toBe('http://a.127.0.0.1.nip.io/');
    expect(plan.notes.join()).toContain('gets the values of "local"');
  });
});

describe('a request that cannot be met', () => {
  it.each([
    [
      { service: 'My_App', access: 'Public' },
      /<service>: must be a Service name[^]*--access: must be one/,
    ],
    [{ namespace: '' }, '--namespace: is empty'],
    [{ port: '70000' }, '--port: must be at most 65535'],
    [{ paths: ['/a', 'b'] }, '--path: must be a path'],
    [{ paths: ['/a', '/a'] }, "the new entry's ingress.paths[1]"],
    [{ sso: true }, 'sso.address'],
    [{ access: 'public', overlays: ['a'], environments: ['lab', 'local'] }, 'publicDomainSuffix'],
    [{ environments: ['lba'] }, 'Did you mean "lab"?'],
    [{ environments: ['local'] }, /environment "l(ab|ocal)"/],
    [{ overlays: ['overlays/prod'] }, 'is in none of the environments (lab, local)'],
    [{ overlays: ['a/../../b'] }, 'is outside the repository'],
    [{ overlays: ['libs/workspace-shared/a'] }, 'is inside the shared submodule'],
    [{ overlays: ['a/overlays'] }, 'needs an environment'],
    [{ overlays: ['ws-shared.yaml'], environments: ['local'] }, 'is a file, not a folder'],
  ])('%j is refused and writes nothing', (request, message) => {
    const root = tempDir({ 'ws-shared.yaml': LAB });
    expect(() =>
      addIngress(root, { service: 'a', overlays: ['overlays/lab'], ...request }),
    ).toThrow(message);
    expect(readFiles(root)).toEqual({ 'ws-shared.yaml': LAB });
  });
});
