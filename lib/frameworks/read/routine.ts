import { SOUNDS_BAD } from '../../parse/log/problem';
import { parseLogLine } from '../../parse/log/line';
import { indexOfPattern } from '../../parse/text';
import { isWorded } from './milestones';

const LEVELS = String.raw`\b[WEF]\d{4} |err|warn|wrn|fata|ftl|pani|crit|severe|emerg|alert|"level": ?[456]0`;
const BLOCKS = String.raw`^\s|\[\d{1,10}\]$|^SIG|^goroutine |^usage|^File "|traceback|caused by|exc_info`;
const TELLING = new RegExp([LEVELS, BLOCKS, SOUNDS_BAD.source].join('|'), 'i');

/**
 * Lines that open by saying that they only inform, up to the end of their message, each with the keys that
 * could still make more of them. Their other fields cannot matter, and are most of a log's bytes.
 */
const INFORMING = [
  {
    opening:
      /^\{(?:"(?:ts|time)":"?[\w.:+-]{1,40}"?,)?"level":"(?:info|debug|INFO|DEBUG)",(?:"(?:ts|time|logger|caller)":"?[\w.:+/-]{1,200}"?,){0,3}"msg":"(?<message>[^"\\]{1,500})"/,
    tellingKey: /"(?:[Ee]rr|[Ee]xce|exc_|stack|thrown|level"|msg")/g,
  },
  {
    opening:
      /^I\d{4} \d\d:\d\d:\d\d\.\d{6} {1,10}\d{1,10} [^\s\]]{1,300}\] "(?<message>[^"\\]{1,500})"(?=$| \w{1,100}=)/,
    tellingKey: /[Ee]rr(?:or(?:\.message)?)?"?=/g,
  },
  {
    opening:
      /^(?:(?:ts|time)=("?)[\w.:+-]{1,40}\1 )?level=(?:info|debug|INFO|DEBUG) (?:(?:ts|time|logger|caller|source)=[\w.:+/-]{1,200} ){0,3}msg=("?)(?<message>(?<=")[^"\\]{1,500}|\w{1,500})\2(?=$| \w{1,100}=)/,
    tellingKey: /(?:[Ee]rr(?:or(?:\.message)?)?|(?:[Ee]xce|exc_|stack|thrown)[\w.]{0,40}|level|msg)"?=/g,
  },
];
/** A message may be another logger's line, or open a block. */
const TELLING_MESSAGE = /^\s{0,500}(?:[IWEF]\d{4} |ERROR: |caused by|\[cause|usage)/i;

/** True only for a raw line that can be neither a framework's wording nor a problem. */
export function isRoutine(text: string): boolean {
  for (const { opening, tellingKey } of INFORMING) {
    const match = opening.exec(text);
    if (!match) continue;
    if (indexOfPattern(text, tellingKey, match[0].length) < text.length) return false;
    const message = match.groups?.message ?? '';
    return !TELLING_MESSAGE.test(message) && !isWorded(message);
  }
  return !TELLING.test(text) && !isWorded(parseLogLine(text, null).message);
}
