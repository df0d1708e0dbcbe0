import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { controllerKey } from '../../lib/observations/key';
import type { NextStep } from '../../lib/observations/observation';
import type { ControllerEntry } from '../../lib/view/entry';
import type { Report } from '../../server/feed/report';
import { labPath } from '../cluster/layout';
import { toolPath } from '../cluster/tools';
import { run } from '../sandbox/programs';
import type { Manifest, Scenario } from '../scenarios/builders/scenario';
import { runWhyz } from './whyz';

export interface Proposal {
  manifests: Manifest[];
  from: 'file' | 'stdin';
}

export interface Checked extends Pick<ControllerEntry, 'risks' | 'unchecked' | 'ignored'> {
  code: number | null;
}

/** What `whyz check --json` says of one workload, as it is or with the proposal applied. */
export async function checkOf(kubeconfig: string, scenario: Scenario, proposal?: Proposal): Promise<Checked> {
  const { namespace, kind, name } = scenario;
  const args = ['check', `${kind}/${name}`, '--json', `--kubeconfig=${kubeconfig}`, '-n', namespace];
  const file = labPath(`${randomUUID()}.yaml`);
  if (proposal) {
    writeFileSync(file, proposal.manifests.map((each) => JSON.stringify(each, null, 2)).join('\n---\n'));
    args.push('-f', proposal.from === 'file' ? file : '-');
  }
  const piped = (argv: string[]): string[] => ['sh', '-c', 'cat "$0" | "$@"', file, ...argv];
  const { code, stdout, stderr } = await runWhyz(args, proposal?.from === 'stdin' ? { wrap: piped } : {});
  const controllers = stdout ? (JSON.parse(stdout) as Report).controllers : [];
  const entry = controllers.find(({ key }) => key === controllerKey(scenario));
  if (!entry) throw new Error(`whyz check left out ${namespace}/${name}, with code ${code}: ${stderr}`);
  return { code, risks: entry.risks, unchecked: entry.unchecked, ignored: entry.ignored };
}

/** Runs a step's command in a shell, as the administrator who pastes it. */
export function follow(step: NextStep | undefined): Promise<string> {
  if (!step?.command) throw new Error(`This step has no command: ${step?.text}`);
  const env = [
    `PATH=${dirname(toolPath('kubectl'))}:${process.env.PATH}`,
    `KUBECONFIG=${labPath('admin.kubeconfig')}`,
    `KUBECACHEDIR=${labPath('cache')}`,
  ];
  return run('env', [...env, 'bash', '-ec', step.command]);
}
