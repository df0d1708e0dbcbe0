import { useCallback, useEffect, useRef, useState } from 'react';
import type { Analysis, Progress, Question } from './analyse';

type AnalysisState =
  { stage: 'idle' } | { stage: 'reading'; progress: Progress | null } | ({ stage: 'done' } & Analysis);

/** Only this screen pays for the parsers and rules. */
const loadAnalyser = (): Promise<typeof import('./analyse')> => import('./analyse');

/** Runs one analysis at a time. A question without files stops it and clears the answer. */
export function useAnalysis(): [AnalysisState, (question: Question) => void] {
  const [state, setState] = useState<AnalysisState>({ stage: 'idle' });
  const running = useRef<AbortController>(null);

  useEffect(() => {
    // Loaded ahead, so that the screen outlives its server. A failure is reported when it is needed.
    loadAnalyser().catch(() => undefined);
    return () => running.current?.abort();
  }, []);

  const ask = useCallback((question: Question) => {
    running.current?.abort();
    if (question.files.length === 0) return setState({ stage: 'idle' });
    const { signal } = (running.current = new AbortController());
    const show = (next: AnalysisState): void => {
      if (!signal.aborted) setState(next);
    };
    show({ stage: 'reading', progress: null });
    loadAnalyser()
      .then(({ analyse }) => analyse(question, signal, (progress) => show({ stage: 'reading', progress })))
      .then((analysis) => show({ stage: 'done', ...analysis }))
      .catch((error: unknown) => {
        const reason = error instanceof Error ? error.message : String(error);
        show({ stage: 'done', answer: null, refusals: [`whyz could not finish the analysis: ${reason}`] });
      });
  }, []);

  return [state, ask];
}
