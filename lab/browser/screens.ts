import type { Page } from 'playwright-core';
import type { ServerMessage } from '../../lib/stream/messages';
import * as lines from '../../lib/testing/lines';
import { sourceOf } from '../../lib/testing/views';
import type { SourceStatus } from '../../lib/view/source';
import { asLiveCluster, outage } from './as-live';
import { changeDetail, changeEntries, deleted, joinLate, slowSync } from './changed-views';
import { crowdedKey, crowdedRecording } from './crowded-recording';
import { demo, diedSyncing, findController, isCrashing } from './demo';
import { night, serveIncidents } from './night';
import { pausedAt, startReplay } from './replay';
import { withRisks } from './restart-risks';
import { rolloutRecording } from './rollout-recording';
import type { Recording } from '../../server/recording/format';
import type { RunningWhyz } from '../e2e/whyz';
import { workRecording } from './work-recording';

export interface Screen {
  recording: keyof typeof recordings;
  path: string;
  /** The recording's opening, if left out. */
  at?: number;
  /** Selects what is drawn last. */
  ready: string;
  /** Stands in for the server, before the page loads. */
  before?: (page: Page) => Promise<unknown>;
  after?: (page: Page) => Promise<unknown>;
}

const recordings = {
  demo,
  rollout: rolloutRecording(30),
  crowded: crowdedRecording(14),
  work: workRecording,
} satisfies Record<string, Recording>;
const byId = (id: string): string => `[data-testid=${id}]`;
const anyLine = '[data-line]';
const crashing = findController(isCrashing);
const queueing = findController(
  ({ focus, warnings }) => warnings[0] && focus?.queues.value?.[0]?.limit.value,
);

const timedOut = findController(diedSyncing);
const timedOutPage: Screen = {
  recording: 'demo',
  path: `/controller/?id=${timedOut.key}`,
  at: timedOut.at,
  ready: anyLine,
};

function streamOf(changes: Partial<SourceStatus>): Screen['before'] {
  const snapshot: ServerMessage = {
    type: 'snapshot',
    schemaVersion: 1,
    now: 0,
    source: sourceOf(changes),
    controllers: [],
  };
  return (page) =>
    page.routeWebSocket(/stream/, (socket) => {
      const answer = (): void => socket.send(JSON.stringify(snapshot));
      // The address names a moment, which the page asks for.
      socket.onMessage((text) => String(text).includes('"playback"') && answer());
      answer();
    });
}

function explainLog(page: Page): Promise<void> {
  const text = [
    lines.sourceStarted('Secret'),
    lines.watchFailed('Secret', lines.forbidden('secrets')),
    lines.goPanic('no pool'),
  ]
    .map((line, index) => `2026-03-04T10:0${index}:00.000000000Z ${line}`)
    .join('\n');
  const file = { name: `${'operator'.repeat(12)}.log`, mimeType: 'text/plain', buffer: Buffer.from(text) };
  return page.locator('input[type=file]').setInputFiles(file);
}

/** Every screen, with each of its panels drawn at least once. */
export const screens: Record<string, Screen> = {
  overview: {
    recording: 'demo',
    path: '/?healthy=shown',
    before: (page) => changeEntries(page, (entry) => entry.verdict === 'healthy' && withRisks(entry)),
    ready: 'rect[data-cause]',
  },
  'late overview': { recording: 'demo', path: '/', before: joinLate, ready: 'rect[data-cause]' },
  'crowded overview': { recording: 'crowded', path: '/', ready: 'rect[data-cause]' },
  'crashing controller': {
    recording: 'demo',
    path: `/controller/?id=${crashing.key}`,
    at: crashing.at,
    ready: anyLine,
  },
  'full queue': {
    recording: 'demo',
    path: `/controller/?id=${queueing.key}`,
    at: queueing.at,
    ready: anyLine,
  },
  forecast: { ...timedOutPage, before: (page) => changeDetail(page, slowSync(100_000)) },
  'timed-out informer': {
    ...timedOutPage,
    after: (page) => page.getByText('About this controller').click(),
  },
  'crowded controller': { recording: 'crowded', path: `/controller/?id=${crowdedKey}`, ready: anyLine },
  rollout: { recording: 'rollout', path: '/controller/?id=db/Deployment/db-operator', ready: anyLine },
  'pod grid': { recording: 'rollout', path: '/controller/?id=db/DaemonSet/nic-agent', ready: anyLine },
  'blocked writes': {
    recording: 'rollout',
    path: '/controller/?id=db/Deployment/policy',
    ready: byId('blocked-writes'),
  },
  'failing reconciles': {
    recording: 'work',
    path: '/controller/?id=db/Deployment/db-operator',
    ready: anyLine,
  },
  'bad object': { recording: 'work', path: '/controller/?id=db/Deployment/cache-operator', ready: anyLine },
  'restart risks': {
    recording: 'work',
    path: '/controller/?id=db/Deployment/cache-operator',
    before: (page) => changeDetail(page, withRisks),
    after: (page) => page.getByText('could not be checked').click(),
    ready: anyLine,
  },
  'deleted controller': { ...timedOutPage, before: (page) => changeDetail(page, deleted) },
  'unobserved past': {
    recording: 'demo',
    path: '/',
    at: outage.from,
    before: asLiveCluster,
    ready: byId('missing-moment'),
  },
  incidents: {
    recording: 'demo',
    path: '/incidents/',
    before: (page) => Promise.all([asLiveCluster(page), serveIncidents(page, () => night)]),
    ready: byId('incident-group'),
  },
  'no such controller': {
    recording: 'crowded',
    path: `/controller/?id=${crowdedKey}x`,
    ready: byId('no-such-controller'),
  },
  explain: { recording: 'demo', path: '/explain/', ready: 'textarea' },
  'explained log': { recording: 'demo', path: '/explain/', after: explainLog, ready: anyLine },
  causes: { recording: 'demo', path: '/causes/', ready: '#panic' },
  'no such page': { recording: 'demo', path: '/nowhere/', ready: byId('no-such-page') },
  'sign-in': {
    recording: 'demo',
    path: '/',
    before: (page) =>
      page.route('**/api/session', (route) => route.fulfill({ json: { auth: 'kubernetes', user: null } })),
    ready: byId('sign-in'),
  },
  'no controllers': { recording: 'demo', path: '/', before: streamOf({}), ready: byId('no-controllers') },
  'cluster unreachable': {
    recording: 'demo',
    path: '/',
    before: streamOf({
      connection: 'unreachable',
      error: 'The connection was refused.',
      observedSince: null,
    }),
    ready: byId('cluster-unreachable'),
  },
  'server unreachable': {
    recording: 'demo',
    path: '/',
    before: (page) => page.routeWebSocket(/stream/, (socket) => socket.close()),
    ready: byId('server-unreachable'),
  },
};

export interface Stage {
  show: (page: Page, screen: Screen) => Promise<void>;
  stop: () => Promise<unknown>;
}

/** Serves the recordings that the screens need. */
export async function startStage(): Promise<Stage> {
  const servers = new Map<string, RunningWhyz>();
  for (const [name, recording] of Object.entries(recordings)) servers.set(name, await startReplay(recording));
  return {
    show: async (page, { recording, path, at, ready, before, after }) => {
      await before?.(page);
      await page.goto(
        pausedAt(`${servers.get(recording)?.url}${path}`, at ?? recordings[recording].header.opensAt),
      );
      await after?.(page);
      await page.locator(ready).first().waitFor();
    },
    stop: () => Promise.all([...servers.values()].map((whyz) => whyz.stop())),
  };
}
