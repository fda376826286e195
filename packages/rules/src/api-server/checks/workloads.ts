import { choosing, forAll, matching, within, type Checks, type Field } from '../field.js';
import { countOrPercent, DNS_LABEL } from './common.js';
import { SCHEDULE, TIME_ZONE } from './schedule.js';

/** The rule invalid-workload compares the selector with the pods' labels. */
function longRunning(spec: Field): void {
  const pod = spec.at('template', 'spec');
  if (spec.at('template').isSet) pod.require();
  pod.at('restartPolicy').choose('Always');
  pod.at('activeDeadlineSeconds').forbid('in pods that are kept running');
  for (const key of ['replicas', 'minReadySeconds']) spec.at(key).within(0);
}

const isZero = ({ value }: Field): boolean => value === 0 || value === '0%';

function strategy(one: Field): void {
  const type = one.at('type');
  if (type.text === 'Recreate' || type.text === 'OnDelete')
    one.at('rollingUpdate').forbid(`with the type ${type.text}`);
}

function job(spec: Field): void {
  const pod = spec.at('template', 'spec');
  if (spec.at('template').isSet) pod.require();
  if (pod.isSet) pod.at('restartPolicy').require('in a Job, as Never or OnFailure');
  pod
    .at('restartPolicy')
    .choose(...(spec.at('podFailurePolicy').isSet ? [] : ['OnFailure']), 'Never');
  for (const number of spec.entries) number.within(0);
  if (spec.at('completionMode').text === 'Indexed' && spec.at('parallelism').isSet)
    spec.at('completions').require('in an indexed Job');
  if (spec.parent.key === 'jobTemplate') spec.at('selector').forbid('in a CronJob');
}

function autoscaler(spec: Field): void {
  const [least, most] = [spec.at('minReplicas'), spec.at('maxReplicas')];
  most.require();
  most.within(Math.max(1, least.number ?? 1));
  // A feature gate lets a workload scale to zero on a metric that needs no pod. Who writes one knows that.
  least.within(0);
  const needsNoPod = /"type":"(?:External|Object)"/.test(
    JSON.stringify(spec.at('metrics').value ?? []),
  );
  if (least.value === 0 && !needsNoPod)
    least.refuse('must be at least 1, but is 0', undefined, { isUnproven: true });
}

const METRIC_SOURCES = ['Resource', 'ContainerResource', 'Pods', 'Object', 'External'];

function metric(one: Field): void {
  const type = one.at('type');
  const keyOf = (name: string): string => name.replace(/^./, (first) => first.toLowerCase());
  type.choose(...METRIC_SOURCES);
  one.atMostOne(METRIC_SOURCES.map(keyOf));
  if (type.text && METRIC_SOURCES.includes(type.text))
    one.at(keyOf(type.text)).require(`with the type ${type.text}`);
}

export const WORKLOAD_CHECKS: Checks = {
  ...forAll('Deployment StatefulSet DaemonSet ReplicaSet Job CronJob Pod', (one) =>
    one.at('spec').require(),
  ),
  ...forAll('DaemonSetSpec ReplicaSetSpec StatefulSetSpec', longRunning),
  DeploymentSpec(spec) {
    longRunning(spec);
    const [deadline, ready] = [spec.at('progressDeadlineSeconds'), spec.at('minReadySeconds')];
    deadline.within((ready.number ?? 0) + 1);
    if (deadline.isAbsent) ready.within(0, 599);
  },
  ...forAll('DeploymentSpec.revisionHistoryLimit DaemonSetSpec.revisionHistoryLimit', within(0)),
  ...forAll('DeploymentStrategy StatefulSetUpdateStrategy', strategy),
  RollingUpdateDeployment(update) {
    const [surge, unavailable] = [update.at('maxSurge'), update.at('maxUnavailable')];
    countOrPercent(surge);
    countOrPercent(unavailable, 100);
    if (isZero(surge) && isZero(unavailable)) unavailable.refuse('may not be 0 when maxSurge is 0');
  },
  RollingUpdateDaemonSet(update) {
    if (!update.parent.at('type').isNot('OnDelete')) return;
    const [surge, unavailable] = [update.at('maxSurge'), update.at('maxUnavailable')];
    for (const one of [surge, unavailable]) countOrPercent(one, 100);
    if (!surge.isUnknown && (surge.isAbsent || isZero(surge)) === isZero(unavailable))
      unavailable.refuse('must be 0 if maxSurge is not, and may not be 0 if maxSurge is');
  },
  'RollingUpdateStatefulSetStrategy.partition': within(0),
  'StatefulSetSpec.serviceName': matching(DNS_LABEL),
  ...forAll(
    `StatefulSetPersistentVolumeClaimRetentionPolicy.whenDeleted
    StatefulSetPersistentVolumeClaimRetentionPolicy.whenScaled`,
    choosing('Retain', 'Delete'),
  ),
  JobSpec: job,
  JobTemplateSpec: (template) => template.at('spec').require(),
  CronJobSpec(spec) {
    const schedule = spec.at('schedule');
    // A CronJob that was made before Kubernetes 1.29 may keep such a schedule.
    if (schedule.text?.includes('TZ='))
      schedule.refuse('may not name a time zone', 'Use the field timeZone.', { isUnproven: true });
    else schedule.match(SCHEDULE);
    if (spec.at('timeZone').value === '') spec.at('timeZone').refuse('is empty', 'Remove it.');
    spec.at('timeZone').match(TIME_ZONE);
    for (const number of spec.entries) number.within(0);
  },

  ...forAll(
    'autoscaling.v1.HorizontalPodAutoscalerSpec autoscaling.v2.HorizontalPodAutoscalerSpec',
    autoscaler,
  ),
  MetricSpec: metric,
  MetricTarget(target) {
    target.at('type').choose('Utilization', 'Value', 'AverageValue');
    target.at('averageUtilization').within(1);
    if (/resource$/i.test(target.parent.key))
      target.exactlyOne(['averageUtilization', 'averageValue']);
  },
  'HPAScalingRules.stabilizationWindowSeconds': within(0, 3600),
  'HPAScalingRules.selectPolicy': choosing('Max', 'Min', 'Disabled'),
  'HPAScalingPolicy.type': choosing('Pods', 'Percent'),
  'HPAScalingPolicy.value': within(1),
  'HPAScalingPolicy.periodSeconds': within(1, 1800),
  PodDisruptionBudgetSpec(spec) {
    const keys = ['minAvailable', 'maxUnavailable'];
    spec.atMostOne(keys);
    for (const key of keys) countOrPercent(spec.at(key), 100);
  },
};
