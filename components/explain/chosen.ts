/** A folder that was dropped. Its files are listed only when it is read. */
export interface Folder {
  name: string;
  root: FileSystemDirectoryEntry;
}

export type Chosen = File | Folder;

/** Must be called during the drop, after which the browser empties the list. */
export function droppedIn({ items }: DataTransfer): Chosen[] {
  return [...items].flatMap((item): Chosen | [] => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return { name: entry.name, root: entry as FileSystemDirectoryEntry };
    return item.getAsFile() ?? [];
  });
}

export async function* filesIn(folder: FileSystemDirectoryEntry): AsyncIterable<FileSystemFileEntry> {
  const reader = folder.createReader();
  // Each call gives only some of the entries.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return;
    for (const entry of batch) {
      if (entry.isDirectory) yield* filesIn(entry as FileSystemDirectoryEntry);
      else yield entry as FileSystemFileEntry;
    }
  }
}
