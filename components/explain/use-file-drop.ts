import { useWindowEvent } from '@mantine/hooks';
import { useState } from 'react';
import { droppedIn, type Chosen } from './chosen';

const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;

/** The whole window takes files and folders, since the browser would open one that missed the box. True during a drag. */
export function useFileDrop(onDrop: (files: Chosen[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  useWindowEvent('dragover', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    setDragging(true);
  });
  useWindowEvent('dragleave', (event) => {
    if (event.relatedTarget === null) setDragging(false);
  });
  useWindowEvent('drop', (event) => {
    setDragging(false);
    if (!hasFiles(event)) return;
    event.preventDefault();
    if (event.dataTransfer) onDrop(droppedIn(event.dataTransfer));
  });
  return dragging;
}
