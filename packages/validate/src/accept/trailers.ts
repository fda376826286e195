// A finding about a change is gone once that is merged, so a commit's message can accept it.
import { git } from '@ws-shared/system/git';
import type { Entry, Subject } from './acceptance.js';

const KEY = 'Accept-Finding';

/** The trailer is read on any line, since a squash leaves several commits' trailers in one body. */
const TRAILER = new RegExp(
  `^[ \\t]*${KEY}:[ \\t]*(\\S+)[ \\t]+(\\S+)(?:[ \\t]+in[ \\t]+(\\S+))?(.*)$`,
  'gim',
);

/** The line that accepts exactly this subject. */
export function trailerFor({ rule, resource, environment }: Subject): string {
  return `${KEY}: ${rule} ${resource}${environment === null ? '' : ` in ${environment}`}`;
}

/** The trailers of the commits since the base. Without a reason, the commit's subject is the reason. */
export async function readTrailers(root: string, mergeBase: string): Promise<Entry[]> {
  const log = ['log', '-z', '--no-show-signature', '--format=%h %B', `${mergeBase}..HEAD`, '--'];
  return (await git(root, log)).split('\0').flatMap((commit) => {
    const [, hash, message = ''] = /^(\w+) (.*)$/s.exec(commit.replaceAll('\r', '')) ?? [];
    return [...message.matchAll(TRAILER)].flatMap(
      ([, rule = '', target = '', environment, rest = '']): Entry | [] => {
        // A pattern would accept deletions that a later commit of the branch brings.
        if (/[*$]/.test(target)) return [];
        const reason = rest.trim().replace(/^[-:#]\s*|^\((.*)\)$/, '$1') || message.split('\n')[0];
        const named = target.includes('/') ? { resource: target } : { host: target };
        return { rule, ...named, environment, reason: `${reason} (commit ${hash})` };
      },
    );
  });
}
