import { serviceAccountUser } from '../../../lib/kube/rbac';
import type { NextStep } from '../../../lib/observations/observation';
import { shellCommand } from '../../../lib/text/shell';
import type { Context } from '../../collect/context';
import type { WatchedRun } from '../run';
import { USUAL_ACCOUNT, type TokenSource } from './metrics-token';

type Signal = keyof typeof FORMS;

/** No port is made up: a command with a wrong one would run, and replace what whyz had found. */
const FORMS = { readyz: ':PORT/readyz', metrics: ':PORT/metrics', pprof: ':PORT' };

function kubectl({ client }: Context, ...words: string[]): string {
  return shellCommand('kubectl', ...words, ...(client.kubectlFlags ?? []));
}

export function annotateRemedy(context: Context, run: WatchedRun, signal: Signal): NextStep {
  return settingRemedy(context, run, signal, `If it serves ${signal} elsewhere,`);
}

export function pprofRemedy(context: Context, run: WatchedRun): NextStep {
  const lead = 'Serve pprof before the work that hangs (PprofBindAddress in controller-runtime), and';
  return settingRemedy(context, run, 'pprof', lead);
}

function settingRemedy(
  context: Context,
  { controller, pod }: WatchedRun,
  signal: Signal,
  lead: string,
): NextStep {
  const { namespace, kind, name } = controller.workload.fact;
  const key = `whyz/${signal}`;
  const setting = `${key}=${FORMS[signal]}`;
  // The kubelet puts back a mirror pod as its file has it.
  if (pod.staticUid !== null)
    return {
      text: `${lead} set ${setting} in the annotations of its manifest on the node, or in the --config file.`,
    };
  // The pod's annotation wins over the workload's.
  if (kind !== 'Pod' && pod.fact.settings[signal])
    return { text: `${lead} correct the ${key} annotation in its pod template. That replaces its pods.` };
  return {
    text: `${lead} give the port in the ${key} annotation, in place of PORT. That restarts nothing.`,
    command: kubectl(
      context,
      'annotate',
      '--overwrite',
      '-n',
      namespace,
      `${kind.toLowerCase()}/${name}`,
      setting,
    ),
  };
}

export function noTokenRemedy(context: Context): NextStep {
  if (context.client.inCluster)
    return { text: 'Set metricsToken.enabled in the chart, or start whyz with --metrics-account.' };
  const { namespace, name } = USUAL_ACCOUNT;
  const role = `${name}-reader`;
  const steps = [
    ['namespace', namespace],
    ['serviceaccount', name, '-n', namespace],
    ['clusterrole', role, '--verb=get', '--non-resource-url=/metrics'],
    ['clusterrolebinding', role, `--clusterrole=${role}`, `--serviceaccount=${namespace}:${name}`],
  ];
  return {
    text: 'Pass --prometheus, or make an account that may only read /metrics. That takes a cluster administrator, and whyz uses it within a minute if you may create its tokens. --metrics-account names another.',
    // Each step runs even if an earlier one finds its object already there.
    command: steps.map((words) => kubectl(context, 'create', ...words)).join('\n'),
  };
}

export function refusedTokenRemedy(context: Context, source: TokenSource): NextStep {
  if ('file' in source)
    return {
      text: 'Check that the token in --metrics-token-file has not expired, and that it may get /metrics.',
    };
  const user = serviceAccountUser(source.account.namespace, source.account.name);
  return {
    text: 'Check that the metrics account may get /metrics. If it may, the endpoint asks for another right.',
    command: kubectl(context, 'auth', 'can-i', 'get', '/metrics', `--as=${user}`),
  };
}

/** No command: whoever wrote the pod may want nothing but the token. */
export function reviewerRemedy({ pod }: WatchedRun): NextStep | null {
  if (pod.staticUid !== null) return null;
  return {
    text: 'If you trust this controller, and it checks tokens with the API server, bind the ClusterRole system:auth-delegator to its service account.',
  };
}
