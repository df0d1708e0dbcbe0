import { matchAt } from '../text';

/** Errors open with these. A password that is one of them, and is followed by more words, is the price of reading errors. */
const OPENERS = `a access all an api authenticat\\w+ authoriz\\w+ bad can cannot can't cert\\w* client config\\w* connect\\w*
  context could couldn't credentials? crypto decod\\w+ denied dial did does doesn't empty errors? exec exit expected expired
  fail\\w* fetch\\w* field file flag forbidden from get getting has http illegal in incorrect internal invalid is json key
  length lookup malformed mismatch missing must net no none not oauth2 oidc open operation parse parsing patch permission
  post pq put rate read reading refresh\\w* rejected request required resource response rpc secrets? server
  serviceaccounts? should signature square stat status strconv such the this time timed timeout tls token too unable
  unauthori[sz]ed unexpected unknown unsupported user value was will wrong x509 yaml [45]\\d\\d \\w+(?:Exception|Error)`;
const OPENING = new RegExp(
  `(?:${OPENERS.split(/\s+/).join('|')})(?:[./][\\w./-]{1,60})?:? (?![\\w.-]{1,40}=)\\S`,
  'iy',
);
const WHOLE =
  /(?:EOF|[Uu]nauthori[sz]ed|[Ff]orbidden|expired|invalid|missing|required|empty|denied|timeout|unset|NotFound|YES|NO)(?=$|[\s"'\\,;)]|\.(?:\s|$))/y;
/** What an error was about when it happened: "failed to refresh the token". */
const WRAPPING =
  /\b(?:(?:fail\w{0,3}|unable) to|could(?: not|n't)|can(?:not|'t)|error(?: while| when)?) (?!.{0,60}\b(?:with|using|for)\b)[\w -]{1,60}$/i;
const SENTENCE = /[A-Za-z][a-z./-]{1,30}:? [A-Za-z"\\]/y;

/** Whether what follows `NAME: ` is the next error in a chain, and not that name's value. */
export function opensError(text: string, at: number, before: string, isPassword: boolean): boolean {
  if (matchAt(text, OPENING, at) ?? matchAt(text, WHOLE, at)) return true;
  // People choose words for passwords, and machines do not for tokens.
  return !isPassword && WRAPPING.test(before) && matchAt(text, SENTENCE, at) !== null;
}
