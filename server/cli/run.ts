import { Command, CommanderError } from 'commander';
import { listOf } from '../../lib/text/format';
import manifest from '../../package.json' with { type: 'json' };
import { reasonOf } from '../system/errors';
import { examplesOf } from './examples';
import {
  checkOptions,
  dataDirOption,
  exportOptions,
  incidentsOptions,
  sourceOptions,
  statusOptions,
  waitOptions,
  type CheckFlags,
  type ExplainFlags,
  type ExportFlags,
  type IncidentsFlags,
  type ServeFlags,
  type StatusFlags,
  type WaitFlags,
} from './flags';
import { CommandError, commandName, exitCodes, notify, type Invocation } from './invocation';
import { listenOptions } from './listen-flags';
import { logOptions, withLog, type LogFlags } from './logging';

/** Runs one command line to its end and returns the exit code. It never throws. */
export async function run(args: string[], invocation: Invocation): Promise<number> {
  let code: number = exitCodes.ok;
  try {
    await createProgram(invocation, (result) => (code = result)).parseAsync(args, { from: 'user' });
    return code;
  } catch (error) {
    if (!(error instanceof CommanderError)) notify(invocation, reasonOf(error));
    return error instanceof CommanderError && error.exitCode === 0 ? exitCodes.ok : exitCodes.noAnswer;
  }
}

/** Commands are imported when they run, so that help and a wrong flag answer at once. */
function createProgram(invocation: Invocation, finish: (code: number) => void): Command {
  const name = commandName(invocation);
  const program = new Command(name)
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText('after', examplesOf('whyz', name))
    .exitOverride()
    .configureHelp({ helpWidth: 80 })
    .configureOutput({
      writeOut: invocation.out,
      writeErr: invocation.err,
      outputError: (message) => notify(invocation, message.replace(/^error: /, '')),
    });

  const serve = program
    .command('serve', { isDefault: true })
    .description('serve the live dashboard (the default)')
    .addHelpText('after', examplesOf('serve', name))
    .allowExcessArguments()
    .action(async (flags: ServeFlags & LogFlags, command: Command) => {
      refuseStrayWord(command.args[0], program);
      finish(
        await withLog(flags, invocation, async (logged) => (await import('./serve')).serve(flags, logged)),
      );
    });
  for (const option of [...listenOptions(), dataDirOption(), ...logOptions(), ...sourceOptions()])
    serve.addOption(option);

  const status = program
    .command('status')
    .description('print what each controller waits on, or why it crashes')
    .argument('[KIND/NAME]', 'one workload, such as deploy/db-operator')
    .option('--json', 'print JSON')
    .addHelpText('after', examplesOf('status', name))
    .action(async (target: string | undefined, flags: StatusFlags) => {
      finish(await (await import('./status/command')).status(target, flags, invocation));
    });
  for (const option of [...statusOptions(), ...sourceOptions()]) status.addOption(option);

  const incidents = program
    .command('incidents')
    .description('list when controllers were failing or at risk, and why')
    .argument('[KIND/NAME]', 'one workload, such as deploy/db-operator')
    .option('--json', 'print JSON')
    .addHelpText('after', examplesOf('incidents', name))
    .action(async (target: string | undefined, flags: IncidentsFlags) => {
      finish(await (await import('./incidents/command')).incidents(target, flags, invocation));
    });
  for (const option of [...incidentsOptions(), ...sourceOptions()]) incidents.addOption(option);

  const check = program
    .command('check')
    .description('say whether each controller would start again now')
    .argument('[KIND/NAME]', 'one workload, such as deploy/db-operator; it goes before -f')
    .option('--json', 'print JSON')
    .addHelpText('after', examplesOf('check', name))
    .action(async (target: string | undefined, flags: CheckFlags) => {
      finish(await (await import('./check/command')).check(target, flags, invocation));
    });
  for (const option of checkOptions()) check.addOption(option);

  const wait = program
    .command('wait')
    .description('block until a rollout is complete and really working')
    .argument('<KIND/NAME>', 'the workload, such as deploy/db-operator')
    .option('--json', 'print JSON, and the progress on standard error')
    .addHelpText('after', examplesOf('wait', name))
    .action(async (target: string, flags: WaitFlags) => {
      finish(await (await import('./wait/command')).wait(target, flags, invocation));
    });
  for (const option of waitOptions()) wait.addOption(option);

  program
    .command('explain')
    .description('name the cause of a failed start from saved logs or kubectl output')
    .argument(
      '<FILE...>',
      'a log, the output of kubectl describe or get, a folder or an archive; - is standard input',
    )
    .option('--json', 'print JSON')
    .option('--first-work <text>', 'text of the log line that shows useful work')
    .addHelpText('after', examplesOf('explain', name))
    .action(async (paths: string[], flags: ExplainFlags) => {
      finish(await (await import('./explain/command')).explainFiles(paths, flags, invocation));
    });

  const exporting = program
    .command('export')
    .description('write a redacted recording that opens with no cluster')
    .argument('[KIND/NAME]', 'one workload, such as deploy/db-operator')
    .addHelpText('after', examplesOf('export', name))
    .action(async (target: string | undefined, flags: ExportFlags) => {
      finish(await (await import('./export')).exportRecording(target, flags, invocation));
    });
  for (const option of [...exportOptions(), ...sourceOptions()]) exporting.addOption(option);

  return program;
}

/** A mistyped command reaches the default one as an argument. */
function refuseStrayWord(word: string | undefined, program: Command): void {
  if (word === undefined) return;
  const names = program.commands.map((command) => command.name());
  if (names.includes(word))
    throw new CommandError(`The command comes before its flags: ${program.name()} ${word} [flags]`);
  throw new CommandError(
    `"${word}" is not a command. The commands are ${listOf(names, names.length)}; see ${program.name()} --help.`,
  );
}
