const REMOTE = /^(?:[a-z][a-z+]*:\/\/|git::|gh:|[\w.-]+@[\w.-]+[:/]|github\.com[:/])/i;
const COMMIT = /^(?:[\da-f]{40}|[\da-f]{64})$/i;
const VERSION = /^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;

export function isRemote(reference: string): boolean {
  return REMOTE.test(reference);
}

export function isExactVersion(version: string): boolean {
  return VERSION.test(version);
}

/** A git URL is pinned by its `ref`, a download by a folder in its path. */
export function isPinned(url: string): boolean {
  const [address = '', query] = url.split('?');
  const parameters = new URLSearchParams(query);
  const ref = parameters.get('ref') ?? parameters.get('version');
  if (ref !== null) return COMMIT.test(ref) || VERSION.test(ref.replace(/^.*\//, ''));
  const isDownload = /^https?:\/\/.*\.(?:ya?ml|json)$/i.test(address);
  const folders = address.split('/').slice(3, -1);
  return isDownload && folders.some((name) => COMMIT.test(name) || VERSION.test(name));
}
