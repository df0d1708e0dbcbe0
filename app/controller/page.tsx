import type { ReactNode } from 'react';
import { ControllerScreen } from '../../components/controller/ControllerScreen';

export default function ControllerPage(): ReactNode {
  return <ControllerScreen />;
}
