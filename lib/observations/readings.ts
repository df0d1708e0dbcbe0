/** What a controller's own endpoints said. Null always means "not exposed", never zero. */

export interface CheckReading {
  name: string;
  ok: boolean;
  /** From `/readyz/NAME`; null when the check passes or keeps its reason to itself. */
  reason: string | null;
}

export interface ReadyzReading {
  path: string;
  status: number;
  ok: boolean;
  /** Empty for an endpoint that lists no checks. */
  checks: CheckReading[];
  /** The start of a failing answer that lists no checks. */
  body: string | null;
}

export interface QueueReading {
  name: string;
  /** The control loop that it feeds. */
  loop: string | null;
  /** Summed over priorities. */
  depth: number | null;
  /** From a capacity gauge named in `whyz/queue-gauges`. */
  capacity: number | null;
  adds: number | null;
  retries: number | null;
  /** Items finished, and the time that they took in all. */
  workCount: number | null;
  workSeconds: number | null;
  longestRunningSeconds: number | null;
}

export interface LoopReading {
  name: string;
  activeWorkers: number | null;
  maxWorkers: number | null;
  reconciles: number | null;
  errors: number | null;
  /** From a readiness gauge: 1 once its caches have synced. */
  synced?: number | null;
}

export interface MetricsReading {
  queues: QueueReading[];
  /** Of very many, only the fullest are kept. */
  queuesLeftOut?: number;
  loops: LoopReading[];
  leader: boolean | null;
  residentBytes: number | null;
}

export interface LogLine {
  /** One-based, counted over the lines that were read of this run. */
  number: number;
  /** The container runtime's timestamp. */
  at: number | null;
  text: string;
}
