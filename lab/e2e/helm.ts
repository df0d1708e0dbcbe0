import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { labPath } from '../cluster/layout';
import { PROJECT_ROOT, toolPath } from '../cluster/tools';
import { run } from '../sandbox/programs';
import type { Manifest } from '../scenarios/builders/scenario';

export const CHART = join(PROJECT_ROOT, 'deploy/chart');

export interface Release {
  name: string;
  namespace: string;
}

/** Runs helm as the lab's administrator. */
export function helm(args: string[], input?: string): Promise<string> {
  const own = [`--kubeconfig=${labPath('admin.kubeconfig')}`];
  return run('env', [`KUBECACHEDIR=${labPath('cache')}`, toolPath('helm'), ...own, ...args], { input });
}

/** `command` is such as `['install', '--wait']`. */
export function withChart(command: string[], { name, namespace }: Release, values: object): Promise<string> {
  return helm([...command, name, CHART, `--namespace=${namespace}`, '--values=-'], JSON.stringify(values));
}

export async function render(release: Release, values: object): Promise<Manifest[]> {
  return parseAllDocuments(await withChart(['template'], release, values)).flatMap((document) => {
    const [error] = document.errors;
    if (error) throw error;
    return (document.toJS() as Manifest | null) ?? [];
  });
}
