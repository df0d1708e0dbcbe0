import { readFile, stat } from 'node:fs/promises';
import type { ConfiguredWorkload } from '../../../lib/kube/configured';
import { reasonOf } from '../../system/errors';
import { CommandError } from '../invocation';
import { parseConfig } from './parse';

const maxBytes = 1024 * 1024;

export async function readConfig(path: string): Promise<ConfiguredWorkload[]> {
  try {
    const info = await stat(path);
    if (info.isCharacterDevice() || info.size > maxBytes) throw new Error('it is not a file of up to 1 MiB');
    const text = decode(await readFile(path));
    if (text.trim() === '') throw new Error('it is empty');
    return parseConfig(text);
  } catch (error) {
    throw new CommandError(`Cannot read --config ${path}: ${reasonOf(error).replace(/\.$/, '')}.`);
  }
}

/** Without a byte order mark, UTF-16 shows in the zero half of its first character. */
export function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const littleEndian = (first === 0xff && second === 0xfe) || second === 0;
  const bigEndian = (first === 0xfe && second === 0xff) || first === 0;
  const encoding = littleEndian ? 'utf-16le' : bigEndian ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}
