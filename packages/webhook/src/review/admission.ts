import { isRecord, isResource, MAX_DEPTH } from '@ws-shared/manifests';
import { formatFieldPath } from '@ws-shared/problems';
import { isKind } from '@ws-shared/routing';
import type { Change, ReviewedFinding, Policy } from './review.js';

const ENVELOPE = { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview' };
const MAX_SHOWN = 20;

export interface AdmissionRequest {
  uid: string;
  /** Absent when there is nothing to check: a deletion, a status update or another kind. */
  change?: Change;
}

interface AdmissionResponse {
  uid: string;
  allowed: boolean;
  status?: { code: number; reason: string; message: string };
  warnings?: string[];
}

/** Level by level, because a walk that recurses would run out of stack on just such a value. */
function isTooDeep(value: unknown): boolean {
  let level = [value];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MAX_DEPTH) return true;
    level = level.flatMap((item) => (typeof item === 'object' && item ? Object.values(item) : []));
  }
  return false;
}

export function readAdmissionRequest(
  text: string,
  kinds: readonly string[] = ['Ingress'],
): AdmissionRequest | { fault: string } {
  let review: unknown;
  try {
    review = JSON.parse(text);
  } catch {
    return { fault: 'the body is not JSON' };
  }
  if (
    !isRecord(review) ||
    review.apiVersion !== ENVELOPE.apiVersion ||
    review.kind !== ENVELOPE.kind
  ) {
    return { fault: `the body is not an ${ENVELOPE.kind} of ${ENVELOPE.apiVersion}` };
  }
  if (isTooDeep(review)) return { fault: `the body nests more than ${MAX_DEPTH} levels deep` };
  if (!isRecord(review.request)) return { fault: 'request is missing' };
  const { uid, operation, subResource, object, oldObject } = review.request;
  if (typeof uid !== 'string' || uid === '') return { fault: 'request.uid is missing' };
  if (operation === 'DELETE' || operation === 'CONNECT') return { uid };
  if (operation !== 'CREATE' && operation !== 'UPDATE') {
    return { fault: 'request.operation is not CREATE, UPDATE, DELETE or CONNECT' };
  }
  if (!isResource(object)) return { fault: 'request.object is not a Kubernetes object' };
  if (subResource || !kinds.some((kind) => isKind(object, kind))) {
    return { uid };
  }
  if (operation === 'CREATE') return { uid, change: { object } };
  if (!isResource(oldObject)) return { fault: 'request.oldObject is not a Kubernetes object' };
  return { uid, change: { object, oldObject } };
}

function describe({ rule, where: { path }, message, fix, isNew }: ReviewedFinding): string {
  // A message about an annotation starts with its name.
  const isPlaced = path.length === 0 || message.startsWith(`${path[2]} `);
  const place = isPlaced ? '' : `${formatFieldPath(path)}: `;
  const text = `[${rule}${isNew ? '' : ', not new'}] ${place}${message}. Fix: ${fix}`;
  // The API server drops a warning that holds a control character.
  return text.replaceAll(/\p{Cc}+/gu, ' ');
}

function describeAll(findings: readonly ReviewedFinding[]): string[] {
  const lines = findings.slice(0, MAX_SHOWN).map(describe);
  const hidden = findings.length - MAX_SHOWN;
  return hidden > 0 ? [...lines, `and ${hidden} more`] : lines;
}

export function admissionResponse(
  uid: string,
  findings: readonly ReviewedFinding[],
  { warnOnly }: Policy,
): typeof ENVELOPE & { response: AdmissionResponse } {
  const denies = ({ severity, isNew }: ReviewedFinding): boolean =>
    severity === 'error' && isNew && !warnOnly;
  const errors = describeAll(findings.filter(denies));
  const warnings = describeAll(findings.filter((finding) => !denies(finding)));
  const response: AdmissionResponse = { uid, allowed: errors.length === 0 };
  if (!response.allowed) {
    response.status = { code: 403, reason: 'Forbidden', message: errors.join('\n') };
  }
  if (warnings.length > 0) response.warnings = warnings;
  return { ...ENVELOPE, response };
}
