'use client';

import { IconChevronLeft, IconHistoryOff, IconTimeline, IconSettingsExclamation } from '@tabler/icons-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { followCurrent, type ControllerDetail } from '../../lib/view/detail';
import { rolloutMatters, RolloutPanel } from '../rollout/RolloutPanel';
import { Trend } from '../rollout/Trend';
import { Notice } from '../shared/Notice';
import { PageLink } from '../shared/PageLink';
import { Tag } from '../shared/Tag';
import { incidentsHref } from '../shared/url';
import { useTextParam } from '../shared/use-text-param';
import { Connecting, NoSuchController, NoSuchPage } from '../shell/screens';
import { isStale } from '../stream/clock';
import { useOpenController, useStream } from '../stream/hooks';
import { AnswerPanel } from './Answer';
import { AttemptCharts } from './AttemptCharts';
import { AttemptFindings } from './AttemptFindings';
import { Attempts } from './Attempts';
import { Background } from './Background';
import { BlockedWritesNotice } from './BlockedWritesNotice';
import styles from './ControllerScreen.module.css';
import { goneLabel, withoutFuture } from './gone';
import { GoneNotice } from './GoneNotice';
import { Handovers } from './Handovers';
import { LogPanel } from './LogPanel';
import { NotLoaded } from './NotLoaded';
import { RepeatingErrors } from './RepeatingErrors';
import { RestartRisks } from './RestartRisks';

function Title({ detail }: { detail: ControllerDetail }): ReactNode {
  const gone = goneLabel(detail);
  return (
    <div className={styles.title}>
      <PageLink href="/" className={styles.up} aria-label="Controllers">
        <IconChevronLeft size={14} aria-hidden /> <span>Controllers</span>
      </PageLink>
      <h1>
        <span>{detail.namespace} /</span> {detail.name}
      </h1>
      <span className={styles.kind}>{detail.kind}</span>
      {gone && <Tag tone="at-risk">{gone}</Tag>}
      <PageLink href={incidentsHref(detail.key)} className={styles.incidents} aria-label="Its incidents">
        <IconTimeline size={14} aria-hidden /> <span>Its incidents</span>
      </PageLink>
    </div>
  );
}

function SettingErrors({ errors }: { errors: string[] }): ReactNode {
  if (errors.length === 0) return null;
  return (
    <Notice tone="at-risk" icon={IconSettingsExclamation} testId="setting-errors">
      <strong>
        whyz ignores {errors.length === 1 ? 'an annotation' : 'annotations'} that it cannot read
      </strong>
      <ul>
        {errors.map((error, index) => (
          <li key={index}>{error}</li>
        ))}
      </ul>
    </Notice>
  );
}

function Controller({ id, attempt, line }: { id: string; attempt: string | null; line: number }): ReactNode {
  const open = useOpenController(id, attempt);
  const search = useTextParam('q');
  const surveyed = useStream((view) => view.source?.surveyed === true || view.source?.past !== undefined);
  const stale = useStream(isStale);
  if (!open?.detail) {
    if (open?.answered && surveyed) return <NoSuchController id={id} />;
    return stale ? <NotLoaded id={id} /> : <Connecting title="Loading the controller" />;
  }

  const { log } = open;
  const detail = withoutFuture(open.detail);
  const { focus } = detail;
  const history = (
    <>
      <Attempts detail={detail} />
      {focus?.id === attempt && <AttemptFindings attempt={focus} />}
      <Handovers handovers={detail.handovers} />
    </>
  );
  return (
    <>
      <Title detail={detail} />
      <GoneNotice detail={detail} />
      <div className={styles.columns}>
        <div>
          <BlockedWritesNotice blocked={detail.blockedWrites} />
          <AnswerPanel detail={detail} />
          {rolloutMatters(detail) && <RolloutPanel detail={detail} />}
          <RepeatingErrors detail={detail} />
          <SettingErrors errors={detail.settingErrors} />
          {attempt !== null &&
            attempt !== followCurrent &&
            !detail.attempts.some((kept) => kept.id === attempt) && (
              <Notice tone="unknown" icon={IconHistoryOff} testId="attempt-gone">
                <p>
                  The run in this link is not among those listed at this time.
                  {focus && ' The one that matters most is shown instead.'} To reach a run from another time,
                  open one of{' '}
                  <PageLink href={incidentsHref(id)} at={null}>
                    this controller’s incidents
                  </PageLink>
                  .
                </p>
              </Notice>
            )}
          <RestartRisks detail={detail} />
          {!rolloutMatters(detail) && <RolloutPanel detail={detail} />}
        </div>
        <div>
          {focus ? (
            <AttemptCharts key={id} detail={detail} attempt={focus} chosen={attempt}>
              {history}
            </AttemptCharts>
          ) : (
            history
          )}
        </div>
      </div>
      <Trend trend={detail.trend} />
      {focus && (
        <LogPanel
          key={focus.id}
          detail={detail}
          attempt={focus}
          lines={log?.attempt === focus.id ? log.lines : null}
          target={focus.id === attempt ? line : 0}
          search={search}
        />
      )}
      <Background detail={detail} />
    </>
  );
}

export function ControllerScreen(): ReactNode {
  const params = useSearchParams();
  const id = params.get('id');
  return id ? (
    <Controller id={id} attempt={params.get('attempt') || null} line={Number(params.get('line'))} />
  ) : (
    <NoSuchPage />
  );
}
