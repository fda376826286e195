import { OBJECT_NAME, QUALIFIED_NAME } from '../../ingress/formats.js';
import {
  forAll,
  forItems,
  identityOf,
  matching,
  refuseRepeats,
  within,
  type Checks,
  type Field,
} from '../field.js';
import { CIDR, DNS_LABEL, IP_ADDRESS, portNumber, portNumberOrName, present } from './common.js';

function servicePorts(spec: Field): void {
  const ports = spec.at('ports').items;
  const names = ports.map((port) => port.at('name'));
  if (ports.length > 1) for (const name of names) name.require('where a Service has several ports');
  refuseRepeats(names, 'the name of another port');
  for (const key of ['port', 'nodePort']) {
    refuseRepeats(ports, `the ${key} and protocol of another port`, (port) =>
      port.at(key).number ? identityOf(port.at(key), port.at('protocol')) : undefined,
    );
  }
  for (const port of spec.at('type').isNot(undefined, 'ClusterIP') ? [] : ports) {
    if (port.at('nodePort').number && !spec.at('type').isUnknown)
      port.at('nodePort').forbid('in a Service of the type ClusterIP');
  }
}

function service(spec: Field): void {
  const [type, address] = [spec.at('type'), spec.at('clusterIP')];
  const first = address.isAbsent ? spec.at('clusterIPs', 0) : address;
  servicePorts(spec);
  if (type.text === 'ExternalName') {
    spec.at('externalName').require('with the type ExternalName');
    const fits = (text: string): boolean => OBJECT_NAME.fits(text.replace(/\.$/, ''));
    spec.at('externalName').match({ ...OBJECT_NAME, fits });
    for (const key of ['clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy'])
      spec.at(key).forbid('with the type ExternalName');
  } else if (first.isNot('None')) {
    if (!type.isUnknown) spec.at('ports').require('unless the Service is headless');
    first.match(IP_ADDRESS);
  } else if (type.text === 'LoadBalancer' || type.text === 'NodePort') {
    first.refuse(`may not be None with the type ${type.text}`);
  }
  if (type.isNot('LoadBalancer')) {
    for (const key of [
      'loadBalancerSourceRanges',
      'loadBalancerClass',
      'allocateLoadBalancerNodePorts',
    ])
      spec.at(key).forbid('unless the type is LoadBalancer');
  }
  if (type.isNot('LoadBalancer', 'NodePort') && spec.at('externalIPs').isAbsent)
    spec.at('externalTrafficPolicy').forbid('in a Service that is not reached from outside');
  refuseRepeats(spec.at('ipFamilies').items, 'another family');
}

export const NETWORK_CHECKS: Checks = {
  Service: (one) => one.at('spec').require(),
  ServiceSpec: service,
  ServicePort(port) {
    portNumber(port.at('port'));
    port.at('nodePort').within(0, 65535);
    if (port.at('targetPort').value !== 0) portNumberOrName(port.at('targetPort'));
  },
  ...forAll(
    'ServicePort.name EndpointPort.name discovery.v1.EndpointPort.name',
    matching(DNS_LABEL),
  ),
  ...forAll('ServicePort.appProtocol ServiceSpec.loadBalancerClass', matching(QUALIFIED_NAME)),
  'ServiceSpec.externalIPs': forItems(present(IP_ADDRESS)),
  'ServiceSpec.loadBalancerSourceRanges': forItems(
    present({ ...CIDR, fits: (text) => CIDR.fits(text.trim()) }),
  ),
  'ClientIPConfig.timeoutSeconds'(timeout) {
    if (timeout.root.at('spec', 'sessionAffinity').text === 'ClientIP') timeout.within(1, 86400);
  },
  'EndpointAddress.ip': matching(IP_ADDRESS),
  EndpointPort: (port) => portNumber(port.at('port')),
  'Endpoint.addresses'(addresses) {
    if (addresses.root.at('addressType').text?.startsWith('IP'))
      addresses.items.forEach(present(IP_ADDRESS));
  },

  NetworkPolicyPeer(peer) {
    const selectors = ['podSelector', 'namespaceSelector'];
    for (const key of selectors) peer.atMostOne([key, 'ipBlock']);
    if (selectors.every((key) => peer.at(key).isAbsent)) peer.exactlyOne([...selectors, 'ipBlock']);
  },
  NetworkPolicyPort(one) {
    const port = one.at('port');
    portNumberOrName(port);
    if (port.number !== undefined) within(port.number, 65535)(one.at('endPort'));
    else if (!port.isUnknown) one.at('endPort').forbid('unless port is a number');
  },
  'NetworkPolicySpec.policyTypes': (types) => types.at(2).forbid('since there are two types'),
  'IPBlock.cidr': matching(CIDR),
  'IPBlock.except': forItems(present(CIDR)),
  IngressClassSpec(spec) {
    spec.at('controller').require();
    spec.at('controller').match({
      fits: (text) => text.length <= 250 && OBJECT_NAME.fits(/^([^/]+)\/./.exec(text)?.[1] ?? ''),
      rule: 'a domain and a path, such as traefik.io/ingress-controller',
    });
  },
};
