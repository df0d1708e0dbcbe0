import type { NextStep } from '../../../lib/observations/observation';
import { abridge } from '../../../lib/text/format';
import type { Page } from '../page';

const mostItems = 5;
const mostQuoted = 400;
const labelWidth = 9;

export function leadOf(label: string, index: number): string {
  return `  ${(index === 0 ? label : '').padEnd(labelWidth)}- `;
}

export function writeList(page: Page, label: string, items: string[]): void {
  const shown = items.length > mostItems + 1 ? items.slice(0, mostItems) : items;
  const rest = items.length > shown.length ? [`and ${items.length - shown.length} more (see --json)`] : [];
  [...shown, ...rest].forEach((item, index) => page.prose(leadOf(label, index), abridge(item, mostQuoted)));
}

export function writeSteps(page: Page, label: string, steps: NextStep[]): void {
  const indent = leadOf('', 0).length + 2;
  steps.forEach(({ text, command, snippet }, index) => {
    page.prose(leadOf(label, index), text);
    if (command) page.command(indent, command);
    if (snippet) page.snippet(indent, snippet);
  });
}
