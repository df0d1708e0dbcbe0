// `npm run record`: makes the demo recording from the lab, with the real collectors.
// This file runs twice: on the host, and again inside the sandbox that it starts.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { controllerKey } from '../../lib/observations/facts';
import type { Observation } from '../../lib/observations/observation';
import { formatBytes, formatDuration, plural } from '../../lib/text/format';
import { loadCluster } from '../../server/cluster/kubeconfig';
import { LiveFeed } from '../../server/feed/live-feed';
import { watchCluster } from '../../server/feed/watch-cluster';
import { demoPath } from '../../server/recording/demo';
import type { Recording } from '../../server/recording/format';
import { writeRecording } from '../../server/recording/write';
import type { Lab } from '../cluster/lab';
import { startLab } from '../cluster/start';
import { prepareTools } from '../cluster/tools';
import { messageOf } from '../sandbox/programs';
import { assertLabRequirements } from '../sandbox/requirements';
import { isInsideSandbox, startSandbox } from '../sandbox/sandbox';
import { installScenarios } from '../scenarios';

const lengthMs = 180_000;
/** By then the broken scenarios have crashed a few times, so the demo opens on something to see. */
const opensAfterMs = 75_000;

async function runOnHost(): Promise<number> {
  await assertLabRequirements();
  await prepareTools();
  return startSandbox([process.execPath, '--import', 'tsx', fileURLToPath(import.meta.url)]).exited;
}

async function runInside(): Promise<number> {
  console.log('Starting the control plane…');
  const lab = await startLab();
  console.log(`Recording for ${formatDuration(lengthMs)}…`);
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
  const endsAt = startsAt + lengthMs;
  await Promise.all([
    watchCluster(feed, { connection, namespaces: [], all: false, onObservation, signal: finished.signal }),
    installScenarios(lab),
    sleep(lengthMs).then(() => finished.abort()),
  ]);
  return {
    header: { cluster: connection.name, startsAt, endsAt, opensAt: startsAt + opensAfterMs },
    observations,
  };
}

try {
  process.exit(await (isInsideSandbox() ? runInside() : runOnHost()));
} catch (error) {
  console.error(messageOf(error));
  process.exit(2);
}
