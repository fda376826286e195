import { fluxOf, STRICT_SINCE } from '@ws-shared/routing';
import type { Rule } from '../rule.js';

export const fluxUnsetVariable: Rule = {
  id: 'flux-unset-variable',
  severity: 'error',
  summary: 'A variable has no value and no default, which fails a Flux Kustomization.',
  explanation: `From Flux 2.9, one \`\${VAR}\` that \`postBuild\` does not set fails the whole Kustomization. Earlier releases do so
only with the feature gate \`StrictPostBuildSubstitutions\`, and otherwise put nothing in its place. Shell scripts and
Grafana dashboards often hold such text by accident.

It is an error if the [cluster's Flux](../flux.md#fluxs-version) is strict, and a warning if the repository does not say which
Flux it runs. Nothing is reported if a ConfigMap or Secret in \`substituteFrom\` cannot be read, since that may set the variable.`,
  remedy:
    'Set the variable in postBuild, give it a default as in ${VAR:=default}, or write $${VAR} to keep the text.',
  acrossOverlays: true,
  holdsForVariables: true,
  check({ resources }) {
    const holders = resources.filter(({ unsetVariables }) => unsetVariables);
    if (holders.length === 0) return [];
    const { release, strictGate } = fluxOf(resources);
    const isOld = release !== undefined && release < STRICT_SINCE;
    if (!(strictGate ?? !isOld)) return [];
    return holders.flatMap((subject) =>
      (subject.unsetVariables ?? []).flatMap(({ name, path, isBare }) => {
        if (isOld && !isBare) return [];
        const isSure = release !== undefined || (strictGate === true && isBare);
        const variable = name === undefined ? 'a variable in this value' : `the variable ${name}`;
        const flux = isSure ? 'Flux' : `from 2.${STRICT_SINCE} Flux`;
        return {
          subject,
          path,
          message: `nothing sets ${variable}, so ${flux} fails the whole Kustomization`,
          cause: `${subject.unit} ${name ?? path.join('.')}`,
          ...(!isSure && { isUnproven: true as const }),
        };
      }),
    );
  },
};
