import { fluxOf, STRICT_SINCE } from '@ws-shared/routing';
import type { Rule } from '../rule.js';

export const fluxUnsetVariable: Rule = {
  id: 'flux-unset-variable',
  severity: 'error',
  summary: 'A variable has no value and no default, which fails a Flux Kustomization.',
  explanation: `From Flux 2.9, a single \`\${VAR}\` that \`postBuild\` does not set fails the whole Kustomization.
Earlier releases fail only with the feature gate \`StrictPostBuildSubstitutions\`, and otherwise
replace the variable with empty text. Shell scripts and Grafana dashboards often contain such text
without meaning a Flux variable.

The finding is an error if the [environment's Flux](../flux.md#fluxs-version) is known to fail on
it, and a warning if the repository does not show which Flux it runs. Nothing is reported if a
ConfigMap or Secret in \`substituteFrom\` cannot be read, because that object may set the variable.`,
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
