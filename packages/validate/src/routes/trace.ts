// A simulated request as plain data, with the file and line of each step.
import { field, listAt, resourceId } from '@ws-shared/manifests';
import { describeBackend, type Backend, type Place } from '@ws-shared/routing';
import {
  describeTrace,
  requestUrl,
  type Course,
  type Response,
  type Step,
  type Trace,
} from '@ws-shared/routing/matching';
import { containerPort, podsOf, type Snapshot } from '@ws-shared/routing/snapshot';
import type { Workspace } from '@ws-shared/workspace';

export interface ShownStep {
  kind: Step['kind'] | 'pods';
  name: string;
  /** A middleware's, such as `stripPrefix`. */
  type: string | null;
  effect: string;
  /** Only some clients pass it, and the trace goes on as one of them. The others get `status`. */
  gate: { by: 'authentication' | 'address'; status: number | null } | null;
  simulated: boolean;
  file: string | null;
  line: number | null;
}

export interface ShownCourse {
  steps: ShownStep[];
  response: {
    outcome: Response['outcome'];
    status: number | null;
    location: string | null;
    backend: string | null;
    path: string | null;
  };
}

export interface ShownTrace extends ShownCourse {
  url: string;
  method: string;
  summary: string;
  /** The other ways that it may take, through a tie or weighted backends. */
  alternatives: ShownCourse[];
  followed: ShownTrace[];
  isLoop: boolean;
}

export async function locatePlace(
  workspace: Workspace,
  place: Place,
): Promise<{ file: string; line: number }> {
  const { file, line } = await workspace.locate(place);
  return { file, line };
}

type AnyStep = Omit<Step, 'kind'> & Pick<ShownStep, 'kind'>;

/** Only where they are here: that a Service has none is for `validate` to judge. */
function podSteps(snapshot: Snapshot, { service, port }: Backend): AnyStep[] {
  const found = service && podsOf(snapshot, service);
  const servicePort = listAt(service?.resource, 'spec', 'ports').find(
    (one) => field(one, typeof port === 'number' ? 'port' : 'name') === port,
  );
  return (found?.state === 'found' && servicePort ? found.pods : []).map((pod) => {
    const target = containerPort(pod, servicePort);
    return {
      kind: 'pods',
      name: resourceId(pod.workload.resource),
      effect:
        target === undefined
          ? `has no port ${String(field(servicePort, 'targetPort'))}`
          : `takes it on port ${target}`,
      place: { subject: pod.workload, path: pod.path },
    };
  });
}

export async function showTrace(
  workspace: Workspace,
  snapshot: Snapshot,
  trace: Trace,
): Promise<ShownTrace> {
  const showStep = async ({
    kind,
    name,
    type,
    effect,
    gate,
    isNotSimulated,
    place,
  }: AnyStep): Promise<ShownStep> => ({
    kind,
    name,
    type: type ?? null,
    effect,
    gate: gate ? { by: gate.by, status: gate.status ?? null } : null,
    simulated: !isNotSimulated,
    ...(place ? await locatePlace(workspace, place) : { file: null, line: null }),
  });
  const showCourse = async ({ steps, response }: Course): Promise<ShownCourse> => {
    const { outcome, status, location, backend, path } = response;
    return {
      steps: await Promise.all(
        [...steps, ...(backend ? podSteps(snapshot, backend) : [])].map(showStep),
      ),
      response: {
        outcome,
        status: status ?? null,
        location: location ?? null,
        backend: backend ? describeBackend(backend) : null,
        path: path ?? null,
      },
    };
  };
  return {
    url: requestUrl(trace.request),
    method: trace.request.method,
    summary: describeTrace(trace),
    ...(await showCourse(trace)),
    alternatives: await Promise.all(trace.alternatives.map(showCourse)),
    followed: await Promise.all(trace.followed.map((next) => showTrace(workspace, snapshot, next))),
    isLoop: trace.isLoop,
  };
}
