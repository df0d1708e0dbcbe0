import { byOneLine, peeler, rfc3339, takeTime, type SavedFormat } from './format';

/** The files under /var/log/pods. */
export const cri: SavedFormat = {
  peel: peeler(
    new RegExp(`^(${rfc3339}) (stdout|stderr) ([FP])(?: |$)`),
    (line, [, time, channel = '', tag]) => {
      takeTime(line, time);
      line.channel = channel;
      line.partial = tag === 'P';
    },
  ),
  isProven: byOneLine,
};
