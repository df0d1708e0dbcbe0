import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inProject } from './project';
import { filesFromRules } from './rules';

test.each(Object.entries(filesFromRules()))(
  '%s is in step with the rules; `npm run build` writes it',
  (path, text) => {
    expect(readFileSync(inProject(path), 'utf8')).toBe(text);
  },
);
