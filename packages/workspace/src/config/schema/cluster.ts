import { dnsLabel, labelValue, metadataKey } from '@ws-shared/core';
import { section } from '@ws-shared/core/checking';
import * as z from 'zod';

const HELM_RELEASE_NAME_LENGTH = 53;

export const chartsField = z
  .string()
  .min(1)
  .describe('The folder with your own charts. Default `charts`.');

const packageName = dnsLabel.max(
  HELM_RELEASE_NAME_LENGTH,
  `must have at most ${HELM_RELEASE_NAME_LENGTH} characters, as Helm demands of a release`,
);

const packageSchema = section({
  enabled: z.boolean().describe('Default `true`.'),
  chart: z
    .string()
    .regex(/^[A-Za-z0-9][\w.-]*$/, "must be the name of a chart's folder")
    .describe("A folder in `charts` or in the shared `helm/`. Default: the package's name."),
  values: z.looseObject({}).describe("The chart's values."),
});

const namespaceSchema = section({
  create: z.boolean().describe('`false` writes no Namespace object. Default `true`.'),
  labels: z.record(metadataKey, labelValue).describe("The Namespace's labels."),
  annotations: z.record(metadataKey, z.string()).describe("The Namespace's annotations."),
  packages: z
    .record(packageName, packageSchema.nullable())
    .describe('The Helm releases in the namespace, by name.'),
});

export const clusterFields = {
  namespaces: z
    .record(dnsLabel, namespaceSchema.nullable())
    .describe('The namespaces of the cluster that `generate` writes, by name.'),
  output: z
    .string()
    .min(1)
    .describe('The folder that `generate` writes the cluster to. Default `clusters/<name>`.'),
  resources: z
    .array(z.string().min(1))
    .describe("Hand-written files and folders for the cluster's kustomization, from `output`."),
  kubeVersion: z
    .string()
    .regex(/^v?\d+\.\d+(?:\.\d+)?$/, 'must be a version such as "1.34.0"')
    .describe("The Kubernetes version that charts see. Default: Helm's own."),
  apiVersions: z
    .array(z.string().regex(/^[\w.-]+(?:\/\w+){1,2}$/, 'must be like "traefik.io/v1alpha1"'))
    .describe('More API versions that charts see in `.Capabilities`.'),
};
