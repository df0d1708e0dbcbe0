'use client';

import { Progress } from '@mantine/core';
import { useMounted } from '@mantine/hooks';
import { IconFileAlert, IconLock } from '@tabler/icons-react';
import { useEffect, type ReactNode } from 'react';
import { Notice } from '../shared/Notice';
import { Step } from '../shared/Step';
import type { ReadProgress } from './analyse';
import styles from './Explain.module.css';
import { InputForm } from './InputForm';
import { useKept } from './kept';
import { Results } from './Results';
import { loadAnalyser, runAnalysis } from './run-analysis';

const worthBringing = [
  {
    text: 'The log of the run that failed',
    command: 'kubectl logs -n NAMESPACE POD --previous --timestamps',
  },
  { text: 'Its exit code, probes and events', command: 'kubectl describe pod -n NAMESPACE POD' },
];

function Reading({ progress }: { progress: ReadProgress | null }): ReactNode {
  const percent = Math.floor((progress?.share ?? 0) * 100);
  return (
    <div className={styles.reading} data-testid="reading">
      <p>{progress ? `Reading ${progress.file}: ${percent}%` : 'Reading'}</p>
      <Progress value={percent} size="sm" transitionDuration={0} aria-label="Share read" />
    </div>
  );
}

export function ExplainScreen(): ReactNode {
  const state = useKept('analysis');
  // Loaded ahead, so that the screen outlives its server. A failure is reported when it is needed.
  useEffect(() => void loadAnalyser().catch(() => undefined), []);
  // Before the scripts run, a paste would stay unredacted and a drop would leave the page.
  const mounted = useMounted();
  if (!mounted) return null;
  return (
    <div className={styles.screen}>
      <header className={styles.introduction}>
        <h1>Explain a failed start</h1>
        <p>
          <IconLock size={14} aria-hidden /> Analysed in this browser. Nothing is sent or saved.
        </p>
      </header>
      <InputForm onAsk={runAnalysis} />
      {state.stage === 'idle' && (
        <div className={styles.hints}>
          {worthBringing.map((step) => (
            <Step key={step.command} step={step} />
          ))}
        </div>
      )}
      {state.stage === 'reading' && <Reading progress={state.progress} />}
      {state.stage === 'done' && (
        <>
          {state.refusals.map((message, index) => (
            <Notice key={index} tone="failing" icon={IconFileAlert} testId="refusal">
              <p role="alert">{message}</p>
            </Notice>
          ))}
          {state.answer && <Results answer={state.answer} />}
        </>
      )}
    </div>
  );
}
