// What Gateway API demands of a Gateway's fields together. The bundled schemas check single fields.
import { isIP } from 'node:net';
import { field, listAt, textAt } from '@ws-shared/manifests';
import { HOST, misfit } from '../../ingress/formats.js';
import type { Fault } from '../faults.js';
import { child, faultIf, has, items, repeated, type Part } from './parts.js';

function listenerFaults(listener: Part): Fault[] {
  const protocol = textAt(listener.value, 'protocol') ?? '';
  const tls = child(listener, 'tls');
  const terminates = (textAt(tls.value, 'mode') ?? 'Terminate') === 'Terminate';
  const hasCertificate =
    listAt(tls.value, 'certificateRefs').length +
      Object.keys(field(tls.value, 'options') ?? {}).length >
    0;
  const isRaw = protocol === 'TCP' || protocol === 'UDP';
  const notFor = `does not go with the protocol ${protocol}`;
  if (tls.value !== undefined && (isRaw || protocol === 'HTTP')) {
    return faultIf(true, tls, notFor, 'Remove it, or change the protocol.');
  }
  return [
    ...faultIf(
      isRaw && has(listener, 'hostname'),
      child(listener, 'hostname'),
      notFor,
      'Remove it.',
    ),
    ...faultIf(
      protocol === 'HTTPS' && !terminates,
      child(tls, 'mode'),
      notFor,
      'Use the protocol TLS.',
    ),
    ...faultIf(
      protocol === 'TLS' && tls.value === undefined,
      listener,
      'has the protocol TLS, but no tls',
      'Add tls.mode.',
    ),
    ...faultIf(
      tls.value !== undefined && terminates && !hasCertificate,
      tls,
      'ends TLS, but has no certificateRefs',
      'Add one.',
    ),
  ];
}

function addressFaults(address: Part): Fault[] {
  const type = textAt(address.value, 'type') ?? 'IPAddress';
  const part = child(address, 'value');
  if (typeof part.value !== 'string') return [];
  return [
    ...faultIf(type === 'IPAddress' && isIP(part.value) === 0, part, 'must be an IP address'),
    ...(type === 'Hostname' ? misfit(part.value, HOST, part.path) : []),
  ];
}

export function gatewayFaults(value: unknown): Fault[] {
  const spec = child({ value, path: [] }, 'spec');
  const listeners = child(spec, 'listeners');
  return [
    ...items(listeners).flatMap(listenerFaults),
    ...repeated(listeners, 'name'),
    ...repeated(listeners, 'port, protocol and hostname', (listener) =>
      ['port', 'protocol', 'hostname'].map((key) => field(listener, key)),
    ),
    ...items(spec, 'addresses').flatMap(addressFaults),
    ...repeated(child(spec, 'addresses'), 'value'),
    ...repeated(child(spec, 'tls', 'frontend', 'perPort'), 'port'),
  ];
}
