/** Joins the lines of one statement: an error with its causes, its properties and its stack. */
import { truncate } from '../../text/format';
import { isProblem } from './problem';
import { isGoFrame, isPythonFrame, isStackLine, readCallSite, type CallSite } from './frames';
import type { LogRecord } from './record';

/** A first line, and what the lines that continue it add. */
export interface Block {
  kind: 'routine' | 'problem' | 'usage';
  /** False where the first line only opens a trace, and says nothing itself. */
  quotesHead: boolean;
  /** Outermost error first, and root last. */
  details: string[];
  /** One for each exception of a chain, in the order printed; innermost frame first. */
  stacks: CallSite[][];
}

const limits = { details: 40, detailLength: 2000, stacks: 6, frames: 30, freeLines: 20 };

const TRACEBACK = /^\s{0,8}(?:\+ Exception Group )?Traceback \(most recent call last\)/;
const PYTHON_CHAIN = /^(?:During handling of the above exception|The above exception was the direct cause)/;
const QUALIFIED_EXCEPTION =
  /^(?:[a-z_][\w$]{0,60}\.){1,20}[A-Z][\w$]{0,100}(?:Exception|Error|Throwable)(?::|$)/;
const CAUSE = /^\s{0,40}(?:caused by|\[cause\]):/i;
const CRASH =
  /^\s{0,2}(?:panic: |fatal error: |thread '.{0,200}' (?:\(\d{1,9}\) )?panicked at |SIG[A-Z]{3,4}: )/;
const OWN_ERROR = /^\s{0,2}(?:Exception in thread |Error: |npm )/;
const USAGE = /^\s{0,2}usage(?: of \S{1,300})?:/i;
const USAGE_SECTION = /^(?:[A-Z][\w ]{0,40}:$|Use "|Run ['"]|For more information|-{1,2}\w)/;
/** Node shows the line that threw, under its place, before the error. */
const NODE_EXCERPT = /^(?:(?:file:\/\/)?\/\S{1,500}\.[cm]?[jt]s|node:\S{1,200}):\d{1,9}$/;
const NODE_ERROR = /^\w{0,60}(?:Error|Exception)(?: \[\w{1,60}\])?: /;
const SEQUEL =
  /^(?:[\s})\]>*]|(?:Reason|HTTP response \w{1,10}|URL|Code|Response|Details?|Description|Action|Location|status code):|-{20}|APPLICATION FAILED|Node\.js v\d)/i;
/** A backtrace numbers its frames as `Caused by:` numbers its errors. */
const NUMBERED = /^\s{0,8}\d{1,3}: /;
const BACKTRACE = /^stack backtrace:/i;
const GO_REGISTER = /^(?:[a-z]\w{1,6} {1,8}0x[\da-f]{1,16}$|PC=0x|\[signal |runtime stack:)/;

/** Feed it a log's lines in order. */
export class BlockReader {
  private block: Block | null = null;
  private headHasLevel = false;
  /** How many more lines belong to the block whatever they look like. */
  private freeLines = 0;
  private excerptLines = 0;
  private inBacktrace = false;
  private python: 'none' | 'frames' | 'raised' | 'chained' = 'none';
  /** Python prints the root first, so each later exception goes in front. */
  private insertAt = 0;

  /** Whether the next line may have something to add. */
  get isOpen(): boolean {
    return this.block !== null && this.block.kind !== 'routine';
  }

  /** The block that the line opens, or null if it continues the one before. */
  read(record: LogRecord): Block | null {
    if (record.encoding === 'plain' && this.absorb(record.message)) return null;
    const { message, level, encoding } = record;
    const isPlain = encoding === 'plain';
    const opensTrace = isPlain && (TRACEBACK.test(message) || isPythonFrame(message));
    const isCrash = isPlain && CRASH.test(message);
    const complains = opensTrace || isCrash || CAUSE.test(message) || isProblem(record);
    const kind = USAGE.test(message) ? 'usage' : complains ? 'problem' : 'routine';
    const block: Block = { kind, quotesHead: !opensTrace, details: [], stacks: [] };
    this.block = block;
    this.headHasLevel = level !== null;
    this.python = opensTrace ? 'frames' : 'none';
    this.excerptLines = 0;
    this.inBacktrace = false;
    const runsOn = isCrash || (level === 'fatal' && encoding === 'klog');
    this.freeLines = runsOn ? limits.freeLines : kind === 'problem' && message.endsWith(':') ? 1 : 0;
    if (opensTrace) this.addFrame(block, message);
    return block;
  }

  private absorb(line: string): boolean {
    if (line.trim() === '') return true;
    const block = this.isOpen ? this.block : null;
    if (CRASH.test(line) && !line.startsWith('\t')) return false;
    if (block?.kind === 'usage') return /^\s/.test(line) || USAGE_SECTION.test(line);
    if (block && this.absorbPython(block, line)) return true;
    if (TRACEBACK.test(line) || isPythonFrame(line) || USAGE.test(line)) return false;
    if (NODE_EXCERPT.test(line)) this.excerptLines = 2;
    // People trim the excerpt, and the error must not be taken for it.
    if (NODE_ERROR.test(line)) this.excerptLines = 0;
    if (this.excerptLines > 0) return this.excerptLines-- > 0;

    this.inBacktrace ||= BACKTRACE.test(line);
    const isException = QUALIFIED_EXCEPTION.test(line);
    if (
      isStackLine(line) ||
      (this.inBacktrace && NUMBERED.test(line)) ||
      GO_REGISTER.test(line) ||
      (!isException && isGoFrame(line))
    ) {
      this.freeLines = 0;
      if (block) this.addFrame(block, line);
      return true;
    }
    if (OWN_ERROR.test(line) && this.freeLines === 0) return false;
    if (!block) return this.block !== null && /^\s{3}|^\t/.test(line) && !CAUSE.test(line);

    const isCause = CAUSE.test(line);
    const isLogged = isException && this.headHasLevel && block.stacks.length === 0;
    if (!isCause && !isLogged && this.freeLines === 0 && !SEQUEL.test(line)) return false;
    this.freeLines = Math.max(this.freeLines - 1, line.endsWith(':') ? 1 : 0);
    if (isCause) this.openStack(block);
    this.addDetail(block, line);
    return true;
  }

  private absorbPython(block: Block, line: string): boolean {
    if (this.python === 'raised' && PYTHON_CHAIN.test(line)) {
      this.python = 'chained';
    } else if (TRACEBACK.test(line) || (this.python !== 'frames' && isPythonFrame(line))) {
      const isLogged = this.python === 'none' && this.headHasLevel;
      if (!isLogged && this.python !== 'chained') return false;
      this.python = 'frames';
      this.openStack(block);
      this.addFrame(block, line);
    } else if (this.python !== 'frames') {
      return false;
    } else if (/^\s/.test(line) || !/^[\w.]{1,300}(?::|$)/.test(line)) {
      this.addFrame(block, line);
    } else {
      this.python = 'raised';
      this.insertAt = 0;
      this.addDetail(block, line);
    }
    return true;
  }

  private openStack({ stacks }: Block): void {
    if (stacks.push([]) > limits.stacks) stacks.shift();
  }

  private addFrame(block: Block, line: string): void {
    const site = readCallSite(line);
    if (!site) return;
    if (block.stacks.length === 0) this.openStack(block);
    const stack = block.stacks.at(-1) ?? [];
    if (this.python === 'frames') stack.unshift(site);
    else stack.push(site);
    stack.length = Math.min(stack.length, limits.frames);
  }

  private addDetail({ details }: Block, line: string): void {
    const text = truncate(line.trim(), limits.detailLength);
    if (!/\w/.test(text) || /^(?:Node\.js v|HTTP response headers)/.test(text)) return;
    details.splice(this.python === 'raised' ? this.insertAt++ : details.length, 0, text);
    // The ends are what matter: the outermost error and the root.
    if (details.length > limits.details) details.splice(limits.details / 2, 1);
  }
}
