import { readFileSync, writeFileSync } from 'node:fs';
import { causeRules, warningRules } from '../lib/rules/registry';
import { inProject } from './project';

const target = inProject('lib/view/labels.generated.ts');

function tableOf(name: string, rules: { id: string; label: string }[]): string {
  const rows = rules.map(({ id, label }) => {
    const key = id.includes('-') ? `'${id}'` : id;
    return `  ${key}: '${label.replaceAll("'", '’')}',\n`;
  });
  return `export const ${name} = {\n${rows.join('')}} as const;\n`;
}

/** Views get the rules' ids and labels as a copy: an import would be a cycle, and put every rule in every page. */
export function writeLabels(): void {
  const text = [
    '// `npm run build` writes this from lib/rules/registry.ts. Edit the rules instead.\n',
    tableOf('causeLabels', causeRules),
    tableOf('warningLabels', warningRules),
  ].join('\n');
  if (readFileSync(target, 'utf8') !== text) writeFileSync(target, text);
}
