import { memoized } from '@ws-shared/collections';
import { entriesAt, type Resource } from '@ws-shared/manifests';

/** Without `encrypted_regex`, SOPS also encrypts what says which object this is. Flux decrypts it. */
export function isEncryptedWhole({ kind, metadata }: Resource): boolean {
  return [kind, metadata?.name, metadata?.namespace].some((text) =>
    String(text).startsWith('ENC['),
  );
}

/** The annotations with which an operator copies data into an object, or Flux leaves others' data in it. */
const FILLED_IN = /\/(?:reflects|replicate-from|copyFrom|convertKubeConfigFrom|autogenerate|ssa)$/;

/** Whether the cluster's ConfigMap or Secret may have more keys than its manifest. */
export function mayGainKeys({ metadata }: Resource): boolean {
  return entriesAt(metadata, 'annotations').some(([key]) => FILLED_IN.test(key));
}

/** The data of a ConfigMap or Secret, decoded. A value that SOPS has encrypted is null. */
export const readData = memoized((resource: Resource): Readonly<Record<string, string | null>> => {
  const decode = (key: string, encoding: 'utf8' | 'base64'): [string, string | null][] =>
    entriesAt(resource, key).map(([name, value]) => {
      const text = String(value ?? '');
      const decoded = Buffer.from(text, encoding).toString();
      // A generator makes a Secret of a file that is still encrypted.
      return [
        name,
        text.startsWith('ENC[') || decoded.includes('ENC[AES256_GCM,') ? null : decoded,
      ];
    });
  return Object.fromEntries([
    ...decode('data', resource.kind === 'Secret' ? 'base64' : 'utf8'),
    ...decode('stringData', 'utf8'),
  ]);
});
