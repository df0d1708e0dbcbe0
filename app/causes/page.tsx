import { readFileSync } from 'node:fs';
import type { ReactNode } from 'react';
import { CausesScreen } from '../../components/causes/CausesScreen';
import { parseManual } from '../../components/causes/manual';

/** Runs at build time only, in the project's folder. */
export default function CausesPage(): ReactNode {
  return <CausesScreen manual={parseManual(readFileSync('docs/causes.md', 'utf8'))} />;
}
