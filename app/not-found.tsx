import type { ReactNode } from 'react';
import { NoSuchPage } from '../components/shell/screens';

export default function NotFoundPage(): ReactNode {
  return <NoSuchPage />;
}
