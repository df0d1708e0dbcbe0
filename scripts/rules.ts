import { readFileSync, writeFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { causeRules, warningRules } from '../lib/rules/registry';
import type { Rule } from '../lib/rules/rule';
import { inProject } from './project';

const page = 'docs/causes.md';

function tableOf(rules: Rule<string>[], field: 'label' | 'traits'): string {
  const table = Object.fromEntries(rules.flatMap((rule) => (rule[field] ? [[rule.id, rule[field]]] : [])));
  return inspect(table, { breakLength: 110 });
}

function sectionsOf(rules: Rule<string>[]): string[] {
  return rules
    .toSorted((a, b) => a.id.localeCompare(b.id, 'en'))
    .map(
      ({ id, meaning, signs, fix }) =>
        `## ${id}\n\n**Meaning.** ${meaning}\n\n**Signs.** ${signs}\n\n**Fix.** ${fix}\n`,
    );
}

/** By path. Views get a copy of what the rules declare: an import would be a cycle, and put every rule in every page. */
export function filesFromRules(): Record<string, string> {
  const [introduction] = readFileSync(inProject(page), 'utf8').split('\n## ');
  return {
    'lib/view/rules.generated.ts': [
      '// `npm run build` writes this from lib/rules/registry.ts. Edit the rules instead.',
      "import type { Traits } from './traits';\n",
      `export const causeLabels = ${tableOf(causeRules, 'label')} as const;\n`,
      `export const warningLabels = ${tableOf(warningRules, 'label')} as const;\n`,
      `export const traits: Record<string, Traits> = ${tableOf([...causeRules, ...warningRules], 'traits')};\n`,
    ].join('\n'),
    [page]: [introduction, ...sectionsOf(causeRules), ...sectionsOf(warningRules)].join('\n'),
  };
}

export function writeFilesFromRules(): void {
  for (const [path, text] of Object.entries(filesFromRules()))
    if (readFileSync(inProject(path), 'utf8') !== text) writeFileSync(inProject(path), text);
}
