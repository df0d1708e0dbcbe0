'use client';

import type { ReactNode } from 'react';
import { DrawingFailed } from '../components/shell/screens';

export default function ErrorPage({ error, reset }: { error: Error; reset: () => void }): ReactNode {
  return <DrawingFailed message={error.message} onRetry={reset} />;
}
