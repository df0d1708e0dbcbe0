/** Single lines of a stack trace, in each runtime's form. */

/** A frame of Java, Python, Rust or Node. Go's are read by goroutine, in `go-stack.ts`. */
export interface CallSite {
  function: string;
  place: string | null;
  application: boolean;
  /** A JVM method, with its package. */
  qualified?: string;
}

const GO =
  /^(?:\s{0,16}\S{1,500}\.(?:go|s):\d{1,9}(?:$| \+0x| fp=| pc=)|[\w./-]{1,300}\.[\w(]\S{0,300}(?:\(.{0,400}\))?$|panic\(|created by \S|goroutine (?:\d{1,15} [^[]{0,100}\[|profile: )|\d{1,15} @ 0x|#\s{1,8}0x)/;
const JAVA = /^at (?:[\w.@-]{1,100}\/{1,2}){0,2}([\w$.<>/-]{1,400})\(([^)]{0,200})\)/;
const NODE = /^at (?:async )?(?:(\S.{0,200}?) \()?([^\s()]{1,500}:\d{1,9}):\d{1,9}\)?(?: \{)?$/;
const PYTHON = /^File "([^"]{1,500})", line (\d{1,9})(?:, in (\S{1,200}))?/;
const OTHER =
  /^(?:\s{1,40}at \S|\s{0,40}(?:\.\.\. ?\d{1,9} (?:more|common frames|lines)|[\^~]{1,300}$|note: (?:run with|Some details)|[Ss]tack backtrace:))/;

const JVM_LIBRARY =
  /^(?:javax?|jdk|sun|com\.sun|jakarta|kotlinx?|scala|okhttp3|okio|reactor|com\.(?:fasterxml|google)|org\.(?:springframework|apache|jboss|yaml)|io\.(?:quarkus|vertx|netty|smallrye|micronaut))\./;
const LIBRARY_PATH =
  /node_modules|^node:|^internal\/|(?:site|dist)-packages|\/lib(?:64)?\/python|^<|^\/rustc\/|\.cargo\//;

function siteAt(name: string | undefined, location: string): CallSite {
  const place = location.slice(location.lastIndexOf('/') + 1);
  return { function: name ?? '<anonymous>', place, application: !LIBRARY_PATH.test(location) };
}

export function readCallSite(line: string): CallSite | null {
  const text = line.trim();
  const python = PYTHON.exec(text);
  if (python) return siteAt(python[3], `${python[1]}:${python[2]}`);
  const [, qualified, place] = JAVA.exec(text) ?? [];
  if (qualified) {
    const name = qualified.split('.').slice(-2).join('.');
    return { function: name, place: place || null, application: !JVM_LIBRARY.test(qualified), qualified };
  }
  const node = NODE.exec(text);
  return node?.[2] ? siteAt(node[1], node[2]) : null;
}

export function isPythonFrame(line: string): boolean {
  return PYTHON.test(line.trimStart());
}

export function isGoFrame(line: string): boolean {
  return GO.test(line);
}

/** A line of a Java, Python, Rust or Node trace that says where, and not what. */
export function isStackLine(line: string): boolean {
  return OTHER.test(line) || readCallSite(line) !== null;
}
