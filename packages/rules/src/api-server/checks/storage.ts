// Claims and volumes, and the two kinds that hold data.
import { OBJECT_NAME, QUALIFIED_NAME } from '../../ingress/formats.js';
import { choosing, forAll, matching, type Checks, type Field } from '../field.js';
import { quantityOf } from '../quantity.js';
import { fieldsOf } from '../types.js';
import { DATA_KEY, keysMatching } from './common.js';

const MAX_DATA_BYTES = 1024 * 1024;

/** The keys that each type of Secret needs. Of each inner list, one is enough. */
const SECRET_KEYS = new Map([
  ['kubernetes.io/tls', [['tls.crt'], ['tls.key']]],
  ['kubernetes.io/dockerconfigjson', [['.dockerconfigjson']]],
  ['kubernetes.io/dockercfg', [['.dockercfg']]],
  ['kubernetes.io/basic-auth', [['username', 'password']]],
  ['kubernetes.io/ssh-auth', [['ssh-privatekey']]],
]);

/** The fields of a PersistentVolume's spec that say where its data is. */
export function volumeSources(): string[] {
  return [...fieldsOf('PersistentVolumeSpec')].flatMap(([key, { type }]) =>
    type.form === 'struct' && type.name.endsWith('Source') ? key : [],
  );
}

function data(object: Field, textKey: string, bytesKey: string): void {
  const sizes = new Map<string, number>();
  for (const [key, encoding] of [
    [bytesKey, 'base64'],
    [textKey, 'utf8'],
  ] as const) {
    keysMatching(DATA_KEY)(object.at(key));
    for (const entry of object.at(key).entries)
      sizes.set(entry.key, Buffer.byteLength(entry.text ?? '', encoding));
  }
  const size = [...sizes.values()].reduce((sum, one) => sum + one, 0);
  if (size > MAX_DATA_BYTES)
    object.refuse(`holds ${size} bytes, and the limit is ${MAX_DATA_BYTES}`, 'Split it.');
}

function secret(one: Field): void {
  data(one, 'stringData', 'data');
  const type = one.at('type');
  const lacks = (key: string): boolean =>
    ['data', 'stringData'].every((map) => one.at(map, key).value === undefined);
  for (const keys of SECRET_KEYS.get(type.text ?? '') ?? []) {
    if (keys.every(lacks))
      type.refuse(`is ${type.text}, which needs the key ${keys.join(' or ')}`, 'Add the key.', {
        isLack: true,
      });
  }
  if (type.text === 'kubernetes.io/service-account-token')
    one.at('metadata', 'annotations', 'kubernetes.io/service-account.name').require('in a token');
}

function sizeAndModes(spec: Field, size: Field): void {
  const modes = spec.at('accessModes');
  modes.require();
  size.require();
  if ((quantityOf(size.value) ?? 1) <= 0) size.refuse('must be above zero');
  const names = new Set(modes.items.flatMap(({ text }) => text ?? []));
  if (names.has('ReadWriteOncePod') && names.size > 1)
    modes.refuse('may not have another mode beside ReadWriteOncePod');
  spec.at('storageClassName').match(OBJECT_NAME);
}

export const STORAGE_CHECKS: Checks = {
  Secret: secret,
  ConfigMap(one) {
    data(one, 'data', 'binaryData');
    for (const entry of one.at('binaryData').entries)
      if (one.at('data', entry.key).isSet) entry.refuse('is a key of data too');
  },
  ...forAll('PersistentVolumeClaim PersistentVolume', (one) => one.at('spec').require()),
  PersistentVolumeClaimSpec: (spec) =>
    sizeAndModes(spec, spec.at('resources', 'requests', 'storage')),
  PersistentVolumeSpec(spec) {
    sizeAndModes(spec, spec.at('capacity', 'storage'));
    spec.atMostOne(volumeSources());
    if (volumeSources().every((key) => spec.at(key).isAbsent))
      spec.refuse('needs a source, such as csi, nfs or local', 'Add one.', { isLack: true });
    if (spec.at('local').isSet) spec.at('nodeAffinity').require('in a local volume');
  },
  VolumeNodeAffinity: (affinity) => affinity.at('required').require(),
  'StorageClass.provisioner': matching({
    ...QUALIFIED_NAME,
    fits: (text) => QUALIFIED_NAME.fits(text.toLowerCase()),
  }),
  'StorageClass.reclaimPolicy': choosing('Delete', 'Retain'),
};
