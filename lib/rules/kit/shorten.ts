import { SOUNDS_BAD } from '../../parse/log/problem';
import { oneLine } from '../../text/clean';

/** Drops what takes room and tells nothing: package names, queries, object addresses, long lists, rulers. */
function tighten(text: string): string {
  return oneLine(text)
    .replace(/Exception in thread "[^"]{0,80}" /g, '')
    .replace(/(?<![\w.])(?:[a-z_][\w$]{0,40}\.){1,10}(?=[A-Z][\w$]{0,80}(?:Exception|Error)\b)/g, '')
    .replace(/(\/[\w.-]{1,100})\?\w{1,40}=[^\s"')]{0,400}/g, '$1')
    .replace(/<[\w.]{1,100} object at 0x[\da-f]{1,16}>[:,]? ?/g, '')
    .replace(/\b([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}\b/g, '$1…')
    .replace(/((?:[\w./-]{1,80}, ?){3})(?:[\w./-]{1,80}, ?){8,200}[\w./-]{0,80}/g, '$1…')
    .replace(/[-=*]{5,200} ?/g, '')
    .trim();
}

/** At most `room` characters that end at `end`, without half a word at either cut. */
function slice(text: string, end: number, room: number): string {
  const start = Math.max(0, end - room + 2);
  let part = text.slice(start, end);
  if (start > 0) part = `…${text[start - 1] === ' ' ? part : part.replace(/^\S{0,20} /, '')}`;
  if (end < text.length) part = `${text[end] === ' ' ? part : part.replace(/ \S{0,20}$/, '')}…`;
  return part;
}

/** The decisive words with what surrounds them, and the end of the error, where its root is. */
export function excerpt(error: string, words: string, room: number): string {
  const text = tighten(error);
  if (text.length <= room) return text;
  const decisive = tighten(words);
  const last = text.lastIndexOf(decisive);
  if (last < 0 || text.length - last <= room * 0.75) return slice(text, text.length, room);

  // Where little is over, the outermost wrapper is the part to lose.
  if (text.length - text.indexOf(decisive) <= room * 0.9 && text.length <= room * 1.25)
    return slice(text, text.length, room);

  const tailRoom = Math.floor(room / 4);
  const headRoom = room - tailRoom;
  const end = Math.max(headRoom - 2, text.indexOf(decisive) + Math.floor(headRoom * 0.7));
  return `${slice(text, end, headRoom)} ${slice(text, text.length, tailRoom).slice(1)}`;
}

/** These state a root, wherever they stand. Of vaguer words, the last are nearest to it. */
const statesRoot =
  /\bis forbidden|\bdenied|\brefused|x509|no such (?:host|file)|no matches for|unauthori[sz]ed|i\/o timeout|does not exist|\bis invalid/i;

/** An error in so many characters, around the words that tell what went wrong. */
export function gist(error: string, room: number): string {
  const text = tighten(error);
  const telling = statesRoot.exec(text) ?? [...text.matchAll(new RegExp(SOUNDS_BAD, 'gi'))].at(-1);
  return excerpt(text, telling ? text.slice(telling.index, telling.index + 30) : text.slice(0, 30), room);
}
