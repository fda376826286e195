import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { matchesKey, type KeyPair } from '@ws-shared/certificates';
import { Refusal } from '@ws-shared/problems';
import { readText } from '@ws-shared/system';
import { log, messageOf } from '../log.js';

// Polled, because the kubelet swaps a link above the files, which a file watch does not see.
const POLL_MS = 1_000;

function readFiles(folder: string): KeyPair {
  return { cert: readText(join(folder, 'tls.crt')), key: readText(join(folder, 'tls.key')) };
}

function checked(pair: KeyPair, folder: string): KeyPair {
  try {
    if (!matchesKey(pair)) throw new Error('they are not a certificate and its key');
    createSecureContext(pair);
    return pair;
  } catch (error) {
    throw new Refusal({
      file: folder,
      message: `tls.crt and tls.key cannot be served: ${messageOf(error)}`,
      fix: 'Put a PEM certificate and its unencrypted key there.',
    });
  }
}

export function readCertificate(folder: string): KeyPair {
  return checked(readFiles(folder), folder);
}

/** Calls `onRotation` with each new pair. While the files are broken, the last good pair stays. */
export function watchCertificate(
  folder: string,
  initial: KeyPair,
  onRotation: (pair: KeyPair) => void,
): void {
  let current = initial;
  let lastFailure: string | undefined;
  setInterval(() => {
    try {
      const pair = readFiles(folder);
      if (pair.cert !== current.cert || pair.key !== current.key) {
        onRotation(checked(pair, folder));
        current = pair;
        log('info', 'loaded a new certificate');
      }
      lastFailure = undefined;
    } catch (error) {
      const reason = messageOf(error);
      if (reason !== lastFailure) log('warning', 'keeping the current certificate', { reason });
      lastFailure = reason;
    }
  }, POLL_MS).unref();
}
