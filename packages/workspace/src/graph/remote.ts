const REMOTE = /^(?:[a-z][a-z+]*:\/\/|git::|gh:|[\w.-]+@[\w.-]+[:/]|github\.com[:/])/i;
const COMMIT = /^(?:[\da-f]{40}|[\da-f]{64})$/i;
const VERSION = /^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;

export function isRemote(reference: string): boolean {
  return REMOTE.test(reference);
}

export function isExactVersion(version: string): boolean {
  return VERSION.test(version);
}

/** The texts that may pin an address: a git URL's `ref`, or the folders in a download's path. */
function pins(url: string): string[] {
  const [address = '', query] = url.split('?');
  const parameters = new URLSearchParams(query);
  const ref = parameters.get('ref') ?? parameters.get('version');
  if (ref !== null) return [ref];
  const isDownload = /^https?:\/\/.*\.(?:ya?ml|json)$/i.test(address);
  return isDownload ? address.split('/').slice(3, -1) : [];
}

export function namesCommit(url: string): boolean {
  return pins(url).some((pin) => COMMIT.test(pin));
}

export function isPinned(url: string): boolean {
  return namesCommit(url) || pins(url).some((pin) => VERSION.test(pin.replace(/^.*\//, '')));
}
