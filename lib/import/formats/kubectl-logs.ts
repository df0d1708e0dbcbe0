import { opensWithLevel, opensError } from '../text/record-start';
import { byAllLines, byOneLine, peeler, rfc3339, takeTime, type SavedFormat } from './format';

export const kubectlPrefix: SavedFormat = {
  peel: peeler(
    /^\[pod\/([a-z\d.-]{1,253})\/([a-z\d-]{1,63})\](?: |$)/,
    (line, [, pod = null, container = null]) => {
      line.origin = { namespace: null, pod, container };
    },
  ),
  isProven: byOneLine,
};

/** zap can write nanoseconds too, and a terminal turns the tabs around its level into spaces. */
const nanoStamp = /^([\d-]{10}T[\d:]{8}\.\d{7,9}(?:Z|[+-]\d\d:\d\d))(?: (?! {0,8}[A-Z]{4,6} {2})|$)/;

export const kubectlTimestamps: SavedFormat = {
  peel: peeler(nanoStamp, (line, [, time]) => takeTime(line, time)),
  isProven: byOneLine,
};

/** A shorter time may be the logger's own, which it follows with a level. */
export const shortTimestamps: SavedFormat = {
  peel: peeler(new RegExp(`^(${rfc3339})(?: |$)`), (line, [, time]) => takeTime(line, time)),
  isProven: (matched, total) =>
    byAllLines(matched, total) &&
    matched.filter(({ text }) => opensWithLevel.test(text) && !opensError.test(text)).length <
      matched.length / 2,
};
