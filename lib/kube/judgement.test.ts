import { expect, test } from 'vitest';
import { GrantIndex } from './grants';
import { judgeWorkload } from './judgement';
import { summarizeWorkload } from './workload';

interface Case {
  name?: string;
  account?: string;
  labels?: Record<string, string>;
  args?: string[];
  role?: string;
  rules?: { verbs: string[]; resources: string[]; apiGroups?: string[] }[];
  subject?: { kind: string; name: string; namespace?: string };
}

/** Every case has the probes of a controller, as many web applications do. */
function judge({ name = 'app', account = 'app', labels, args, role = 'role', rules, subject }: Case) {
  const index = new GrantIndex();
  index.setRole({ metadata: { name: role }, rules });
  index.setBinding({
    metadata: { name: 'binding' },
    roleRef: { apiGroup: '', kind: 'ClusterRole', name: role },
    subjects: [subject ?? { kind: 'ServiceAccount', namespace: 'ns', name: account }],
  });
  const container = {
    name,
    args,
    livenessProbe: { httpGet: { path: '/healthz', port: 8081 } },
    readinessProbe: { httpGet: { path: '/readyz', port: 8081 } },
  };
  const workload = summarizeWorkload('Deployment', {
    metadata: { namespace: 'ns', name, labels },
    spec: { selector: {}, template: { spec: { serviceAccountName: account, containers: [container] } } },
  });
  return judgeWorkload(workload, { grants: index.grantsOf('ns', account), heldLease: null });
}

const watching = (...resources: string[]) => [{ verbs: ['list', 'watch'], resources }];
const everything = [{ verbs: ['*'], resources: ['*'], apiGroups: ['*'] }];

test.each<[string, Case, string]>([
  ['a watch on a kind', { rules: watching('widgets', 'secrets') }, 'may watch widgets.'],
  ['all of one API group', { rules: [{ ...everything[0]!, apiGroups: ['db.example'] }] }, '*.db.example'],
  ['a lease that it may update', { rules: [{ verbs: ['update'], resources: ['leases'] }] }, 'update Leases'],
  [
    'a grant to its user name',
    { rules: watching('pods'), subject: { kind: 'User', name: 'system:serviceaccount:ns:app' } },
    'may watch pods',
  ],
  ['an election flag and no binding', { args: ['--enable-leader-election'] }, '--enable-leader-election'],
  ['a flag inside a shell command', { args: ['-c', 'exec /app --leader-elect=true'] }, '--leader-elect'],
  ['a manager flag and no binding', { args: ['--health-probe-bind-address=:8081'] }, '--health-probe'],
  ['a label and no binding', { labels: { 'control-plane': 'controller-manager' } }, 'control-plane='],
  ['cluster-admin and a telling name', { name: 'db-operator', role: 'cluster-admin' }, 'most kinds'],
])('%s makes a controller', (_, workload, reason) => {
  expect(judge(workload)?.[0]).toContain(reason);
});

test.each<[string, Case]>([
  ['/healthz and /readyz alone', {}],
  ['reloading its configuration', { rules: watching('configmaps', 'secrets') }],
  ['listing without watching', { rules: [{ verbs: ['get', 'list'], resources: ['pods'] }] }],
  ['only reading leases', { rules: watching('leases') }],
  [
    'a grant to everyone',
    { rules: watching('pods'), subject: { kind: 'Group', name: 'system:authenticated' } },
  ],
  [
    "a grant to its namespace's accounts",
    { rules: watching('pods'), subject: { kind: 'Group', name: 'system:serviceaccounts:ns' } },
  ],
  [
    'a grant to a namesake elsewhere',
    { rules: watching('pods'), subject: { kind: 'ServiceAccount', namespace: 'other', name: 'app' } },
  ],
  ['a grant to the default account', { account: 'default', rules: watching('pods') }],
  ['the view role', { role: 'view', rules: watching('pods') }],
  ['a wildcard role', { rules: everything }],
  ['a name alone', { name: 'game-controller' }],
  [
    'flags that only sound alike',
    { args: ['--leaderboard=on', '--mode=leader-elect', '--metrics-port=9090'] },
  ],
])('%s does not', (_, workload) => {
  expect(judge(workload)).toBeNull();
});
