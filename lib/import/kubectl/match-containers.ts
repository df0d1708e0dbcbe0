import type { ContainerFact, PodFact } from '../../observations/facts';
import { blankContainer, type EventDraft } from './reading';

const containerInMessage = [
  /^(?:Created|Started|Stopping) container:? ([a-z0-9-]{1,63})$/,
  /^(?:Init c|C)ontainer ([a-z0-9-]{1,63}) failed \w{1,9} probe/,
  /^Back-off restarting failed container ([a-z0-9-]{1,63}) in pod/,
  /^Killing container with id \w{1,12}:\/\/([a-z0-9-]{1,63}):(?:Container|Need)/,
  /\b(?:start container|StartContainer" for) "(?![0-9a-f]{32})([a-z0-9-]{1,63})"/,
  /\bcontainer "([a-z0-9-]{1,63})" is unhealthy/,
];
const aboutContainer =
  /^(?:Pulling|Pulled|Created|Started|Killing|Unhealthy|BackOff|Failed|InspectFailed|ErrImageNeverPull|FailedPostStartHook)$/;

function imageIn({ message }: EventDraft): string | undefined {
  return /\bimage (?:tag )?"([^"]{1,500})"/.exec(message)?.[1];
}

function waitsFor({ state }: ContainerFact, pattern: RegExp): boolean {
  return state.kind === 'waiting' && pattern.test(state.reason ?? '');
}

/** The container that the pod's status and spec point to. */
function byStatus(event: EventDraft, containers: ContainerFact[]): ContainerFact | undefined {
  const { reason, message } = event;
  const image = imageIn(event);
  if (image) {
    const users = containers.filter((each) => each.image === image);
    return users.find((each) => waitsFor(each, /Image|Error/)) ?? users[0];
  }
  if (reason === 'Unhealthy') {
    const probe = message.startsWith('Live')
      ? 'liveness'
      : message.startsWith('Start')
        ? 'startup'
        : 'readiness';
    const probed = containers.filter(({ probes }) => probes[probe]);
    return (
      probed.find(({ probes }) => message.includes(`:${probes[probe]?.http?.port}`)) ??
      probed.find(({ ready, restartCount }) => !ready || restartCount > 0) ??
      probed[0]
    );
  }
  if (reason !== 'Failed' && reason !== 'BackOff') return undefined;
  if (/Image/.test(message)) return containers.find((each) => waitsFor(each, /Image/));
  return (
    containers.find((each) => waitsFor(each, reason === 'Failed' ? /Error$/ : /^CrashLoop/)) ??
    containers.find(({ state, lastState }) => (state.kind === 'terminated' ? state : lastState)?.exitCode)
  );
}

/** With no status to ask: the container that the neighbouring events name. */
function byNeighbours(event: EventDraft, events: EventDraft[]): string | null {
  const named = events.filter(({ about }) => about.container);
  const after = named.slice(named.findLastIndex((other) => other.line < event.line) + 1);
  const find = (among: EventDraft[], test: (other: EventDraft) => boolean): string | null =>
    among.find(test)?.about.container ?? null;
  const image = imageIn(event);
  const pulled = events.some((other) => other.reason === 'Pulled' && (!image || imageIn(other) === image));
  if (image ? !pulled : /^Error: (?:Err|Invalid)?Image/.test(event.message) && !pulled) return '';
  if (/^(?:Unhealthy|BackOff)$/.test(event.reason) && !image)
    return (
      find(named, ({ reason }) => reason === 'Killing' || reason === 'BackOff') ??
      find(named, ({ count }) => count > 1) ??
      find(named.toReversed(), () => true)
    );
  const started = new Set(
    named.filter(({ reason }) => reason === 'Started').map(({ about }) => about.container),
  );
  const neverStarted =
    event.reason === 'Failed' ? find(named, ({ about }) => !started.has(about.container)) : null;
  return (
    neverStarted ?? find(after, () => true) ?? (event.type === 'Normal' ? find(named, () => true) : null)
  );
}

/** A fragment's one nameless container is the one that the events are about. */
function nameSoleContainer({ containers }: PodFact, events: EventDraft[]): void {
  const [sole] = containers;
  if (!sole || sole.name || containers.length > 1) return;
  const named = events.filter(({ about }) => about.container);
  const atFault = named.find(({ type, reason }) => type === 'Warning' || reason === 'Killing');
  const neverRan =
    waitsFor(sole, /Image|CreateContainer/) && named.some(({ reason }) => reason === 'Started');
  sole.name =
    (atFault ?? (neverRan ? null : (named.find(({ count }) => count > 1) ?? named[0])))?.about.container ??
    '';
}

/** Tables leave out which container an event is about. Adds the containers that only events name. */
export function matchContainers(pod: PodFact, events: EventDraft[]): void {
  const own = events.filter(({ reason }) => aboutContainer.test(reason));
  for (const event of own)
    event.about.container ??=
      containerInMessage.map((form) => form.exec(event.message)?.[1]).find(Boolean) ?? null;
  nameSoleContainer(pod, own);
  const [first] = pod.containers;
  const guesses = own.map(
    (event) =>
      event.about.container ??
      byStatus(event, pod.containers)?.name ??
      (pod.containers.length === 1 ? first?.name : null) ??
      byNeighbours(event, own) ??
      first?.name ??
      '',
  );
  for (const [index, event] of own.entries()) {
    const name = (event.about.container = guesses[index] ?? '');
    let container = pod.containers.find((each) => each.name === name);
    if (!container && name === '' && first) continue;
    if (!container) pod.containers.push((container = blankContainer(name)));
    container.image ||= imageIn(event) ?? '';
  }
  if (pod.containers.length === 0) pod.containers.push(blankContainer(''));
}
