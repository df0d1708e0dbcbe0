import type { Observation } from '../../lib/observations/observation';

/** A recording is gzip'd JSON lines: the header, then one observation a line in the order they were made. */
export const formatName = 'whyz-recording';
export const formatVersion = 1;

export interface RecordingHeader {
  cluster: string;
  startsAt: number;
  endsAt: number;
  /** Where playing begins. */
  opensAt: number;
}

export interface Recording {
  header: RecordingHeader;
  observations: Observation[];
}

/** A file that cannot be played. The message is for the person who named it. */
export class RecordingError extends Error {}
