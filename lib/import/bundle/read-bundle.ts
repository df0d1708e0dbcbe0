import { redact } from '../../parse/redact';
import { plural } from '../../text/format';
import { UnreadableInput, type SavedFile } from '../saved';
import { plainText } from '../text/paste';
import { readSavedFile } from '../text/read-file';
import { EmptyInput, unreadable } from '../text/text';
import { Budget, bundleLimits, OverLimit } from './budget';
import type { Entries, Entry } from './entry';
import { roleOf } from './layouts/registry';
import { openEntry } from './open';

/** What version control and macOS put beside the files. */
const clutter = /(?:^|\/)(?:\.git\/|__MACOSX\/|\._|\.DS_Store$)/;
const mostProblems = 5;

/** Reads the files of one folder or archive, and goes on past those that it cannot. */
class Bundle {
  private readonly files: SavedFile[] = [];
  private readonly problems: string[] = [];
  private hasLayout = false;

  constructor(
    private readonly name: string,
    private readonly budget: Budget,
    private readonly signal: AbortSignal | undefined,
  ) {}

  async read(entries: Entries, depth: number): Promise<SavedFile[]> {
    await this.addAll(this.name, entries, depth);
    const { name, problems, hasLayout } = this;
    // Beside the pods' logs, a tool saves its own and the nodes'.
    const files = this.files.map((file) =>
      hasLayout ? { ...file, isOfBundle: true, logs: file.logs.filter(({ pod }) => pod !== null) } : file,
    );
    const strays = files.filter(
      ({ logs }, at) => logs.length < (this.files[at]?.logs.length ?? 0) && !isData(files[at]?.name ?? ''),
    ).length;
    const telling = files.filter(({ logs, objects }) => !hasLayout || logs.length > 0 || objects);
    if (telling.length === 0)
      throw problems[0]
        ? new UnreadableInput(problems[0])
        : unreadable(name, 'it holds no log and no object');
    const notes = problems.slice(0, mostProblems);
    if (problems.length > mostProblems)
      notes.push(`whyz could not read ${plural(problems.length - mostProblems, 'more file')} of ${name}.`);
    if (strays > 0) notes.push(`whyz left out ${plural(strays, 'file')} of ${name} whose path names no pod.`);
    return [...telling, { name, logs: [], objects: null, notes }];
  }

  private async addAll(within: string, entries: Entries, depth: number): Promise<void> {
    try {
      for await (const entry of entries) {
        this.signal?.throwIfAborted();
        this.budget.admit(entry.path, entry.size);
        if (!clutter.test(entry.path)) await this.add(within, entry, depth);
      }
    } catch (error) {
      this.survive(error, `${within} is cut short or damaged, and was read only as far as that.`);
    }
  }

  private async add(within: string, entry: Entry, depth: number): Promise<void> {
    const path = entry.path.replace(/^\.?\//, '');
    const name = `${within}/${redact(plainText(path.slice(0, 1000)))}`;
    const role = roleOf(`${within}/${path}`.slice(-1000));
    if (role === 'other') return;
    try {
      const opened = await openEntry(name, entry, this.budget);
      if ('entries' in opened) {
        if (depth < bundleLimits.archiveDepth) return await this.addAll(name, opened.entries, depth + 1);
        throw new OverLimit(`Cannot read ${name}: archives are nested more than ${depth} deep.`);
      }
      const file = await readSavedFile(name, opened.chunks, {
        owner: role ?? undefined,
        meter: (chunks) => this.budget.metered(chunks),
      });
      this.hasLayout ||= role !== null || file.isOfBundle === true;
      this.files.push(file);
    } catch (error) {
      if (!(error instanceof EmptyInput)) this.survive(error, `Cannot read ${name}.`);
    }
  }

  private survive(error: unknown, problem: string): void {
    this.signal?.throwIfAborted();
    if (error instanceof OverLimit) throw error;
    this.problems.push(error instanceof UnreadableInput ? error.message : problem);
  }
}

function isData(name: string): boolean {
  return /\.(?:json|ya?ml)$/.test(name);
}

export function readFolder(
  name: string,
  entries: Entries,
  signal?: AbortSignal,
  budget: Budget = new Budget(name),
): Promise<SavedFile[]> {
  return new Bundle(name, budget, signal).read(entries, 0);
}

/** Reads a file that someone named: an archive, or else saved text. */
export async function readInput(entry: Entry, signal?: AbortSignal): Promise<SavedFile[]> {
  const { path } = entry;
  const budget = new Budget(path);
  const opened = await openEntry(path, entry, budget);
  if ('entries' in opened) return new Bundle(path, budget, signal).read(opened.entries, 1);
  const role = roleOf(path);
  return [await readSavedFile(path, opened.chunks, { owner: role && role !== 'other' ? role : undefined })];
}
