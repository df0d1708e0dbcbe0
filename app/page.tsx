import type { ReactNode } from 'react';
import { OverviewScreen } from '../components/overview/OverviewScreen';

export default function OverviewPage(): ReactNode {
  return <OverviewScreen />;
}
