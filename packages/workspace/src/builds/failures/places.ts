import { parseYaml } from '@ws-shared/manifests';
import { lineFinder } from '@ws-shared/manifests/positions';
import { UserError, type Problem, type SourceLine } from '@ws-shared/problems';
import type { Graph, Inputs, Mention } from '../../graph/index.js';

/** A failed build, and ways to find the line at fault among its inputs. */
export class Failure {
  constructor(
    readonly graph: Graph,
    readonly inputs: Inputs,
    readonly stderr: string,
  ) {}

  /** The innermost kustomization that kustomize says it was in. */
  get current(): string {
    const named = [...this.stderr.matchAll(/(?:of|for) path '([^']+)'/g)].map(([, path]) => path);
    const outermost = this.inputs.kustomizations[0]?.folder ?? '.';
    return named.findLast((path) => path !== undefined && this.graph.has(path)) ?? outermost;
  }

  textOf(file: string): string {
    try {
      return this.graph.disk.readText(file);
    } catch (error) {
      if (error instanceof UserError) return '';
      throw error;
    }
  }

  /** The file's documents, or why it has none. */
  parse(file: string): { documents: unknown[]; problems: readonly Problem[] } {
    try {
      const text = this.graph.disk.readText(file);
      return { documents: parseYaml(text, file), problems: [] };
    } catch (error) {
      if (error instanceof UserError) return { documents: [], problems: error.problems };
      throw error;
    }
  }

  at({ file, field }: Mention, document?: number): SourceLine {
    return { file, line: lineFinder(this.textOf(file))(field, document) };
  }

  /** The first line with one of the words, in the current kustomization or what it names. */
  lineWith(words: readonly (string | undefined)[], roles: readonly string[] = []): SourceLine {
    const node = this.graph.node(this.current);
    const others = node.inputs.filter(({ role }) => roles.includes(role)).map(({ path }) => path);
    for (const word of words) {
      if (!word) continue;
      const escaped = word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      const pattern = new RegExp(`^[^#]*(?<![\\w./-])${escaped}(?![\\w-])`);
      for (const file of [...others, node.file]) {
        const lines = this.textOf(file).split('\n');
        const index = lines.findIndex((line) => pattern.test(line));
        if (index >= 0) return { file, line: index + 1 };
      }
    }
    return { file: node.file, line: 1 };
  }
}
