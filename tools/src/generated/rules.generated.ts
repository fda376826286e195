import { ALL_RULES, asMarkdown, rulePage } from '@ws-shared/rules';
import type { FileSource } from './files.js';

const NOTICE = '<!-- Written by `npm run generate` from packages/rules/src. -->';

const index = `${NOTICE}

# Rules

\`ws-shared validate\` builds your units and runs these rules on the result. An error means that the cluster
would refuse, misroute or lose something, and it fails the run. A warning marks a likely mistake. A reference
that leads outside the builds, for example to a Service that an operator creates, is counted as "not checked"
and is not a finding.
\`ws-shared explain <rule>\` prints a rule's page.

| Rule | Default | Reports |
| --- | --- | --- |
${ALL_RULES.map(({ id, severity, summary }) => `| [${id}](${id}.md) | ${severity} | ${asMarkdown(summary)} |`).join('\n')}

## Changing a severity

In \`ws-shared.yaml\`, each rule can be \`error\`, \`warning\` or \`off\`. A name that is not a rule is refused.

\`\`\`yaml
validate:
  rules:
    internal-host-exposed: error
    middleware-not-found: 'off'
\`\`\`

## Suppressing a rule for one object

[Accept the finding](../accepting.md) in \`ws-shared.yaml\`, or with an annotation on the object.

## Where a finding points

A finding names the file and line that set the field, through any \`namePrefix\`, \`nameSuffix\` and \`namespace\`.

| The field comes from | The finding points at |
| --- | --- |
| a manifest | its line; for a missing field, its parent's |
| a patch, inline or in a file | the line in the last patch that set or removed it |
| \`namespace\`, \`labels\`, \`commonLabels\`, \`commonAnnotations\` | that line of the kustomization |
| a replacement | the ConfigMap value or literal that it copies, or else the replacement |
| the chart \`traefik-ingress\` | the value in \`valuesInline\` or a values file; for a default, the entry |
| the ingress-management component | the manifest; for a suffix, issuer or TLS, the component's settings |
| another chart | the value that spells it, or else the chart's entry in \`helmCharts\` |
| a remote base or a generator plugin | its entry in the kustomization |
`;

export const files: FileSource = () => ({
  'docs/rules/README.md': index,
  'helm/ingress-guard/rule-ids.json': JSON.stringify(ALL_RULES.map(({ id }) => id).sort()),
  ...Object.fromEntries(
    ALL_RULES.map((rule) => [`docs/rules/${rule.id}.md`, `${NOTICE}\n\n${rulePage(rule)}`]),
  ),
});
