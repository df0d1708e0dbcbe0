import type { Attempt } from '../../attempt/attempt';
import type { Crash } from '../../attempt/crash';
import { describeFrame } from '../../attempt/stacks';
import { isApplicationFrame } from '../../frameworks/read/frames';
import type { Frame, Goroutine } from '../../observations/questions';
import { abridge, truncate } from '../../text/format';
import type { Evidence, StackView } from '../../view/finding';
import { readLog, rollBack } from '../kit/commands';
import { logEvidence, stackView } from '../kit/evidence';
import { panicOf } from '../kit/panic-of';
import type { CauseRule, Diagnosis } from '../rule';

interface Origin {
  place: string | null;
  evidence: Evidence[];
  stack?: StackView;
}

const titles = { panic: 'Panic', 'fatal error': 'Fatal error', 'uncaught exception': 'Uncaught exception' };

function inGoroutine(goroutine: Goroutine, attempt: Attempt): Origin {
  const { frames, createdBy } = goroutine;
  const frame =
    frames.find(isApplicationFrame) ?? frames.find((other) => !/^(?:runtime\.|panic$)/.test(other.function));
  const quote = (quoted: Frame | null | undefined, prefix: string): Evidence[] => {
    const line = quoted && attempt.lines[quoted.index];
    return line ? [logEvidence(line, `${prefix} ${describeFrame(quoted)}`)] : [];
  };
  return {
    place: frame ? describeFrame(frame) : null,
    evidence: [...quote(frame, 'at'), ...quote(createdBy, 'goroutine created by')],
    stack: stackView(goroutine, 'Panicked goroutine', attempt),
  };
}

function inThread({ sites, kind }: Crash): Origin {
  const site = sites.find(({ application }) => application) ?? sites[0];
  if (!site) return { place: null, evidence: [] };
  return {
    place: site.place ? `${site.function} (${site.place})` : site.function,
    evidence: [],
    stack: { title: titles[kind], from: 'its log', frames: sites.slice(0, 20), createdBy: null },
  };
}

export const panic: CauseRule = {
  id: 'panic',
  label: 'Panic',
  meaning: 'The program crashed on a bug of its own.',
  signs:
    'A panic, an uncaught exception or a runtime’s fatal error whose message names no other root. One that wraps a bind error is [port-in-use](#port-in-use).',
  fix: 'Roll back if it came with a new version, and send the whole stack to its maintainers.',
  fromOutcome(attempt): Diagnosis | null {
    const crash = panicOf(attempt);
    if (!crash) return null;
    const { place, evidence, stack } = crash.goroutine
      ? inGoroutine(crash.goroutine, attempt)
      : inThread(crash);
    const lead = `${titles[crash.kind]}${place ? ` in ${truncate(place, 100)}` : ''}: `;
    return {
      summary: lead + abridge(crash.message, 240 - lead.length),
      subject: place,
      confidence: 'certain',
      stack,
      evidence: [logEvidence(crash.line, `${crash.kind}: ${crash.message}`), ...evidence],
      nextSteps: [
        rollBack(attempt, 'This is a bug in the controller. If it came with a new version, go back:'),
        readLog(attempt, 'Send the whole stack to its maintainers:'),
      ],
    };
  },
};
