import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readFiles, tempDir, toolchainBin } from '@ws-shared/testkit';
import { describe, expect, it, vi } from 'vitest';
import {
  build,
  chart,
  configMap,
  consumer,
  generate,
  LAB,
  ruleHosts,
  labWith,
} from '../consumer.js';

const ONE_APP = labWith('{ shop: { packages: { app: } } }');
const withApp = (template, more) =>
  tempDir({ 'ws-shared.yaml': ONE_APP, ...chart('app', template, more) });
const secret = (name) =>
  `{ apiVersion: v1, kind: Secret, metadata: { name: ${name} }, stringData: { a: hunter2 } }`;

describe('a cluster', () => {
  it('is built from namespaces, own and shared charts, the same by Helm 3 and 4', async () => {
    const root = consumer({
      ...chart('app', configMap('{{ .Release.Name }}', '{{ toJson .Values | quote }}')),
      'ws-shared.yaml': labWith(`
      kube-system: { create: false, packages: { other: { chart: app }, unused: { enabled: false } } }
      traefik: { packages: { traefik-gateway: } }
      shop:
        labels: { team: "on" }
        packages:
          app: { values: { mode: on, global: { own: 1 } } }
          traefik-ingress:
            values: { ingresses: [{ service: { name: web }, sso: { enabled: true } }] }`).replace(
        '      tls:',
        '      sso: { address: "http://sso.example.com" }\n      tls:',
      ),
    });
    await generate(root);

    const built = build(root, 'clusters/lab');
    const named = (name) => built.find(({ metadata }) => metadata.name === name);
    expect(named('shop').metadata.labels).toEqual({ team: 'on' });
    expect(named('kube-system')).toBeUndefined();
    expect(named('other').metadata.namespace).toBe('kube-system');
    expect(named('web-ingress-sso').spec.forwardAuth.address).toBe('http://sso.example.com');
    expect(ruleHosts([named('web-ingress')])).toEqual(['web.lab.local.example.com']);
    expect(named('public').spec.listeners[0].hostname).toBe('*.lab.example.com');
    const { mode, global } = JSON.parse(named('app').data.value);
    expect(mode).toBe('on');
    expect(global).toMatchObject({
      own: 1,
      packages: { app: { enabled: true, namespaces: ['shop'] } },
      environment: { name: 'lab', tls: { issuer: 'letsencrypt' } },
    });
    expect(Object.keys(global.packages)).toEqual([
      'app',
      'other',
      'traefik-gateway',
      'traefik-ingress',
    ]);

    const helm3 = tempDir();
    symlinkSync(join(toolchainBin, 'helm3'), join(helm3, 'helm'));
    vi.stubEnv('PATH', helm3);
    expect((await generate(root).finally(vi.unstubAllEnvs)).changes).toEqual([]);
  });

  it('names each Secret and writes none, random or in a list', async () => {
    const root = withApp(
      `${secret('plain').replace('hunter2', 'hunter2{{ randAlpha 9 }}')}\n---\n` +
        `{ apiVersion: v1, kind: List, items: [${secret('listed')}, { apiVersion: v1, kind: ConfigMap, metadata: { name: kept } }] }\n`,
    );
    const { secrets, files } = await generate(root);

    expect(secrets.map(({ namespace, name }) => `${namespace}/${name}`).sort()).toEqual([
      'shop/listed',
      'shop/plain',
    ]);
    expect(files).toContain('clusters/lab/shop/app/configmap-kept.yaml');
    expect(JSON.stringify(readFiles(`${root}/clusters`))).not.toContain('hunter2');
  });

  it("keeps a chart's text, its CRDs and odd names, and leaves out its tests", async () => {
    const role = (name) =>
      `apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: { name: "${name}" }\n---\n`;
    const root = withApp(
      `${role('a:b')}${role('A:b')}apiVersion: example.com/v1\nkind: Big\nmetadata: { name: big }\nspec: { n: 9223372036854775807 }\n`,
      {
        'crds/big.yaml':
          'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: { name: bigs }\nspec: { group: example.com, scope: Cluster, names: { kind: Big } }\n',
        'templates/test.yaml':
          'apiVersion: v1\nkind: Pod\nmetadata: { name: t, annotations: { helm.sh/hook: test } }\n',
      },
    );
    await generate(root);

    const files = readFiles(`${root}/clusters/lab/shop/app`);
    expect(Object.keys(files)).toEqual([
      'big-big.yaml',
      'clusterrole-a_b.yaml',
      'clusterrole-a_b_2.yaml',
      'customresourcedefinition-bigs.yaml',
    ]);
    expect(files['big-big.yaml']).toContain(
      'metadata: { name: big }\nspec: { n: 9223372036854775807 }\n',
    );
  });

  it.each([
    { additionalProperties: false },
    { properties: { global: { additionalProperties: false } } },
  ])('renders a chart whose schema is %j without our globals', async (schema) => {
    const root = withApp(configMap('a', 'b'), { 'values.schema.json': JSON.stringify(schema) });
    expect(await generate(root)).toMatchObject({
      files: expect.arrayContaining(['clusters/lab/shop/app/configmap-a.yaml']),
      notes: [expect.stringContaining('does not allow the environment')],
    });
  });

  it('shows charts the Kubernetes version and APIs of the config', async () => {
    const root = tempDir({
      ...chart(
        'app',
        configMap(
          'a',
          '{{ .Capabilities.KubeVersion.Minor }}-{{ .Capabilities.APIVersions.Has "example.com/v1" }}',
        ),
      ),
      'ws-shared.yaml': `${ONE_APP}    kubeVersion: "1.29"\n    apiVersions: [example.com/v1]\n`,
    });
    await generate(root);
    expect(readFiles(root)['clusters/lab/shop/app/configmap-a.yaml']).toContain('value: 29-true');
  });
});

describe('a package that fails', () => {
  it('is shown with all the others and its line, and nothing is written', async () => {
    const root = consumer({
      ...chart('good', configMap('a', 'b')),
      ...chart('broken', '{{ fail "needs a size" }}'),
      ...chart('random', configMap('a', '{{ randAlpha 20 }}')),
      ...chart(
        'nameless',
        'apiVersion: batch/v1\nkind: Generation\nmetadata: { generateName: a }\n',
      ),
      'overlays/lab/kustomization.yaml':
        'helmCharts: [{ name: traefik-ingress, valuesFile: environment-values.yaml }]\n',
      'ws-shared.yaml': labWith(`
      shop:
        packages:
          broken:
          god:
          good:
          nameless:
          random:
          traefik-ingress:
            values:
              ingresses: [{ service: { name: A } }]`),
    });
    const before = readFiles(root);

    const { problems } = await generate(root).catch((error) => error);

    expect(problems.map(({ line, message, fix }) => `${line} ${message} ${fix}`)).toEqual([
      expect.stringMatching(/^10 helm could not render .*needs a size/),
      expect.stringMatching(/^11 there is no chart "god".*Did you mean "good"/),
      expect.stringMatching(/^13 nameless\/templates\/all.yaml makes an object without/),
      expect.stringMatching(/^14 .*other output on each run \(data.value of ConfigMap\/shop\/a\)/),
      expect.stringMatching(/^17 must be a Service name/),
    ]);
    expect(readFiles(root)).toEqual(before);
  });

  it("does not quote a password from the package's values", async () => {
    const root = tempDir({
      ...chart('db', '{{ fail (print "cannot use " .Values.password) }}'),
      'ws-shared.yaml': `${LAB}    namespaces:
      shop:
        packages:
          db:
            values:
              password: swordfish
`,
    });
    await expect(generate(root)).rejects.toThrow(/cannot use \(hidden\)$/m);
  });

  it('includes one that makes the same object as another', async () => {
    const root = tempDir({
      ...chart(
        'app',
        `${configMap('a', 'b')}---\napiVersion: v1\nkind: Namespace\nmetadata: { name: shop }\n`,
      ),
      'ws-shared.yaml': labWith('{ shop: { packages: { app: , copy: { chart: app } } } }'),
    });
    await expect(generate(root)).rejects.toThrow(
      /create: false[^]*makes ConfigMap\/shop\/a, which is also in shop\/app/,
    );
  });
});
