import type { ControllerKey } from '../../lib/observations/key';
import type { ServerMessage } from '../../lib/stream/messages';
import { applyPatch } from '../../lib/stream/patch';
import type { ControllerDetail, LogEntry } from '../../lib/view/detail';
import type { ControllerEntry } from '../../lib/view/entry';
import { compareEntries } from '../../lib/view/order';
import type { SourceStatus } from '../../lib/view/source';

export const maxLogLines = 3000;
/** A start is explained by its first lines, so the cap takes from the middle. */
const keptFirstLines = 500;

export interface OpenController {
  key: ControllerKey;
  attempt: string | null;
  /** False until the server has answered for this choice of attempt. */
  answered: boolean;
  detail: ControllerDetail | null;
  log: { attempt: string; lines: LogEntry[] } | null;
}

export interface StreamState {
  link: 'connecting' | 'open' | 'lost';
  /** The server's clock at its last message, and the browser's at that moment. */
  heard: { serverAt: number; localAt: number } | null;
  /** Null until the first snapshot. */
  source: SourceStatus | null;
  /** Worst first. */
  controllers: ControllerEntry[];
  open: OpenController | null;
}

export type StreamAction =
  | { type: 'message'; message: ServerMessage; localAt: number }
  | { type: 'lost' }
  | { type: 'forget' }
  | { type: 'open'; key: ControllerKey; attempt: string | null }
  | { type: 'close' };

export const initialState: StreamState = {
  link: 'connecting',
  heard: null,
  source: null,
  controllers: [],
  open: null,
};

function capLog(lines: LogEntry[]): LogEntry[] {
  if (lines.length <= maxLogLines) return lines;
  return [...lines.slice(0, keptFirstLines), ...lines.slice(keptFirstLines - maxLogLines)];
}

function emptied(open: OpenController | null): OpenController | null {
  return open && { ...open, answered: false, detail: null, log: null };
}

function applyMessage(state: StreamState, message: ServerMessage): StreamState {
  const { open } = state;
  switch (message.type) {
    case 'snapshot': {
      // The past's detail must not be left standing in the present, nor the other way round.
      const hasCrossed = !message.source.past !== !state.source?.past;
      return {
        ...state,
        link: 'open',
        source: message.source,
        controllers: message.controllers.toSorted(compareEntries),
        open: message.rightsChanged || hasCrossed ? emptied(open) : open,
      };
    }
    case 'changes': {
      const replaced = new Set([...message.removed, ...message.controllers.map((entry) => entry.key)]);
      const patches = new Map(message.patched?.map(({ key, patch }) => [key, patch]));
      const kept = state.controllers
        .filter((entry) => !replaced.has(entry.key))
        .map((entry) => {
          const patch = patches.get(entry.key);
          return patch ? applyPatch(entry, patch) : entry;
        });
      const controllers = [...kept, ...message.controllers].sort(compareEntries);
      return { ...state, source: message.source ?? state.source, controllers };
    }
    case 'detail':
      if (open?.key !== message.key) return state;
      return {
        ...state,
        open: { ...open, answered: true, detail: message.detail, log: message.detail && open.log },
      };
    case 'detail-patch':
      // Until the answer comes, a patch is for a detail that was open before.
      if (open?.key !== message.key || !open.answered || !open.detail) return state;
      return { ...state, open: { ...open, detail: applyPatch(open.detail, message.patch) } };
    case 'log': {
      if (open?.key !== message.key) return state;
      const earlier = !message.reset && open.log?.attempt === message.attempt ? open.log.lines : [];
      const log = { attempt: message.attempt, lines: capLog([...earlier, ...message.lines]) };
      return { ...state, open: { ...open, log } };
    }
    default:
      return state;
  }
}

export function reduceStream(state: StreamState, action: StreamAction): StreamState {
  switch (action.type) {
    case 'message':
      return {
        ...applyMessage(state, action.message),
        heard: { serverAt: action.message.now, localAt: action.localAt },
      };
    case 'lost':
      return { ...state, link: 'lost' };
    case 'forget':
      return { ...initialState, open: emptied(state.open) };
    case 'open': {
      // Choosing another attempt keeps the page in place until the answer comes.
      const shown = state.open?.key === action.key ? state.open : { detail: null, log: null };
      return { ...state, open: { ...shown, key: action.key, attempt: action.attempt, answered: false } };
    }
    case 'close':
      return { ...state, open: null };
  }
}
