import { formatBytes } from '../../text/format';
import { UnreadableInput } from '../saved';
import type { Chunks } from '../text/bytes';

export const bundleLimits = {
  bytes: 16 * 1024 ** 3,
  entries: 200_000,
  folderDepth: 64,
  /** The outermost counts too. */
  archiveDepth: 3,
  /** A zip archive is read from its end, so one that comes as a stream is held in memory. */
  streamedZipBytes: 256 * 1024 ** 2,
};

/** Unlike one unreadable file, this ends the reading of the whole bundle. */
export class OverLimit extends UnreadableInput {}

/** What one folder or archive has used of its limits, with all that is nested in it. */
export class Budget {
  private entries = 0;
  private declared = 0;
  private unpacked = 0;

  constructor(
    private readonly name: string,
    private readonly limits: typeof bundleLimits = bundleLimits,
  ) {}

  /** Refuses by what an entry declares, before any of it is unpacked. */
  admit(path: string, size: number): void {
    const { entries, folderDepth } = this.limits;
    if (++this.entries > entries) this.refuse(`it has more than ${entries.toLocaleString('en-US')} files`);
    if (path.split('/').length > folderDepth) this.refuse(`its folders are more than ${folderDepth} deep`);
    this.checkSize((this.declared += size));
  }

  /** A compressed file inside declares only its packed size. */
  async *metered(chunks: Chunks): Chunks {
    for await (const chunk of chunks) {
      this.checkSize((this.unpacked += chunk.length));
      yield chunk;
    }
  }

  private checkSize(bytes: number): void {
    if (bytes > this.limits.bytes) this.refuse(`it unpacks to more than ${formatBytes(this.limits.bytes)}`);
  }

  private refuse(cause: string): never {
    throw new OverLimit(`Cannot read ${this.name}: ${cause}. Give whyz a part of it, such as one namespace.`);
  }
}
