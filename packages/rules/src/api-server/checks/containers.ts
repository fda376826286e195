import { OBJECT_NAME, PORT_NAME, QUALIFIED_NAME, type Format } from '../../ingress/formats.js';
import { forAll, matching, refuseRepeats, within, type Checks, type Field } from '../field.js';
import { quantityOf } from '../quantity.js';
import {
  DATA_KEY,
  DNS_LABEL,
  INNER_PATH,
  notNegative,
  portNumber,
  portNumberOrName,
} from './common.js';

const VARIABLE_NAME: Format = {
  fits: (text) => /^[ -<>-~]+$/.test(text),
  rule: 'printable ASCII without "="',
};

const STANDARD_RESOURCE = /^(?:cpu|memory|ephemeral-storage|hugepages-.+)$/;

const POD_FIELDS = ['metadata.name', 'metadata.namespace', 'metadata.uid'];
const FIELDS_FOR_FILES = [...POD_FIELDS, 'metadata.labels', 'metadata.annotations'];
const FIELDS_FOR_VARIABLES = [
  ...POD_FIELDS,
  ...['spec.nodeName', 'spec.serviceAccountName'],
  ...['status.hostIP', 'status.hostIPs', 'status.podIP', 'status.podIPs'],
];

function resources(all: Field): void {
  for (const amount of [...all.at('limits').entries, ...all.at('requests').entries]) {
    const { key } = amount;
    notNegative(amount);
    if (!STANDARD_RESOURCE.test(key) && !(key.includes('/') && QUALIFIED_NAME.fits(key)))
      amount.refuse('is no resource of a container', 'Use cpu, memory or a name with a domain.');
  }
  for (const request of all.at('requests').entries) {
    const limit = all.at('limits', request.key);
    const [asked, most] = [quantityOf(request.value), quantityOf(limit.value)];
    const isExact = /\/|^hugepages-/.test(request.key) && !request.key.includes('kubernetes.io/');
    if (isExact) limit.require('beside a request for it');
    if (asked === undefined || most === undefined) continue;
    if (asked > most || (isExact && asked < most)) {
      const relation = asked > most ? 'is above' : 'must equal';
      request.refuse(
        `(${request.value}) ${relation} its limit (${limit.value})`,
        'Change the request or the limit.',
      );
    }
  }
}

function container(one: Field): void {
  one.at('name').match(DNS_LABEL);
  one.at('image').require();
  const namesIn = (list: string, key: string): Field[] =>
    one.at(list).items.map((it) => it.at(key));
  refuseRepeats(namesIn('ports', 'name'), 'the name of another port');
  refuseRepeats(namesIn('volumeMounts', 'mountPath'), 'the path of another mount');
  if (one.parent.key === 'initContainers' && one.at('restartPolicy').isNot('Always')) {
    for (const key of ['lifecycle', 'livenessProbe', 'readinessProbe', 'startupProbe'])
      one.at(key).forbid('in an init container without "restartPolicy: Always"');
  }
  for (const propagation of namesIn('volumeMounts', 'mountPropagation')) {
    if (propagation.text === 'Bidirectional' && one.at('securityContext', 'privileged').isNot(true))
      propagation.refuse('can be Bidirectional only in a privileged container');
  }
}

function probe(one: Field): void {
  one.exactlyOne(['exec', 'httpGet', 'tcpSocket', 'grpc']);
  for (const number of one.entries) number.within(0);
  const grace = one.at('terminationGracePeriodSeconds');
  if (one.key === 'readinessProbe') return grace.forbid('in a readiness probe');
  grace.within(1);
  if (one.at('successThreshold').isNot(undefined, 0, 1))
    one.at('successThreshold').refuse(`must be 1 in a ${one.key}`);
}

function securityContext(context: Field): void {
  const escalation = context.at('allowPrivilegeEscalation');
  if (escalation.value !== false) return;
  if (context.at('privileged').value === true)
    escalation.refuse('cannot be false in a privileged container');
  if (context.at('capabilities', 'add').items.some(({ text }) => text === 'CAP_SYS_ADMIN'))
    escalation.refuse('cannot be false beside the capability CAP_SYS_ADMIN');
}

export const CONTAINER_CHECKS: Checks = {
  Container: container,
  ResourceRequirements: resources,
  Probe: probe,
  SecurityContext: securityContext,
  ContainerPort(port) {
    port.at('name').match(PORT_NAME);
    portNumber(port.at('containerPort'));
    port.at('hostPort').within(0, 65535);
  },
  EnvVar: (variable) => variable.atMostOne(['value', 'valueFrom']),
  ...forAll('EnvVar.name EnvFromSource.prefix', matching(VARIABLE_NAME)),
  EnvVarSource: (source) =>
    source.exactlyOne([
      'secretKeyRef',
      'configMapKeyRef',
      'fieldRef',
      'resourceFieldRef',
      'fileKeyRef',
    ]),
  EnvFromSource: (source) => source.exactlyOne(['configMapRef', 'secretRef']),
  ...forAll('SecretKeySelector ConfigMapKeySelector SecretEnvSource ConfigMapEnvSource', (one) => {
    one.at('name').require();
    // The API server overlooks a final hyphen in the name of a whole source.
    const fits = (text: string): boolean => OBJECT_NAME.fits(text.replace(/.-$/, 'a'));
    one.at('name').match(one.key.endsWith('KeyRef') ? OBJECT_NAME : { ...OBJECT_NAME, fits });
    one.at('key').match(DATA_KEY);
  }),
  ObjectFieldSelector(selector) {
    selector.at('apiVersion').choose('v1');
    const path = selector.at('fieldPath');
    if (/^metadata\.(?:labels|annotations)\['.+'\]$|^spec\.host$/.test(path.text ?? '')) return;
    path.choose(...(selector.parent.key === 'valueFrom' ? FIELDS_FOR_VARIABLES : FIELDS_FOR_FILES));
  },
  'ResourceFieldSelector.resource': matching({
    fits: (text) => STANDARD_RESOURCE.test(/^(?:limits|requests)\.(.*)/.exec(text)?.[1] ?? ''),
    rule: 'a limit or a request, such as limits.memory',
  }),
  'ResourceFieldSelector.divisor'(divisor) {
    const isCpu = divisor.parent.at('resource').text?.endsWith('.cpu');
    const powers = [0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1000 ** power, 1024 ** power]);
    if (
      ![0, ...(isCpu === false ? [] : [0.001]), ...(isCpu ? [1] : powers)].includes(
        quantityOf(divisor.value) ?? 0,
      )
    )
      divisor.refuse(isCpu ? 'must be 1 or 1m' : 'must be one unit, such as 1, 1k or 1Mi');
  },
  VolumeMount: (mount) => mount.atMostOne(['subPath', 'subPathExpr']),
  ...forAll('VolumeMount.subPath VolumeMount.subPathExpr', matching(INNER_PATH)),
  LifecycleHandler: (handler) => handler.exactlyOne(['exec', 'httpGet', 'tcpSocket', 'sleep']),
  ExecAction: (action) => action.at('command').require(),
  ...forAll('HTTPGetAction.port TCPSocketAction.port', portNumberOrName),
  GRPCAction: (action) => portNumber(action.at('port')),
  'HTTPHeader.name': matching({
    fits: (text) => /^[-A-Za-z0-9]+$/.test(text),
    rule: 'letters, digits and hyphens',
  }),
  ...forAll(
    `SecurityContext.runAsUser SecurityContext.runAsGroup PodSecurityContext.runAsUser
    PodSecurityContext.runAsGroup PodSecurityContext.fsGroup`,
    within(0, 2 ** 31 - 1),
  ),
  ...forAll('SeccompProfile AppArmorProfile', (profile) => {
    const [type, file] = [profile.at('type'), profile.at('localhostProfile')];
    if (type.text === 'Localhost' && file.value === undefined)
      file.require('with the type Localhost');
    if (type.isNot('Localhost')) file.forbid('unless the type is Localhost');
  }),
};
