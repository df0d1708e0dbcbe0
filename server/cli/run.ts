import { Command, CommanderError } from 'commander';
import { listOf } from '../../lib/text/format';
import manifest from '../../package.json' with { type: 'json' };
import { reasonOf } from '../system/errors';
import {
  dataDirOption,
  exportOptions,
  listenOptions,
  sourceOptions,
  waitOptions,
  type ExplainFlags,
  type ExportFlags,
  type ServeFlags,
  type StatusFlags,
  type WaitFlags,
} from './flags';
import { CommandError, exitCodes, notify, type Invocation } from './invocation';

const examples = {
  whyz: `
Examples:
  whyz                             Serve the dashboard for the current context
  whyz --demo                      Look around without a cluster
  whyz status                      Say which controllers are failing, and why
  whyz status deploy/db-op -n db   The same for one workload
  whyz wait deploy/db-op -n db     Block until its rollout really works
  whyz explain crash.log           Say why, from a saved log

"whyz COMMAND --help" lists a command's flags.`,
  serve: `
Examples:
  whyz serve --context prod-eu -n db -n net
  whyz serve --replay incident.whyz --port 8080

With no cluster configured, it plays the demo.`,
  status: `
Examples:
  whyz status
  whyz status ds/nic-manager -n net
  whyz status --json | jq '.controllers[] | select(.verdict == "failing")'

Exit code: 0 if none is failing, 1 if any is, 2 if there is no answer.`,
  wait: `
Examples:
  whyz wait deploy/db-operator -n db
  whyz wait ds/nic-manager -n net --timeout 30m --hold 1m --json

Exit code: 0 once the new revision has worked for the hold, 1 on failure or
timeout, 2 if there is no such workload or no cluster.`,
  export: `
Examples:
  whyz export -o incident.whyz
  whyz export deploy/db-op -n db -o db-op.whyz

It includes the history that whyz serve has kept. Open it with: whyz --replay FILE`,
  explain: `
Examples:
  kubectl logs POD --previous --timestamps | whyz explain -
  whyz explain describe.txt manager.log.gz

Several files about one pod make one diagnosis.
Exit code: 0 whatever it finds, 2 if a file cannot be read.`,
};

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
  const program = new Command('whyz')
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText('after', examples.whyz)
    .exitOverride()
    .configureOutput({
      writeOut: invocation.out,
      writeErr: invocation.err,
      outputError: (message) => notify(invocation, message.replace(/^error: /, '')),
    });

  const serve = program
    .command('serve', { isDefault: true })
    .description('serve the live dashboard (the default)')
    .addHelpText('after', examples.serve)
    .allowExcessArguments()
    .action(async (flags: ServeFlags, command: Command) => {
      refuseStrayWord(command.args[0], program);
      finish(await (await import('./serve')).serve(flags, invocation));
    });
  for (const option of [...listenOptions(), dataDirOption(), ...sourceOptions()]) serve.addOption(option);

  const status = program
    .command('status')
    .description('print what each controller waits on, or why it crashes')
    .argument('[KIND/NAME]', 'one workload, such as deploy/db-operator')
    .option('--json', 'print JSON')
    .addHelpText('after', examples.status)
    .action(async (target: string | undefined, flags: StatusFlags) => {
      finish(await (await import('./status/command')).status(target, flags, invocation));
    });
  for (const option of sourceOptions()) status.addOption(option);

  const wait = program
    .command('wait')
    .description('block until a rollout is complete and really working')
    .argument('<KIND/NAME>', 'the workload, such as deploy/db-operator')
    .option('--json', 'print JSON, and the progress on standard error')
    .addHelpText('after', examples.wait)
    .action(async (target: string, flags: WaitFlags) => {
      finish(await (await import('./wait/command')).wait(target, flags, invocation));
    });
  for (const option of waitOptions()) wait.addOption(option);

  program
    .command('explain')
    .description('name the cause of a failed start from saved logs or kubectl output')
    .argument('<FILE...>', 'a log, or the output of kubectl describe or get; - is standard input')
    .option('--json', 'print JSON')
    .option('--first-work <TEXT>', 'text of the log line that shows useful work')
    .addHelpText('after', examples.explain)
    .action(async (paths: string[], flags: ExplainFlags) => {
      finish(await (await import('./explain/command')).explainFiles(paths, flags, invocation));
    });

  const exporting = program
    .command('export')
    .description('write a redacted recording that opens with no cluster')
    .argument('[KIND/NAME]', 'one workload, such as deploy/db-operator')
    .addHelpText('after', examples.export)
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
    throw new CommandError(`The command comes before its flags: whyz ${word} [flags]`);
  throw new CommandError(
    `"${word}" is not a command. The commands are ${listOf(names, names.length)}; see whyz --help.`,
  );
}
