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
