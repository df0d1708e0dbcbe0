import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, it, vi } from 'vitest';
import { NEVER_ABORTED, sendStatus, startApi } from '../cluster/testing/servers';
import { Authorizer } from './authorizer';
import { reviewLimit } from './review-limit';
import { createReviews } from './reviews';

const user = { username: 'ann', uid: '7', groups: ['staff'], extra: { scopes: ['view'] } };

async function reviewsOf(answer: (response: ServerResponse) => void) {
  const sent: unknown[] = [];
  const api = await startApi(async (request, response) => {
    sent.push([request.method, request.url, request.headers.authorization, await json(request)]);
    answer(response);
  });
  const warn = vi.fn();
  return { sent, warn, reviews: createReviews(api.connect(), NEVER_ABORTED, warn) };
}

it('asks about a right with all that the token review said, and stops at cluster-wide rights', async () => {
  const status = { authenticated: true, user, allowed: true };
  const { sent, reviews } = await reviewsOf((response) =>
    response.writeHead(201).end(JSON.stringify({ status })),
  );
  const rights = await new Authorizer(reviews).rightsOf((await reviews.whoIs('theirs'))!, ['db', 'net']);
  expect(rights.everywhere).toBe('logs');
  const spec = { user: 'ann', uid: '7', groups: ['staff'], extra: user.extra };
  const asked = (resourceAttributes: object) => [
    'POST',
    '/apis/authorization.k8s.io/v1/subjectaccessreviews',
    'Bearer cluster-secret',
    { spec: { ...spec, resourceAttributes } },
  ];
  expect(sent).toMatchObject([
    [
      'POST',
      '/apis/authentication.k8s.io/v1/tokenreviews',
      'Bearer cluster-secret',
      { spec: { token: 'theirs' } },
    ],
    asked({ verb: 'list', resource: 'pods' }),
    asked({ verb: 'get', resource: 'pods', subresource: 'log' }),
  ]);
});

it.each<[string, (response: ServerResponse) => void]>([
  ['may not create tokenreviews', (response) => sendStatus(response, 403, 'may not create tokenreviews')],
  ['not a review', (response) => response.end('{"spec":{"token":"theirs"')],
  ['TokenReview failed', (response) => response.destroy()],
  ['no answer within 5 s', () => undefined],
])('fails closed, and tells the operator: %s', async (reason, answer) => {
  const { reviews, warn } = await reviewsOf(answer);
  await expect(reviews.whoIs('theirs')).rejects.toMatchObject({ status: 503 });
  expect(warn.mock.calls).toEqual([[expect.stringContaining(reason)]]);
  expect(String(warn.mock.calls)).not.toContain('theirs');
});

it('runs a bounded number at once, and refuses when the line is full', async () => {
  const limited = reviewLimit({ atOnce: 1, waiting: 1 });
  const gate = { open: () => {} };
  const opened = new Promise<void>((resolve) => (gate.open = resolve));
  const task = vi.fn(() => opened.then(() => 'done'));
  const results = Promise.allSettled([limited(task), limited(task), limited(task)]);
  await new Promise(setImmediate);
  expect(task).toHaveBeenCalledOnce();
  gate.open();
  expect(await results).toMatchObject([{ value: 'done' }, { value: 'done' }, { reason: { status: 429 } }]);
  expect(await limited(task)).toBe('done');
});

it.each([
  [500, /API server is not answering/],
  [403, /refuses whyz’s own account/],
])('tells a viewer whose fault a review’s %i is', async (status, words) => {
  const { reviews } = await reviewsOf((response) => sendStatus(response, status, 'no'));
  await expect(reviews.whoIs('theirs')).rejects.toThrow(words);
});
