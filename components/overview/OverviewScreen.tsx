'use client';

import { useSearchParams } from 'next/navigation';
import { useMemo, useState, type ReactNode } from 'react';
import { verdicts } from '../../lib/view/entry';
import type { CauseId } from '../../lib/view/finding';
import { NothingVisible } from '../session/screens';
import { isCause } from '../shared/causes';
import { pushParams } from '../shared/url';
import { useTextParam } from '../shared/use-text-param';
import { Connecting, NoControllers, NoControllersThen } from '../shell/screens';
import { readStream, useStream } from '../stream/hooks';
import { ControllerList } from './ControllerList';
import { CrashHistory } from './CrashHistory';
import { matchesFilter, type Filter } from './filter';
import { FilterBar } from './FilterBar';
import styles from './OverviewScreen.module.css';
import { SharedFailures } from './SharedFailures';

function useFilter(text: string): Filter {
  const params = useSearchParams();
  const cause = params.get('cause');
  return {
    text,
    cause: isCause(cause) ? cause : null,
    verdict: verdicts.find((verdict) => verdict === params.get('verdict')) ?? null,
    risky: params.get('risk') === 'any',
  };
}

export function OverviewScreen(): ReactNode {
  const controllers = useStream((view) => view.controllers);
  const source = useStream((view) => view.source);
  const [text, setText] = useTextParam('q');
  const [keystrokes, setKeystrokes] = useState(0);
  const filter = useFilter(text);
  const crashes = useMemo(() => controllers.flatMap((entry) => entry.crashes), [controllers]);
  const toggleCause = (cause: CauseId): void => pushParams({ cause: cause === filter.cause ? null : cause });

  if (controllers.length === 0) {
    if (source?.surveyed && source.restricted) return <NothingVisible />;
    if (source?.past) return <NoControllersThen />;
    return source?.surveyed ? (
      <NoControllers workloadsSeen={source.workloadsSeen} />
    ) : (
      <Connecting title="Looking for controllers" />
    );
  }
  // Read once, so that the list is not drawn again with every tick.
  const { now } = readStream();
  const shown = controllers.filter((entry) => matchesFilter(entry, filter, now));
  const filtered = filter.text !== '' || filter.cause !== null || filter.verdict !== null || filter.risky;
  return (
    <>
      <FilterBar
        filter={filter}
        causes={controllers.flatMap(({ cause }) => cause?.id ?? [])}
        onType={(typed) => {
          setText(typed);
          setKeystrokes(keystrokes + 1);
        }}
        shown={shown.length}
        total={controllers.length}
        surveyed={source?.surveyed ?? false}
      />
      <SharedFailures entries={controllers} />
      <div className={styles.history}>
        <CrashHistory
          crashes={crashes}
          observedSince={source?.observedSince ?? null}
          chosen={filter.cause}
          onChoose={toggleCause}
        />
      </div>
      <ControllerList entries={shown} filtered={filtered} keystrokes={keystrokes} />
    </>
  );
}
