'use client';

import { Button, Loader } from '@mantine/core';
import { IconBug, IconCloudOff, IconMapQuestion, IconPlugConnectedX, IconRadar2 } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { plural } from '../../lib/text/format';
import type { Verdict } from '../../lib/view/entry';
import type { SourceStatus } from '../../lib/view/source';
import { PageLink } from '../shared/PageLink';
import { Step } from '../shared/Step';
import { incidentsHref } from '../shared/url';
import { useStream } from '../stream/hooks';
import styles from './screens.module.css';

interface ScreenProps {
  testId: string;
  icon: ReactNode;
  tone?: Verdict;
  title: string;
  children?: ReactNode;
}

export function Screen({ testId, icon, tone = 'unknown', title, children }: ScreenProps): ReactNode {
  return (
    <section className={styles.screen} data-testid={testId}>
      <span className={styles.icon} data-tone={tone} aria-hidden>
        {icon}
      </span>
      <h1>{title}</h1>
      {children}
    </section>
  );
}

export function Retrying(): ReactNode {
  return (
    <p className={styles.retrying} role="status">
      <Loader size={12} color="gray" /> Retrying. This page recovers by itself.
    </p>
  );
}

export function OverviewButton(): ReactNode {
  return (
    <Button component={PageLink} href="/" variant="default" size="xs">
      See all controllers
    </Button>
  );
}

export function Connecting({ title }: { title: string }): ReactNode {
  return <Screen testId="connecting" icon={<Loader size={18} color="gray" />} title={title} />;
}

/** `answers`: only its stream is out of reach. */
export function ServerUnreachable({ answers }: { answers: boolean }): ReactNode {
  return (
    <Screen
      testId="server-unreachable"
      icon={<IconPlugConnectedX />}
      tone="failing"
      title={answers ? 'The live connection to whyz does not open' : 'The whyz server is not answering'}
    >
      <p>
        This says nothing about your cluster.{' '}
        {answers
          ? 'Check that any proxy in front of whyz lets WebSockets through, and that you do not have too many tabs of it open.'
          : 'Check that whyz is still running.'}
      </p>
      <Retrying />
    </Screen>
  );
}

export function ClusterUnreachable({ source }: { source: SourceStatus }): ReactNode {
  return (
    <Screen
      testId="cluster-unreachable"
      icon={<IconCloudOff />}
      tone="failing"
      title={`Cannot reach ${source.cluster ?? 'the cluster'}`}
    >
      {source.error && (
        <pre className={styles.error} data-tone="failing">
          {source.error}
        </pre>
      )}
      <Step
        step={{
          text: 'See whether kubectl gets through, with the same kubeconfig and context:',
          command: 'kubectl cluster-info',
        }}
      />
      <p>
        A saved log needs no cluster: <PageLink href="/explain/">explain it here</PageLink>.
      </p>
      <Retrying />
    </Screen>
  );
}

export function NoControllers({ workloadsSeen }: { workloadsSeen: number }): ReactNode {
  return (
    <Screen testId="no-controllers" icon={<IconRadar2 />} title="No controllers found">
      {workloadsSeen === 0 ? (
        <p>
          whyz saw no workloads at all. Check the context, the namespaces given with <code>-n</code>, and what
          whyz may list.
        </p>
      ) : (
        <>
          <p>
            whyz looked at {plural(workloadsSeen, 'workload')} and found none that watches the API, holds a
            lease or is labelled as a controller.
          </p>
          <Step step={{ text: 'Show every workload:', command: 'whyz --all' }} />
          <Step
            step={{
              text: 'Or pick one yourself:',
              command: 'kubectl annotate -n NAMESPACE deployment/NAME whyz/watch=true',
            }}
          />
        </>
      )}
      <p>
        Workloads that were deleted may still have <PageLink href="/incidents/">incidents</PageLink>.
      </p>
    </Screen>
  );
}

export function NoControllersThen(): ReactNode {
  return (
    <Screen testId="no-controllers" icon={<IconRadar2 />} title="No controllers at this time">
      <p>There were none, or whyz had not found them yet.</p>
    </Screen>
  );
}

export function NoSuchController({ id }: { id: string }): ReactNode {
  const restricted = useStream((view) => view.source?.restricted);
  const isPresent = useStream(({ source }) => !source?.past && !source?.recording);
  return (
    <Screen
      testId="no-such-controller"
      icon={<IconMapQuestion />}
      title={
        restricted
          ? 'Not in your view'
          : isPresent
            ? 'Not among the controllers'
            : 'Not among the controllers at this time'
      }
    >
      {restricted ? (
        <p>
          <code>{id}</code> is not among the controllers that you may see. Either whyz is not watching it, or
          you may not list the pods in its namespace.
        </p>
      ) : (
        <p>
          whyz {isPresent ? 'is' : 'was'} not watching <code>{id}</code>. It may{' '}
          {isPresent ? 'have been deleted long ago' : 'not have existed then'}, or be in a namespace that whyz
          does not read.
        </p>
      )}
      <p>
        Any trouble that the history holds for it is among{' '}
        <PageLink href={incidentsHref(id)} at={null}>
          its incidents
        </PageLink>
        .
      </p>
      <OverviewButton />
    </Screen>
  );
}

export function NoSuchPage(): ReactNode {
  return (
    <Screen testId="no-such-page" icon={<IconMapQuestion />} title="Nothing at this address">
      <OverviewButton />
    </Screen>
  );
}

export function DrawingFailed({ message, onRetry }: { message: string; onRetry: () => void }): ReactNode {
  return (
    <Screen testId="drawing-failed" icon={<IconBug />} tone="failing" title="whyz could not draw this page">
      <pre className={styles.error} data-tone="failing">
        {message}
      </pre>
      <Step step={{ text: 'The same answer is in the terminal:', command: 'whyz status' }} />
      <Button variant="default" size="xs" onClick={onRetry}>
        Try again
      </Button>
    </Screen>
  );
}
