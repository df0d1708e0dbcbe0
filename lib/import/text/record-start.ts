const starts = [
  /[IWEF]\d{4} \d\d:/,
  /\{ ?"[\w@.-]{1,40}" ?:|\{$/,
  /\[?\d{4}[-/]\d\d[-/]\d\d[T ]|\[?\d\d:\d\d:\d\d|\d\.\d{6,20}e\+09\s|\[ {0,8}\d{1,9}\.\d/,
  /(?:time|ts|t|level|lvl)=/,
  /\[?(?:TRACE|DEBU|INFO|WARN|ERRO|FATA)[A-Z]{0,3}\b/,
  /panic: |fatal error: |goroutine \d|Traceback \(|Exception in thread |Caused by: |thread '/,
];
const recordStart = new RegExp(`^(?:${starts.map(({ source }) => source).join('|')})`);

/** Whether text opens as loggers and runtimes open a line. What stands before that is not theirs. */
export function startsRecord(text: string): boolean {
  return recordStart.test(text);
}

/** Allows for a line cut at either end, and for the odd statement between lines. */
export function nearlyAll(count: number, total: number): boolean {
  return count > 0 && (count >= total * 0.8 || (count >= 2 && count >= total - 2 && count > total / 2));
}

export const opensWithLevel =
  /^[\s[|-]{0,10}(?:trace|debug?|info|warn(?:ing)?|error?|fatal?|crit(?:ical)?|panic|dpanic)\b/i;

/** How a program without a logger opens its problem. */
export const opensError = /^(?:Error |Error: |ERROR: )/;
