// Roles, webhooks, CRDs and the other kinds that set a cluster up.
import { OBJECT_NAME, PATH_SEGMENT } from '../../ingress/formats.js';
import {
  choosing,
  forAll,
  forItems,
  matching,
  refuseRepeats,
  within,
  type Checks,
  type Field,
} from '../field.js';
import { DNS_LABEL, present } from './common.js';

const RBAC = 'rbac.authorization.k8s.io';

const isKind = (one: Field, kind: string): boolean => one.root.at('kind').text === kind;

function policyRule(rule: Field): void {
  const urls = rule.at('nonResourceURLs');
  if (isKind(rule, 'Role')) urls.forbid('in a Role');
  for (const key of ['apiGroups', 'resources']) {
    if (urls.isAbsent) rule.at(key).require();
    else rule.atMostOne([key, 'nonResourceURLs']);
  }
}

function subject(one: Field): void {
  const [kind, group] = [one.at('kind'), one.at('apiGroup')];
  kind.choose('ServiceAccount', 'User', 'Group');
  if (kind.isNot('ServiceAccount')) return group.choose(RBAC);
  if (kind.isUnknown) return;
  one.at('name').match(OBJECT_NAME);
  group.forbid('for a ServiceAccount');
  if (isKind(one, 'ClusterRoleBinding')) one.at('namespace').require('in a ClusterRoleBinding');
}

function webhook(one: Field): void {
  one.at('name').match({
    fits: (text) => OBJECT_NAME.fits(text) && text.split('.').length > 2,
    rule: 'a domain of at least three parts',
  });
  one.at('sideEffects').choose('None', 'NoneOnDryRun');
  one.at('timeoutSeconds').within(1, 30);
  one.at('reinvocationPolicy').choose('Never', 'IfNeeded');
  const versions = one.at('admissionReviewVersions');
  if (versions.isSet && versions.items.every((version) => version.isNot('v1', 'v1beta1')))
    versions.refuse('must include v1');
  refuseRepeats(versions.items, 'another version');
  versions.items.forEach(present(DNS_LABEL));
}

function admissionRule(rule: Field): void {
  for (const key of ['operations', 'apiGroups', 'apiVersions', 'resources']) {
    const { items } = rule.at(key);
    rule.at(key).require();
    if (key !== 'resources' && items.length > 1 && items.some(({ text }) => text === '*'))
      rule.at(key).refuse('may not have another item beside "*"');
    if (key !== 'apiGroups') for (const item of items) item.require();
  }
  rule.at('scope').choose('Cluster', 'Namespaced', '*');
}

/** Requires the object's name to be the values of the given fields, joined by dots. */
function namedAfter(object: Field, ...parts: Field[]): void {
  if (parts.every(({ text }) => text))
    object.at('metadata', 'name').choose(parts.map(({ text }) => text).join('.'));
}

function definition(crd: Field): void {
  const spec = crd.at('spec');
  namedAfter(crd, spec.at('names', 'plural'), spec.at('group'));
  spec.at('scope').choose('Namespaced', 'Cluster');
  const versions = spec.at('versions');
  const stored = versions.items.map((version) => version.at('storage'));
  const isKnown = versions.isSet && !stored.some(({ isUnknown }) => isUnknown);
  if (isKnown && stored.filter(({ value }) => value === true).length !== 1)
    versions.refuse('must have exactly one version with "storage: true"');
  refuseRepeats(
    versions.items.map((version) => version.at('name')),
    'another version',
  );
}

export const CLUSTER_CHECKS: Checks = {
  PolicyRule: policyRule,
  'rbac.v1.Subject': subject,
  RoleRef(role) {
    role.at('apiGroup').choose(RBAC);
    role.at('kind').choose(...(isKind(role, 'RoleBinding') ? ['Role'] : []), 'ClusterRole');
    role.at('name').match(PATH_SEGMENT);
  },
  AggregationRule: (rule) => rule.at('clusterRoleSelectors').require(),
  ...forAll('MutatingWebhook ValidatingWebhook', webhook),
  ...forAll(
    'MutatingWebhookConfiguration.webhooks ValidatingWebhookConfiguration.webhooks',
    (all) =>
      refuseRepeats(
        all.items.map((one) => one.at('name')),
        'the name of another webhook',
      ),
  ),
  ...forAll('RuleWithOperations NamedRuleWithOperations', admissionRule),
  'admissionregistration.v1.WebhookClientConfig'(config) {
    config.exactlyOne(['service', 'url']);
    config.at('url').match({ fits: (text) => text.startsWith('https://'), rule: 'an https URL' });
    config.at('service', 'port').within(1, 65535);
    config.at('service', 'path').match({
      fits: (text) =>
        text.startsWith('/') &&
        text
          .slice(1)
          .replace(/\/$/, '')
          .split('/')
          .every((step) => text === '/' || OBJECT_NAME.fits(step)),
      rule: 'an absolute path of lower-case words',
    });
  },
  CustomResourceDefinition: definition,
  'CustomResourceDefinitionNames.shortNames': forItems(present(DNS_LABEL)),
  'CustomResourceDefinitionNames.singular': matching(DNS_LABEL),
  'CustomResourceColumnDefinition.type': choosing('string', 'integer', 'number', 'boolean', 'date'),
  APIService: (one) => namedAfter(one, one.at('spec', 'version'), one.at('spec', 'group')),
  'APIServiceSpec.groupPriorityMinimum': within(1, 20000),
  'APIServiceSpec.versionPriority': within(1, 1000),
  PriorityClass(one) {
    if (one.at('metadata', 'name').text?.startsWith('system-') === false)
      one.at('value').within(-(2 ** 31), 1e9);
  },
  'RuntimeClass.handler': matching(DNS_LABEL),
  'CSIDriverSpec.fsGroupPolicy': choosing('File', 'None', 'ReadWriteOnceWithFSType'),
  'CSIDriverSpec.volumeLifecycleModes': forItems(choosing('Persistent', 'Ephemeral')),
};
