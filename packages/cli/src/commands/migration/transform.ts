import { appendFileSync } from 'node:fs';
import { managedSettings, type ManagedSettings } from '@ws-shared/core/transform';
import { transformStream, type TransformedStream } from '@ws-shared/core/transform/stream';
import { CONFIG_FILE, findRoot, rootRelative } from '@ws-shared/layout';
import { locateProblems } from '@ws-shared/manifests/positions';
import { formatFieldPath, Refusal, UsageError } from '@ws-shared/problems';
import { readStdin, readText } from '@ws-shared/system';
import { environmentNamed, loadConfig, type Config } from '@ws-shared/workspace/config';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { printJson, printNotice, printRaw } from '../../output.js';

interface Options {
  env: string;
  namespace: string;
  auditLog?: string;
  json?: boolean;
}

function settingsFor(config: Config, name: string): ManagedSettings {
  const settings = managedSettings(environmentNamed(config, name).values);
  if (settings) return settings;
  const problem = {
    path: ['environments', name, 'values', 'domains', 'localDomainSuffix'],
    message: 'is required to complete the hosts of managed Ingresses',
    fix: 'Set it to the suffix of internal hosts, such as lab.local.example.com.',
  };
  throw new Refusal(locateProblems([problem], config.text, CONFIG_FILE));
}

function writeAuditLog(target: string, environment: string, { changes }: TransformedStream): void {
  const time = new Date().toISOString();
  const lines = changes.map(({ resource, path, from = null, to }) => {
    const field = formatFieldPath(path);
    return `${JSON.stringify({ time, environment, resource, field, from, to })}\n`;
  });
  if (target === '-') return printNotice(lines.join(''));
  try {
    appendFileSync(target, lines.join(''));
  } catch (error) {
    throw new UsageError({
      file: target,
      message: `the audit log cannot be written (${(error as NodeJS.ErrnoException).code})`,
      fix: 'Name a file in a folder that exists and that you may write to.',
    });
  }
}

async function transform(file: string, { env, namespace, auditLog, json }: Options): Promise<void> {
  const root = findRoot(process.cwd());
  const config = loadConfig(root);
  const settings = settingsFor(config, env);
  if (file === '-' && process.stdin.isTTY) {
    throw new UsageError({ message: 'there is no input', fix: 'Name a file, or pipe YAML in.' });
  }
  const name = file === '-' ? 'stdin' : rootRelative(root, file);
  const text = file === '-' ? await readStdin() : readText(file, name);
  const result = transformStream(text, name, settings, {
    values: environmentNamed(config, env).values,
    namespace,
  });
  // First, so that nothing gets out unlogged.
  if (auditLog !== undefined) writeAuditLog(auditLog, env, result);
  if (json) printJson(result.documents);
  else printRaw(result.text);
}

export function configure(command: Command): void {
  command
    .argument('[file]', 'a YAML stream or a KRM ResourceList; - for stdin', '-')
    .requiredOption('--env <name>', `an environment of ${CONFIG_FILE}`)
    .option(
      '-n, --namespace <name>',
      'for the Middlewares of an Ingress that names none',
      'default',
    )
    .option('--audit-log <file>', 'append each change as a line of JSON; - for stderr')
    .option('--json', 'print the documents as a JSON array')
    .action(transform);
  addExamples(
    command,
    'kustomize build apps/web | ws-shared transform --env lab',
    'ws-shared transform --env lab --audit-log changes.jsonl manifests.yaml',
  );
}
