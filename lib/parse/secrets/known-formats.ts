import { REDACTED } from './names';

/** Credentials that give themselves away. Each has a fixed start and nothing after its open end. */
const KEY_FORMATS = [
  /eyJ[\w-]{8}[\w.-]*/, // JWTs, and other JSON in base64
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/, // AWS
  /AIza[\w-]{35}|ya29\.[\w-]{20}[\w.-]*/, // Google
  /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}/,
  /xox[abeprs]-[\w-]{10,}/, // Slack
  /[sr]k_(?:live|test)_\w{16,}|sk-(?:proj-|ant-)[\w-]{20,}|sk-[A-Za-z\d]{32,}/,
  /hv[sbr]\.[\w-]{20,}/, // Vault
  /npm_[A-Za-z\d]{36}|dop_v1_[a-f\d]{64}|AGE-SECRET-KEY-1[A-Z\d]{20,}/,
  /LS0tLS1CRUdJTi[A-Za-z\d+/=]{20,}/, // PEM in base64
];
/** A word starts after an escaped line break too. */
const WORD_START = String.raw`(?:\b|(?<=\\[nrt]))`;
/** Without a look behind at each position, this rules out a line many times faster. */
const ANY_FORMAT = new RegExp(KEY_FORMATS.map(({ source }) => source).join('|'));
const KEY = new RegExp(`${WORD_START}(?:${ANY_FORMAT.source})`, 'g');

const BEARER = /\b(bearer[ :] ?)([\w.~+/-]{6,}={0,2})/gi;
const BASIC = /\b(Basic )([A-Za-z\d+/]{6,}={0,2})/g;
/** `host:8080/a@b` is a port and a path, and `name:tag@sha256:…` an image. */
const URL_PASSWORD =
  /(:\/\/[^\s:/"'\\]{0,128}:)(?!\d{1,5}[/?,])[^\s"'\\]{1,256}?@(?![^\s"'\\,?]{0,64}@(?!sha\d{3}:)|sha\d{3}:)/g;
const URL_TOKEN = /(:\/\/)[\w-]{20,256}@(?!sha\d{3}:)/g;
const DSN_PASSWORD = /(\w:)[^\s:"'\\]{1,128}@(?=(?:tcp|unix)\()/g;
const USER_FLAG =
  /((?:^|\s)(?:-u|--user)[ =]['"]?[A-Za-z][\w.@-]{0,63}:)(?!serviceaccount:|\d{1,6}\b|\$)[^\s'"\\]{1,256}/g;
/** Programs that take a password after a flag of one letter. */
const SHORT_FLAG =
  /(\b(?:mysql|mariadb)[\w-]{0,20} (?:[^\n|;&]{0,200}? )?-p(?=\S)|\b(?:sshpass|(?:docker|podman|helm registry) login|mongo\w{0,10}) (?:[^\n|;&]{0,200}? )?-p ?|\bredis-cli (?:[^\n|;&]{0,200}? )?-a )(?!\\?['"]?(?:\$|\[redacted\]))(\\?['"])?(?:(?<=['"])[^'"\\\n]{1,256}|[^\s'"\\]{1,256})/g;
const WEBHOOK_PATH = /(hooks\.slack\.com\/services\/)[\w/]+/g;

/** "bearer token is invalid" and "Basic authentication" are prose. */
function redactUnlessProse(whole: string, scheme: string, value: string): string {
  const isProse = /^[A-Za-z][a-z./-]{0,23}$|^(?:realm|error|scope)=$|^\/[a-z]+\//.test(value);
  return isProse ? whole : scheme + REDACTED;
}

/** Redacts credentials that need no name: by their format, their scheme or their place in a URL. */
export function redactKnownFormats(text: string): string {
  let result = text.replace(BEARER, redactUnlessProse).replace(BASIC, redactUnlessProse);
  if (ANY_FORMAT.test(result)) result = result.replace(KEY, REDACTED);
  if (result.includes('@')) {
    for (const pattern of [URL_PASSWORD, URL_TOKEN, DSN_PASSWORD])
      result = result.replace(pattern, `$1${REDACTED}@`);
  }
  if (result.includes(' -')) result = result.replace(SHORT_FLAG, `$1$2${REDACTED}`);
  return result.replace(USER_FLAG, `$1${REDACTED}`).replace(WEBHOOK_PATH, `$1${REDACTED}`);
}
