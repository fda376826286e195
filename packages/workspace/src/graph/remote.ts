import type { Problem } from '@ws-shared/problems';

const REMOTE = /^(?:[a-z][a-z+]*:\/\/|git::|gh:|[\w.-]+@[\w.-]+[:/]|github\.com[:/])/i;
const COMMIT = /^(?:[\da-f]{40}|[\da-f]{64})$/i;
const VERSION = /^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;

export function isRemote(reference: string): boolean {
  return REMOTE.test(reference);
}

/** Why kustomize may not hand this address to git, if it may not. */
export function addressFault(url: string): Problem | undefined {
  if (/^(?:git::)?file:/i.test(url)) {
    const message = 'this base is a folder of this machine, so no deployer can read it';
    return { message, fix: "Give a relative path, or the address of the base's server." };
  }
  const query = new URLSearchParams(url.replace(/^[^?]*/, ''));
  const refs = [...query.getAll('ref'), ...query.getAll('version')];
  if (!refs.some((ref) => ref.startsWith('-'))) return undefined;
  return { message: 'git would read this ref as an option', fix: 'Name a branch, tag or commit.' };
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
