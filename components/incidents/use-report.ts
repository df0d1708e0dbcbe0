import { useEffect, useState } from 'react';
import type { IncidentReport } from '../../lib/view/incident';
import { refusalIn, silence } from '../shared/refusal';

const refreshMs = 5000;
const timeoutMs = 30_000;

interface Answer {
  /** After a failure that may pass, this is the last one that came. */
  report: IncidentReport | null;
  failure: string | null;
}

async function ask(url: string, signal: AbortSignal): Promise<Answer & { isRefused?: boolean }> {
  try {
    const response = await fetch(url, {
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
    });
    if (response.ok) return { report: (await response.json()) as IncidentReport, failure: null };
    const isRefused = response.status < 500 && response.status !== 429;
    return { report: null, failure: await refusalIn(response), isRefused };
  } catch {
    return { report: null, failure: silence };
  }
}

/** Asks again while the page is in view. A recording does not change, so its first report stands. */
export function useReport(url: string, isFinal: boolean): Answer {
  const [answer, setAnswer] = useState<(Answer & { url: string }) | null>(null);
  useEffect(() => {
    const mounted = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;

    async function refresh(): Promise<void> {
      const { report, failure, isRefused } = await ask(url, mounted.signal);
      if (mounted.signal.aborted) return;
      setAnswer((last) => ({
        url,
        failure,
        report: report ?? (last?.url === url && !isRefused ? last.report : null),
      }));
      if (!(isFinal && (report || isRefused))) timer = setTimeout(refreshInView, refreshMs);
    }

    function refreshInView(): void {
      if (!document.hidden) void refresh();
      else
        document.addEventListener('visibilitychange', refreshInView, { once: true, signal: mounted.signal });
    }

    void refresh();
    return () => {
      mounted.abort();
      clearTimeout(timer);
    };
  }, [url, isFinal]);
  return answer?.url === url ? answer : { report: null, failure: null };
}
