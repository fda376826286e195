import { entriesAt, type Resource } from '@ws-shared/manifests';

/** Without `encrypted_regex`, SOPS also encrypts what says which object this is. Flux decrypts it. */
export function isEncryptedWhole({ kind, metadata }: Resource): boolean {
  return [kind, metadata?.name, metadata?.namespace].some((text) =>
    String(text).startsWith('ENC['),
  );
}

/** The data of a ConfigMap or Secret, decoded. A value that SOPS has encrypted is null. */
export function readData(resource: Resource): Record<string, string | null> {
  const decode = (key: string, encoding: 'utf8' | 'base64'): [string, string | null][] =>
    entriesAt(resource, key).map(([name, value]) => {
      const text = String(value ?? '');
      return [name, text.startsWith('ENC[') ? null : Buffer.from(text, encoding).toString()];
    });
  return Object.fromEntries([
    ...decode('data', resource.kind === 'Secret' ? 'base64' : 'utf8'),
    ...decode('stringData', 'utf8'),
  ]);
}
