import { randomBytes } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, reasonOf } from '../system/errors';
import { keyBytes } from './seal';

const keyName = 'key';
const privately = { flag: 'wx', mode: 0o600 };

function keyIn(folder: string): Buffer {
  const path = join(folder, keyName);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = statSync(path, { throwIfNoEntry: false });
  if (found && found.size !== keyBytes) rmSync(path);
  try {
    writeFileSync(path, randomBytes(keyBytes), privately);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
  // The kubelet opens a volume's files to its fsGroup at each mount. Only their owner can undo that.
  if (found?.uid === process.getuid?.()) chmodSync(path, 0o600);
  return readFileSync(path);
}

/**
 * The key that seals cookies, and a file for each open session. A session without its file is over, so
 * losing the folder undoes no sign-out. What cannot be written is held in memory.
 */
export class SessionFolder {
  readonly key: Buffer = randomBytes(keyBytes);
  private readonly path: string | null = null;
  private readonly unsaved = new Map<string, string>();

  constructor(
    path: string | null,
    private readonly warn: (message: string) => void,
  ) {
    try {
      if (path === null) throw new Error('there is no home folder, and no --data-dir');
      this.key = keyIn(path);
      this.path = path;
    } catch (error) {
      warn(`Sessions will end when whyz stops, because it cannot store them: ${reasonOf(error)}.`);
    }
  }

  names(): string[] {
    const saved = this.saved((folder) => readdirSync(folder)) ?? [];
    return [...new Set([...saved, ...this.unsaved.keys()])].filter((name) => name !== keyName);
  }

  read(name: string): string | null {
    return this.unsaved.get(name) ?? this.saved((folder) => readFileSync(join(folder, name), 'utf8'));
  }

  write(name: string, text: string): void {
    try {
      if (this.path !== null) return writeFileSync(join(this.path, name), text, privately);
    } catch (error) {
      this.warn(
        `New sessions will end when whyz stops, because it cannot write to ${this.path}: ${codeOf(error)}.`,
      );
    }
    this.unsaved.set(name, text);
  }

  /** Throws if the file stays, since its session would go on. */
  remove(name: string): void {
    this.unsaved.delete(name);
    this.saved((folder) => rmSync(join(folder, name)));
  }

  private saved<Result>(use: (folder: string) => Result): Result | null {
    try {
      return this.path === null ? null : use(this.path);
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return null;
      throw error;
    }
  }
}
