import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml } from '@ws-shared/manifests';
import { kustomizeBuild, projectRoot, tempDir } from '@ws-shared/testkit';
import { applyToDisk, diskTree, planGenerate, planIngress } from '../src/index.js';

export const LAB = `version: 1
environments:
  lab:
    values:
      domains: { localDomainSuffix: lab.local.example.com, publicDomainSuffix: lab.example.com }
      tls: { enabled: true, issuer: letsencrypt }
`;

/** A folder with the environment `lab` and the shared files in the submodule's place. */
export function consumer(files = {}) {
  const root = tempDir({ 'ws-shared.yaml': LAB, ...files });
  for (const path of ['helm', 'kustomize']) {
    cpSync(join(projectRoot, path), join(root, 'libs/workspace-shared', path), { recursive: true });
  }
  return root;
}

export function apply(root, planner, request) {
  const plan = planner(diskTree(root), request);
  applyToDisk(root, plan);
  return plan;
}

export const addIngress = (root, request) => apply(root, planIngress, request);

export async function generate(root, options) {
  const plan = await planGenerate(diskTree(root), options);
  applyToDisk(root, plan);
  return plan;
}

export const changedPaths = (plan) => plan.changes.map(({ path }) => path);

export function build(root, folder, ...flags) {
  return parseYaml(kustomizeBuild(join(root, folder), ...flags), folder).filter(Boolean);
}

export const ruleHosts = (resources) =>
  resources.flatMap(({ spec }) => spec?.rules?.map(({ host }) => host) ?? []);

/** The files of a chart in the consumer's own chart folder. */
export const chart = (name, template, more = {}) => ({
  [`charts/${name}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`,
  [`charts/${name}/templates/all.yaml`]: template,
  ...Object.fromEntries(
    Object.entries(more).map(([path, text]) => [`charts/${name}/${path}`, text]),
  ),
});

export const configMap = (name, value) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  value: ${value}\n`;

/** `LAB` with namespaces, given as one line of flow style. */
export const labWith = (namespaces, more = '') => `${LAB}    namespaces: ${namespaces}\n${more}`;

export async function applyAsync(root, planner, request) {
  const plan = await planner(diskTree(root), request);
  applyToDisk(root, plan);
  return plan;
}

export const service = (name, portName = 'http', port = 80) =>
  `apiVersion: v1\nkind: Service\nmetadata:\n  name: ${name}\n  namespace: shop\nspec:\n  ports: [{ name: ${portName}, port: ${port} }]\n`;
