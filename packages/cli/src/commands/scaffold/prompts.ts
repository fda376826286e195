import { Refusal, UsageError } from '@ws-shared/problems';
import { diskTree, doubtfulOverlays } from '@ws-shared/scaffold';

interface Question {
  message: string;
  placeholder: string;
}

const output = process.stderr;

function canPrompt(): boolean {
  return process.stdin.isTTY === true && output.isTTY === true && !process.env.CI;
}

function answered(answer: string | symbol): string {
  if (typeof answer !== 'symbol') return answer;
  throw new Refusal({ message: 'cancelled, and nothing was changed' });
}

/** Asks for a missing argument on a terminal; anywhere else its absence is bad usage. */
export async function askRequired(argument: string, question: Question): Promise<string> {
  if (!canPrompt()) {
    const fix = `Add it, such as "${question.placeholder}".`;
    throw new UsageError({ message: `${argument} is required`, fix });
  }
  const { text } = await import('@clack/prompts');
  const validate = (value = ''): string | undefined => (value.trim() ? undefined : 'Type a value.');
  return answered(await text({ ...question, validate, output })).trim();
}

export async function askOptional(question: Question): Promise<string | undefined> {
  const { text } = await import('@clack/prompts');
  return answered(await text({ ...question, output })).trim() || undefined;
}

export async function askChoice(message: string, choices: readonly string[]): Promise<string> {
  const { select } = await import('@clack/prompts');
  return answered(await select({ message, options: choices.map((value) => ({ value })), output }));
}

/** On a terminal, asks about each folder that could be an overlay or the folder above overlays. */
export async function settleOverlays(
  root: string,
  overlays: string[],
  environments: string[] | undefined,
): Promise<string[]> {
  if (!canPrompt()) return overlays;
  const doubts = doubtfulOverlays(diskTree(root), { overlays, environments });
  const settled: string[] = [];
  for (const folder of overlays) {
    const meant = doubts.get(folder);
    const question = `${folder} is a kustomization itself. Which overlay do you mean?`;
    settled.push(meant ? await askChoice(question, [meant, folder]) : folder);
  }
  return settled;
}
