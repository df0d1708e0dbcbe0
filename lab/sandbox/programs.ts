import { execFile } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';

/** `ip` lives in an sbin folder, which an ordinary user's PATH often lacks. */
export function systemFolders(): string[] {
  return [...new Set([...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', '/sbin'])].filter(Boolean);
}

export function findProgram(name: string, folders: string[] = systemFolders()): string | undefined {
  return folders.map((folder) => join(folder, name)).find(isExecutableFile);
}

export function isExecutableFile(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Runs a program to its end and returns its output. A failure carries the program's own problem. */
export function run(
  program: string,
  args: string[],
  options: { input?: string; cwd?: string } = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      args,
      { cwd: options.cwd, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        // Maven complains on its standard output.
        const problem = stripVTControlCharacters(stderr).trim() || error.message + stdout.slice(-2000);
        reject(new Error(`${basename(program)} ${args.join(' ')}: ${problem}`));
      },
    );
    // A program that exits without reading its input is reported through its exit status.
    child.stdin?.on('error', () => undefined).end(options.input);
  });
}

export function succeeds(program: string, args: string[], input?: string): Promise<boolean> {
  return run(program, args, { input }).then(
    () => true,
    () => false,
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
