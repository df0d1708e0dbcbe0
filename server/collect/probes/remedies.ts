import type { NextStep } from '../../../lib/observations/observation';
import { shellCommand } from '../../../lib/text/shell';
import type { Run } from '../run';

const EXAMPLES = { readyz: ':8081/readyz', metrics: ':8080/metrics', pprof: ':8082' };
const READER = 'whyz-metrics';

export function annotateRemedy({ controller }: Run, signal: keyof typeof EXAMPLES): NextStep {
  const { namespace, kind, name } = controller.workload.fact;
  const annotation = `whyz/${signal}`;
  return {
    text: `If it serves ${signal}, give the port and path in the ${annotation} annotation. That restarts nothing.`,
    command: shellCommand(
      ...['kubectl', 'annotate', '--overwrite', '-n', namespace, `${kind.toLowerCase()}/${name}`],
      `${annotation}=${EXAMPLES[signal]}`,
    ),
  };
}

export function pprofRemedy(run: Run): NextStep {
  return {
    ...annotateRemedy(run, 'pprof'),
    text: 'Serve pprof before the work that hangs (PprofBindAddress in controller-runtime), and give its port in the whyz/pprof annotation.',
  };
}

export function tokenRemedy({ pod }: Run): NextStep {
  const { namespace } = pod.fact;
  const create = (...words: string[]): string => shellCommand('kubectl', 'create', ...words);
  const steps = [
    create('serviceaccount', READER, '-n', namespace),
    create('clusterrole', READER, '--verb=get', '--non-resource-url=/metrics'),
    create(
      'clusterrolebinding',
      READER,
      `--clusterrole=${READER}`,
      `--serviceaccount=${namespace}:${READER}`,
    ),
    `${create('token', READER, '-n', namespace, '--duration=24h')} > ${READER}.token`,
  ];
  return {
    text: `Make a token that may only read /metrics, and pass --metrics-token-file ${READER}.token.`,
    // Each step runs even if an earlier one finds its object already there, so it also renews the token.
    command: steps.join('\n'),
  };
}
