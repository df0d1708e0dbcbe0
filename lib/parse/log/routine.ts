import { SOUNDS_BAD } from './complaint';

const LEVELS = String.raw`\b[WEF]\d{4} |err|warn|wrn|fata|ftl|pani|crit|severe|"level": ?[456]0`;
const BLOCKS = String.raw`^\s|^SIG|^goroutine |^usage|^File "|traceback|caused by|exc_info`;
const MILESTONES = String.raw`start(?:ing|ed) (?:\d{1,9} )?(?:the |controller|manager|metrics|webhook|server|workers|eventsource|reflector)|serving |starting to listen|leader|lease\b|caches|waiting|listing and|stopping|shut(?:ting )?down|wait completed|workers finished|sigterm`;
const TELLING = new RegExp([LEVELS, BLOCKS, MILESTONES, SOUNDS_BAD.source].join('|'), 'i');

/** True only for a raw line that can be neither a milestone nor a complaint. Far cheaper than parsing it. */
export function isRoutine(text: string): boolean {
  return !TELLING.test(text);
}
