import type { ExplainRequest } from './analyse';
import { keep, nothingKept, type Kept } from './kept';

let running: AbortController | null = null;

/** Only this screen pays for the parsers and rules. */
export const loadAnalyser = (): Promise<typeof import('./analyse')> => import('./analyse');

/** Runs one analysis at a time. A question without files stops it and clears the answer. */
export function runAnalysis(question: ExplainRequest): void {
  running?.abort();
  keep({ chosenKey: null });
  if (question.files.length === 0) return keep({ analysis: { stage: 'idle' } });
  const { signal } = (running = new AbortController());
  const show = (analysis: Kept['analysis']): void => {
    if (!signal.aborted) keep({ analysis });
  };
  show({ stage: 'reading', progress: null });
  loadAnalyser()
    .then(({ analyse }) => analyse(question, signal, (progress) => show({ stage: 'reading', progress })))
    .then((analysis) => show({ stage: 'done', ...analysis }))
    .catch((error: unknown) => {
      const reason = error instanceof Error ? error.message : String(error);
      show({ stage: 'done', answer: null, refusals: [`whyz could not finish the analysis: ${reason}`] });
    });
}

/** So that nothing of one viewer's is left for the next. */
export function forgetAnalysis(): void {
  running?.abort();
  keep(nothingKept);
}
