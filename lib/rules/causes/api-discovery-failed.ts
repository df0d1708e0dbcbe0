import { listOf } from '../../text/format';
import { shellCommand } from '../../text/shell';
import { groupVersionsIn, requestIn } from '../kit/api-request';
import { unreachableIn } from '../kit/network';
import { blame } from '../kit/quote';
import { anyOf, capture } from '../kit/wording';
import type { CauseRule, Diagnosis } from '../rule';

const discovery = anyOf(
  /unable to retrieve the complete list of server APIs|couldn't get resource list for|stale GroupVersion discovery/,
  /GroupDiscoveryFailed|failed to discover (?:some|all|api) (?:groups|resources)|discovery failed for some groups/,
  /FailedDiscoveryCheck|(?:got|received) empty response for|unable to get supported resources/,
);
const unavailable =
  /currently unable to handle the request|service ?unavailable|\b503\b|error trying to reach service/i;

/** The API server serves its own groups itself, so a 503 for another one comes from behind it. */
function aggregatedGroup(text: string): string | null {
  const path = capture(text, /\/apis\/([\w-]{1,63}\.[\w.-]{1,200}\/v\w{1,20})\/?(?![\w/])/);
  const { group, version } = requestIn(text) ?? {};
  if (group?.includes('metrics.')) return version ? `${group}/${version}` : group;
  return path ?? (/APIService|discover/i.test(text) ? (groupVersionsIn(text)[0] ?? null) : null);
}

export const apiDiscoveryFailed: CauseRule = {
  id: 'api-discovery-failed',
  label: 'API discovery failed',
  meaning:
    'The API server answers, but one of its aggregated APIs does not, and the controller insists on the full list.',
  signs:
    '`unable to retrieve the complete list of server APIs` and its relatives, or a 503 for an aggregated group such as `metrics.k8s.io`.',
  fix: 'Find the unavailable one with `kubectl get apiservice`. Bring back its pods, or delete an APIService that a removed add-on left behind.',
  traits: { mayClearWithinMs: 90_000, hitsAnyRevision: true, shared: 'cannot reach SUBJECT' },
  faultOf: () => 'controller',
  fromError(error): Diagnosis | null {
    const { text } = error;
    const listed = discovery.exec(text);
    const aggregated = !listed && unavailable.test(text) ? aggregatedGroup(text) : null;
    if (!listed && !aggregated) return null;
    // In these, the API server answered, and it is its own call onward that failed.
    if (
      !/error trying to reach service|Trying to reach: |an error on the server \(|FailedDiscoveryCheck/.test(
        text,
      )
    ) {
      const fault = unreachableIn(error)?.fault ?? 'unavailable';
      // One slow group times out alone; any other broken connection is the API server's.
      const oneSlowGroup = fault === 'timeout' && !/dial tcp|handshake/.test(text) && /metrics\./.test(text);
      const connection = fault !== 'unavailable' && fault !== 'unspecified' && !oneSlowGroup;
      if (connection || text.includes('x509:')) return null;
    }

    const groups = aggregated ? [aggregated] : groupVersionsIn(text.slice(listed?.index));
    const services = groups
      .filter((name) => name.includes('/'))
      .slice(0, 5)
      .map((name) => name.split('/').reverse().join('.'));
    return blame(error, {
      lead: `API discovery failed${groups.length > 0 ? ` for ${listOf(groups, 2)}` : ''}`,
      words: unavailable.exec(text)?.[0] ?? listed?.[0] ?? '',
      subject: groups.join(', ') || null,
      stated: listed !== null,
      nextSteps: [
        {
          text: 'See why the API service is not available:',
          command: shellCommand('kubectl', 'get', 'apiservice', ...services),
        },
        'Bring back the pods behind that service. If its add-on was removed, delete the APIService that it left behind.',
      ],
    });
  },
};
