import { expect, test } from 'vitest';
import { inContext } from './in-context';

test('each suggested command names the context, once, and nothing else changes', () => {
  const steps = [
    { text: 'kubectl says so', command: 'kubectl -n db rollout undo deployment/op\nhelm -n db rollback op' },
    { command: 'kubectl auth can-i get pods --context=x' },
  ];
  expect(inContext(steps, 'prod eu')).toEqual([
    {
      text: 'kubectl says so',
      command:
        "kubectl '--context=prod eu' -n db rollout undo deployment/op\nhelm '--kube-context=prod eu' -n db rollback op",
    },
    steps[1],
  ]);
  expect(inContext(steps, null)).toBe(steps);
});

test('the view itself stays as it was, and shares what holds no command', () => {
  const view = { pods: [{ name: 'a' }], cause: { steps: [null, { command: 'flux get all' }] } };
  const named = inContext(view, 'prod');
  expect(named.cause.steps).toEqual([null, { command: 'flux --context=prod get all' }]);
  expect(view.cause.steps[1]?.command).toBe('flux get all');
  expect(named.pods).toBe(view.pods);
});
