import type { ReactNode } from 'react';
import { ExplainScreen } from '../../components/explain/ExplainScreen';

export default function ExplainPage(): ReactNode {
  return <ExplainScreen />;
}
