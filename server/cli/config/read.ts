import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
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

export function decode(bytes: Uint8Array): string {
  const text = legacyHookDecode(bytes).replace(/\r\n?/g, '\n');
  if (text.includes('\0')) throw new Error('it is binary, or UTF-16 with no byte order mark');
  return text;
}
