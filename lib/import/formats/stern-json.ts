import { documentIn } from '../exports/json';
import { mappingAt, ownerIn } from '../exports/export';
import { plainText } from '../text/paste';
import { byOneLine, type Peeled, type SavedFormat } from './format';

function peel(line: Peeled): boolean {
  if (!line.text.startsWith('{"message":') || !line.text.includes('"containerName":')) return false;
  const { message, namespace, podName, containerName } = mappingAt(documentIn(line.text));
  if (typeof message !== 'string' || typeof podName !== 'string') return false;
  line.text = plainText(message.replace(/\n$/, ''));
  line.origin = ownerIn({ namespace, pod: podName, container: containerName });
  return true;
}

/** `stern -o json`. */
export const sternJson: SavedFormat = { peel, isProven: byOneLine };
