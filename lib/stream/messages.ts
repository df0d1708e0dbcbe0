import type { ControllerKey } from '../observations/key';
import type { ControllerDetail, LogEntry } from '../view/detail';
import type { ControllerEntry } from '../view/entry';
import type { SourceStatus } from '../view/source';
import type { Patch } from './patch';

export const schemaVersion = 1;

/** The server sends something at least this often; a longer silence means a dead socket. */
export const heartbeatMs = 5000;

/** Why the server closed a socket. */
export const closeCodes = {
  badMessage: 1008,
  fault: 1011,
  tryLater: 1013,
  renew: 4000,
  signedOut: 4401,
} as const;

/** `now` is the server's clock, or the recording's: every other time is to be read against it. */
export type ServerMessage = { now: number } & (
  | {
      type: 'snapshot';
      schemaVersion: number;
      source: SourceStatus;
      controllers: ControllerEntry[];
      /** The viewer's rights have changed, so any detail and log sent earlier is void. */
      rightsChanged?: true;
    }
  | {
      type: 'changes';
      source?: SourceStatus;
      controllers: ControllerEntry[];
      removed: ControllerKey[];
      /** After `accept-patches`: further entries that changed. */
      patched?: { key: ControllerKey; patch: Patch }[];
    }
  /** For the open controller only. Null when there is no such controller. */
  | { type: 'detail'; key: ControllerKey; detail: ControllerDetail | null }
  /** After `accept-patches`: how the detail that was sent last has changed. */
  | { type: 'detail-patch'; key: ControllerKey; patch: Patch }
  /** The focused attempt's log: all kept lines when `reset`, otherwise the new ones. */
  | { type: 'log'; key: ControllerKey; attempt: string; reset: boolean; lines: LogEntry[] }
  | { type: 'heartbeat' }
);

/** The speeds on offer, in recorded seconds per real second. */
export const playbackSpeeds = [0.5, 1, 2, 4, 8, 16] as const;

/** What is left out stays as it is. A speed of 0 pauses. */
export interface PlaybackRequest {
  /** Null returns a live cluster to the present. */
  at?: number | null;
  speed?: number;
}

export type ClientMessage =
  | { type: 'open'; key: ControllerKey; attempt: string | null }
  | { type: 'close' }
  /** From now on, the server may say how an entry or the detail changed in place of repeating it. */
  | { type: 'accept-patches' }
  /** The answer is a snapshot. While a live cluster shows the present, a speed alone is ignored. */
  | ({ type: 'playback' } & PlaybackRequest);
