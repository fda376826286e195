import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { tempDir, writeFiles } from '@ws-shared/testkit';
import fc from 'fast-check';
import { onTestFinished, vi } from 'vitest';
import { validateOrRecall } from '../../src/answer.js';

export const configMap = (name, value = 'v') =>
  toYaml({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { key: value } });

export const middleware = (name, namespace = 'web') =>
  toYaml({
    apiVersion: 'traefik.io/v1alpha1',
    kind: 'Middleware',
    metadata: { name, namespace },
    spec: { compress: {} },
  });

export function ingress(name, host, router = {}) {
  const annotations = Object.fromEntries(
    Object.entries(router).map(([key, value]) => [
      `traefik.ingress.kubernetes.io/router.${key}`,
      value,
    ]),
  );
  const backend = { service: { name, port: { number: 80 } } };
  return toYaml({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name, namespace: 'web', annotations },
    spec: { rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }] },
  });
}

/** A kustomization that lists the given files, and the files. */
export function overlay(folder, files, settings = {}) {
  const { resources = [], ...rest } = settings;
  return {
    [`${folder}/kustomization.yaml`]: toYaml({
      resources: [...resources, ...Object.keys(files)],
      ...rest,
    }),
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text])),
  };
}

export function chart(folder, template) {
  return {
    [`${folder}/Chart.yaml`]: `apiVersion: v2\nname: ${folder.split('/').pop()}\nversion: 1.0.0\n`,
    [`${folder}/values.yaml`]: '{}\n',
    [`${folder}/templates/all.yaml`]: template,
  };
}

export const reportOf = async (root, options = {}) =>
  (await validateOrRecall(root, options)).report;

/** The names of the queries that a run could not take from the cache. */
export async function queriesOf(root, options = {}) {
  const names = [];
  await reportOf(root, { ...options, onQuery: (name) => names.push(name) });
  return names;
}
export const pathsOf = (report) => report.overlays.map(({ path }) => path);
export const rebuilt = (report) =>
  report.overlays.filter(({ cached }) => !cached).map(({ path }) => path);
export const rulesOf = (report) => report.findings.map(({ rule, overlay }) => `${rule} ${overlay}`);

// Few names, so that routes collide and references are met about as often as not.
export const anyHost = fc.constantFrom(
  'a.example.com',
  'a.example.com',
  'b.example.com',
  '_.example.com',
);
const anyGuard = fc.constantFrom({}, { middlewares: 'web-sso@kubernetescrd' });

/** Each gives a function from a name to a manifest. */
export const anyIngress = fc.tuple(anyHost, anyGuard).map(
  ([host, router]) =>
    (name) =>
      ingress(name, host, router),
);
export const anyMiddleware = fc.constantFrom('sso', 'zip').map((which) => () => middleware(which));

/** Makes one of the choices again. */
export const anyEdit = (choices) =>
  fc.oneof(
    ...Object.entries(choices).map(([key, choice]) => choice.map((value) => ({ [key]: value }))),
  );

export function replaceFiles(root, files) {
  for (const name of readdirSync(root))
    if (name !== '.git') rmSync(join(root, name), { recursive: true });
  writeFiles(root, files);
}

export function setEnv(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Puts a shell script ahead of a tool for this test. In it, `real` runs the tool itself. */
export function standIn(tool, script) {
  const folder = tempDir({
    [tool]: `#!/bin/sh\nreal() { PATH="\${PATH#*:}" ${tool} "$@"; }\n${script}\n`,
  });
  chmodSync(join(folder, tool), 0o755);
  setEnv('PATH', `${folder}${delimiter}${process.env.PATH}`);
  return folder;
}

/** An address that git takes for a local folder until the test ends, so that no server is asked. */
export function asRemote(folder) {
  const count = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  vi.stubEnv(`GIT_CONFIG_KEY_${count}`, 'url.file:///.insteadOf');
  vi.stubEnv(`GIT_CONFIG_VALUE_${count}`, 'ssh://git@bases.invalid/');
  vi.stubEnv('GIT_CONFIG_COUNT', `${count + 1}`);
  onTestFinished(() => vi.unstubAllEnvs());
  return `ssh://git@bases.invalid${folder}`;
}
