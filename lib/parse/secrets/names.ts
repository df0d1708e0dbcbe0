export const REDACTED = '[redacted]';

/** The endings worth a closer look. `isSecretName` has the last word. */
export const NAME_ENDINGS =
  'pass(?:word|wd|phrase)?|pwd|token|secret(?:[_-]?id)?|credentials?|key(?:[_-]?data)?|auth(?:orization)?|cookie|sig(?:nature)?|dockerconfigjson';

const PASSWORD = /pass(?:word|wd|phrase)$|(?:^|_|require|master|key|store)pass$|_pwd$/;
const CREDENTIAL =
  /(?:token|secret(?:_?id)?|credentials?|authorization|cookie|dockerconfigjson|key_?data)$|(?:^|_)auth$|^(?:sig|x_\w{1,10}_signature)$/;
/** A bare `key` is usually a queue's or a label's. */
const SECRET_KEY =
  /(?:api|access|secret|private|encryption|signing|licen[cs]e|account|client|master|shared|auth|ssh|session|app|hmac|admin|tls|subscription|routing)_?key$/;
const PUBLIC_KEY = /(?:public|label|annotation|topology|taint|cache|partition|map)_key$/;
/** Names that point to a Secret object. */
const SECRET_REFERENCE = /(?:tls|ssl|cert|certs|certificate|ca|pull|existing|config|kubeconfig)_secret$/;

const PLACEHOLDER =
  /^(?:|true|false|null|nil|none|<nil>|<none>|\*{1,40}|\$\(\w{1,100}\)|\$\{\w{1,100}\}|\$[A-Z_]{1,100})$/i;
const FILE_PATH =
  /^\.{0,2}\/[a-z][a-z\d._-]{0,60}(?:\/[\w.-]{1,100}){0,20}\/?$|^[\w-]{1,60}\.(?:key|pem|json)$/;
const OBJECT_NAME = /^[a-z\d][a-z\d.-]{0,252}$/;
const NAMESPACED_NAME = /^[a-z\d][a-z\d-]{0,62}\/[a-z\d][a-z\d.-]{0,252}$/;

/** `--clientSecret` and `CLIENT_SECRET` both become `client_secret`. */
function snakeCase(name: string): string {
  return name
    .replace(/^-+/, '')
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[.-]/g, '_')
    .toLowerCase();
}

/** Whether a flag, variable or field of this name is likely to hold a credential. */
export function isSecretName(name: string): boolean {
  const words = snakeCase(name);
  if (PASSWORD.test(words) || CREDENTIAL.test(words) || SECRET_KEY.test(words)) return true;
  // `Pwd` in a connection string is a password; the shell's `PWD` is a path, which is harmless.
  if (words === 'pwd') return true;
  return (name === '--key' || /^[A-Z][A-Z\d_]*_KEY$/.test(name)) && !PUBLIC_KEY.test(words);
}

export function isPasswordName(name: string): boolean {
  return PASSWORD.test(snakeCase(name));
}

/** Whether the value only says where the credential is, which is what a diagnosis needs. */
export function isHarmless(name: string, value: string): boolean {
  if (value === REDACTED || PLACEHOLDER.test(value)) return true;
  const words = snakeCase(name);
  if (PASSWORD.test(words)) return false;
  if (FILE_PATH.test(value)) return true;
  if (words.endsWith('secret') && NAMESPACED_NAME.test(value)) return true;
  if (words.endsWith('auth') && /^[a-z-]{1,20}$/.test(value)) return true;
  return SECRET_REFERENCE.test(words) && OBJECT_NAME.test(value);
}
