// `npm run record`: makes the demo recording from the lab, with the real collectors.
// This file runs twice: on the host, and again inside the sandbox that it starts.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { controllerKey } from '../../lib/observations/key';
import type { Observation } from '../../lib/observations/observation';
import { formatBytes, plural } from '../../lib/text/format';
import { loadCluster } from '../../server/cluster/kubeconfig';
import { LiveFeed } from '../../server/feed/live-feed';
import { watchCluster } from '../../server/feed/watch-cluster';
import { demoPath } from '../../server/recording/demo';
import type { Recording } from '../../server/recording/format';
import { writeRecording } from '../../server/recording/write';
import type { Lab } from '../cluster/lab';
import { startLab } from '../cluster/start';
import { prepareTools } from '../cluster/tools';
import { until } from '../cluster/wait';
import { messageOf } from '../sandbox/programs';
import { assertLabRequirements } from '../sandbox/requirements';
import { isInsideSandbox, startSandbox } from '../sandbox/sandbox';
import * as scenarios from '../scenarios';
import { incidentFindings, installIncidents } from '../scenarios/incidents';
import { controllerManagerStates } from '../scenarios/frameworks/controller-manager';
import { knativeStates } from '../scenarios/frameworks/knative';

/** How long the findings stand together before the demo opens, and how long it plays from there. */
const settleMs = 20_000;
const playsForMs = 90_000;

async function runOnHost(): Promise<number> {
  await assertLabRequirements();
  await prepareTools();
  return startSandbox([process.execPath, '--import', 'tsx', fileURLToPath(import.meta.url)]).exited;
}

async function runInside(): Promise<number> {
  console.log('Starting the control plane…');
  const lab = await startLab();
  console.log('Recording, for about four minutes…');
  const recording = await record(lab);
  await writeRecording(demoPath, recording);
  const size = formatBytes(statSync(demoPath).size);
  console.log(`Wrote ${plural(recording.observations.length, 'observation')} (${size}) to ${demoPath}`);
  return 0;
}

/** Watches from before the scenarios exist, so that every start is seen as it happens. */
async function record(lab: Lab): Promise<Recording> {
  const connection = loadCluster({ kubeconfig: lab.kubeconfig, env: process.env });
  if (!connection) throw new Error("The lab's kubeconfig names no cluster.");
  const feed = new LiveFeed();
  const observations: Observation[] = [];
  const onObservation = (observation: Observation): void => {
    observations.push(observation);
    // Any controller may be opened in the demo, so all are sampled as if they were open.
    if (observation.type === 'workload') feed.holdOpen(controllerKey(observation.workload));
  };

  const finished = new AbortController();
  const startsAt = Date.now();
  const watching = watchCluster(feed, {
    connection,
    namespaces: [],
    all: false,
    onObservation,
    signal: finished.signal,
  });
  const opensAt = await play(lab, feed);
  finished.abort();
  await watching;
  return { header: { cluster: connection.name, startsAt, endsAt: Date.now(), opensAt }, observations };
}

/** Runs the demo's scenarios, and returns the moment at which it should open. */
async function play(lab: Lab, feed: LiveFeed): Promise<number> {
  const { soundController, loopbackMetrics, kubeControllerManager, kubeScheduler, coreDns, webApplication } =
    scenarios;
  for (const sound of [
    soundController,
    loopbackMetrics,
    kubeControllerManager,
    kubeScheduler,
    coreDns,
    webApplication,
  ]) {
    await sound().install(lab);
  }
  await Promise.all(
    [knativeStates('notices'), controllerManagerStates('housekeeping')].map(async ({ brokenWhileReady }) => {
      await brokenWhileReady.install(lab);
      await brokenWhileReady.bringAbout(lab);
    }),
  );
  await installIncidents(lab);

  const showsAll = (): boolean => {
    const { model, now } = feed.current();
    const shown: string[] = model
      .entries(now)
      .flatMap(({ cause, warnings }) => (cause ?? warnings[0])?.id ?? []);
    return [...incidentFindings, 'degraded'].every((id) => shown.includes(id));
  };
  await until('all findings', showsAll, 180_000);
  await sleep(settleMs);
  await until('all findings to stand', showsAll);
  const opensAt = Date.now();

  // Something new happens while one watches: a controller breaks, and is repaired.
  await sleep(playsForMs / 9);
  const broken = scenarios.missingPermission();
  await broken.install(lab);
  await sleep(playsForMs / 2);
  await broken.repair(lab);
  await sleep(opensAt + playsForMs - Date.now());
  return opensAt;
}

try {
  process.exit(await (isInsideSandbox() ? runInside() : runOnHost()));
} catch (error) {
  console.error(messageOf(error));
  process.exit(2);
}
