import { didYouMean } from '@ws-shared/problems';
import { LABEL_VALUE, OBJECT_NAME, QUALIFIED_NAME, quoted } from '../../ingress/formats.js';
import {
  choosing,
  forAll,
  forItems,
  identityOf,
  matching,
  refuseRepeats,
  within,
  type Checks,
  type Field,
} from '../field.js';
import { DNS_LABEL, INNER_PATH, IP_ADDRESS, notNegative, present } from './common.js';

const containersIn = (pod: Field): Field[] => [
  ...pod.at('containers').items,
  ...pod.at('initContainers').items,
];

function mounts(pod: Field): void {
  const [volumes, claims] = [pod.at('volumes'), pod.root.at('spec', 'volumeClaimTemplates')];
  const names = [
    ...volumes.items.map((volume) => volume.at('name')),
    ...claims.items.map((claim) => claim.at('metadata', 'name')),
  ];
  if ([volumes, claims, ...names].some(({ isUnknown }) => isUnknown)) return;
  const known = names.flatMap(({ text }) => text ?? []);
  const uses = containersIn(pod).flatMap((container) => [
    ...container.at('volumeMounts').items,
    ...container.at('volumeDevices').items,
  ]);
  for (const name of uses.map((use) => use.at('name'))) {
    if (name.text === undefined || known.includes(name.text)) continue;
    const fix = known.length > 0 ? didYouMean(name.text, known) : 'Add it under volumes.';
    name.refuse(`is ${quoted(name.text)}, but the pod has no such volume`, fix, { isLack: true });
  }
}

function hostPorts(pod: Field): void {
  const ports = pod.at('containers').items.flatMap((container) => container.at('ports').items);
  const bound = ports.filter((port) => port.at('hostPort').number);
  refuseRepeats(bound, 'the host port of another', (port) =>
    identityOf(port.at('hostPort'), port.at('protocol'), port.at('hostIP')),
  );
  for (const port of pod.at('hostNetwork').value === true ? bound : []) {
    if (port.at('containerPort').isNot(port.at('hostPort').number))
      port.at('hostPort').refuse('must equal containerPort on the host network');
  }
}

function podSpec(pod: Field): void {
  const names = (list: Field[]): Field[] => list.map((one) => one.at('name'));
  refuseRepeats(names(containersIn(pod)), 'the name of another container');
  refuseRepeats(names(pod.at('volumes').items), 'the name of another volume');
  refuseRepeats(pod.at('topologySpreadConstraints').items, 'another constraint', (one) =>
    identityOf(one.at('topologyKey'), one.at('whenUnsatisfiable')),
  );
  mounts(pod);
  hostPorts(pod);
  if (pod.at('dnsPolicy').text === 'None')
    pod.at('dnsConfig', 'nameservers').require('with "dnsPolicy: None"');
  if (pod.at('hostPID').value === true && pod.at('shareProcessNamespace').value === true)
    pod.at('shareProcessNamespace').refuse('cannot be true beside hostPID');
  if (pod.at('serviceAccountName').isAbsent) pod.at('serviceAccount').match(OBJECT_NAME);
  pod.at('ephemeralContainers').forbid('in a manifest');
}

function toleration(one: Field): void {
  const operator = one.at('operator');
  one.at('key').match(QUALIFIED_NAME);
  if (one.at('key').isAbsent && operator.isNot('Exists'))
    operator.refuse('must be Exists in a toleration without a key');
  if (operator.text === 'Exists') one.at('value').forbid('with the operator Exists');
  else one.at('value').match(LABEL_VALUE);
  if (one.at('effect').isNot('NoExecute'))
    one.at('tolerationSeconds').forbid('unless the effect is NoExecute');
}

export const POD_CHECKS: Checks = {
  PodSpec: podSpec,
  Toleration: toleration,
  ...forAll(
    'PodSpec.serviceAccountName PodSpec.priorityClassName PodSpec.nodeName PodSpec.runtimeClassName',
    matching(OBJECT_NAME),
  ),
  ...forAll('PodSpec.hostname PodSpec.subdomain Volume.name', matching(DNS_LABEL)),
  'PodSpec.activeDeadlineSeconds': within(1),
  'PodOS.name': choosing('linux', 'windows'),
  'HostAlias.ip': matching(IP_ADDRESS),
  'HostAlias.hostnames': forItems(present(OBJECT_NAME)),
  'PodDNSConfig.nameservers'(servers) {
    servers.items.forEach(present(IP_ADDRESS));
    servers.at(3).forbid('since a pod takes at most three');
  },
  PodDNSConfigOption: (option) => option.at('name').require(),
  'PodSecurityContext.supplementalGroups': forItems(within(0, 2 ** 31 - 1)),
  'Sysctl.name': matching({
    fits: (text) => /^[a-z0-9](?:[-\w./]*[a-z0-9])?$/.test(text),
    rule: 'a name such as net.ipv4.ip_forward',
  }),
  ...forAll('PreferredSchedulingTerm WeightedPodAffinityTerm', (term) => {
    term.at('weight').require();
    term.at('weight').within(1, 100);
  }),
  'PodAffinityTerm.topologyKey': matching(QUALIFIED_NAME),
  'PodAffinityTerm.namespaces': forItems(present(DNS_LABEL)),
  TopologySpreadConstraint(constraint) {
    constraint.at('maxSkew').require();
    constraint.at('maxSkew').within(1);
    constraint.at('minDomains').within(1);
  },

  // A volume without a source is an empty folder.
  Volume: (volume) =>
    volume.atMostOne(volume.entries.flatMap(({ key }) => (key === 'name' ? [] : key))),
  VolumeProjection: (source) => source.atMostOne(source.entries.map(({ key }) => key)),
  SecretVolumeSource: (source) => source.at('secretName').require(),
  ...forAll('ConfigMapVolumeSource ConfigMapProjection SecretProjection', (source) =>
    source.at('name').require(),
  ),
  ...forAll(
    `SecretVolumeSource.defaultMode ConfigMapVolumeSource.defaultMode KeyToPath.mode
    ProjectedVolumeSource.defaultMode DownwardAPIVolumeSource.defaultMode DownwardAPIVolumeFile.mode`,
    (mode) => {
      if (mode.number !== undefined && (mode.number < 0 || mode.number > 0o777))
        mode.refuse(
          `must be from 0 to 0777 (511), but is ${mode.number}`,
          'Write an octal mode with a leading zero.',
        );
    },
  ),
  ...forAll(
    'KeyToPath.path DownwardAPIVolumeFile.path ServiceAccountTokenProjection.path',
    matching(INNER_PATH),
  ),
  DownwardAPIVolumeFile: (file) => file.exactlyOne(['fieldRef', 'resourceFieldRef']),
  'ServiceAccountTokenProjection.expirationSeconds': within(600, 2 ** 32),
  'EmptyDirVolumeSource.sizeLimit': notNegative,
  ...forAll(
    'HostPathVolumeSource.path LocalVolumeSource.path',
    matching({ fits: (text) => !text.split('/').includes('..'), rule: 'a path without ".."' }),
  ),
  'NFSVolumeSource.path': matching({
    fits: (text) => text.startsWith('/'),
    rule: 'an absolute path',
  }),
  EphemeralVolumeSource: (source) => source.at('volumeClaimTemplate').require(),
};
