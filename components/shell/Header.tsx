import { ActionIcon, SegmentedControl, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { IconMoon, IconSun } from '@tabler/icons-react';
import { usePathname, useSearchParams } from 'next/navigation';
import { Suspense, type ReactNode } from 'react';
import { verdicts } from '../../lib/view/entry';
import { goneLabel } from '../controller/gone';
import { Account } from '../session/Account';
import { PageLink } from '../shared/PageLink';
import { formatTime, type Zone } from '../shared/time';
import { hrefWith } from '../shared/url';
import { VerdictIcon, verdictLabels } from '../shared/verdict';
import { useZone } from '../shared/zone';
import { isCrossing, isStale, pastMoment } from '../stream/clock';
import { useStream } from '../stream/hooks';
import type { StreamView } from '../stream/store';
import { Freshness } from './Freshness';
import styles from './Header.module.css';
import { standalonePages, useIsIncidentsPage, useStandalonePage, type StandalonePage } from './standalone';

const incidentsPage = { href: '/incidents/', title: 'Incidents' };

function tabTitle(view: StreamView, zone: Zone, page: string | null): string {
  const failing = isCrossing(view)
    ? 0
    : view.controllers.filter((entry) => entry.verdict === 'failing').length;
  const past = pastMoment(view);
  const detail = view.open?.detail;
  const gone = detail && goneLabel(detail);
  const parts = [
    past !== null && `Past, ${formatTime(past, zone, 'day')}`,
    isStale(view) && 'Stale',
    failing > 0 && `${failing} failing`,
    page,
    gone ? `${detail.name} (${gone})` : (detail?.name ?? view.source?.cluster),
    'whyz',
  ];
  return parts.filter(Boolean).join(' · ');
}

function VerdictCounts(): ReactNode {
  const controllers = useStream((view) => view.controllers);
  const stale = useStream(isStale);
  const crossing = useStream(isCrossing);
  const params = useSearchParams();
  // On another page, the same parameters mean other things.
  const overview = usePathname() === '/' ? `/?${params.toString()}` : '/';
  return (
    <ul
      className={styles.counts}
      aria-label="Controllers by verdict"
      data-stale={stale}
      data-testid="verdict-counts"
    >
      {verdicts.map((verdict) => {
        const count = controllers.filter((entry) => entry.verdict === verdict).length;
        return (
          count > 0 &&
          !crossing && (
            <li key={verdict}>
              <PageLink href={hrefWith({ verdict }, overview)}>
                <VerdictIcon verdict={verdict} size={14} />
                <span>
                  <strong>{count}</strong> {verdictLabels[verdict]}
                </span>
              </PageLink>
            </li>
          )
        );
      })}
    </ul>
  );
}

function Preferences(): ReactNode {
  const { zone, setZone } = useZone();
  const { setColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme('light', { getInitialValueInEffect: true }) === 'dark';
  return (
    <div className={styles.preferences}>
      <SegmentedControl
        size="xs"
        aria-label="Time zone"
        value={zone}
        onChange={setZone}
        data={[
          { value: 'local', label: 'Local' },
          { value: 'utc', label: 'UTC' },
        ]}
      />
      <ActionIcon
        variant="subtle"
        color="gray"
        size={30}
        aria-label="Switch between light and dark"
        onClick={() => setColorScheme(dark ? 'light' : 'dark')}
      >
        <IconSun size={17} className="mantine-light-hidden" />
        <IconMoon size={17} className="mantine-dark-hidden" />
      </ActionIcon>
      <Account />
    </div>
  );
}

function Pages({ current }: { current: StandalonePage | undefined }): ReactNode {
  const pages = current
    ? [{ href: '/', title: 'Controllers' }, ...standalonePages]
    : [incidentsPage, standalonePages[0]];
  const shown = useIsIncidentsPage() ? incidentsPage : current;
  return (
    <nav className={styles.pages} aria-label="Pages">
      {pages.map((page) => (
        <PageLink key={page.href} href={page.href} aria-current={page === shown ? 'page' : undefined}>
          {page.title}
        </PageLink>
      ))}
    </nav>
  );
}

export function Header(): ReactNode {
  const cluster = useStream((view) => view.source?.cluster);
  const { zone } = useZone();
  const page = useIsIncidentsPage() ? incidentsPage.title : null;
  const title = useStream((view) => tabTitle(view, zone, page));
  const standalone = useStandalonePage();
  return (
    <header className={styles.header}>
      <title>{standalone ? `${standalone.title} · whyz` : title}</title>
      <button type="button" className={styles.skip} onClick={() => document.querySelector('main')?.focus()}>
        Skip to the content
      </button>
      <div className={styles.bar}>
        <div className={styles.place}>
          <PageLink href="/" className={styles.brand} aria-label="whyz overview">
            <svg viewBox="0 0 24 24" aria-hidden>
              <path d="M5 17h4.5v-5h5V7H19" />
            </svg>
            <span>whyz</span>
          </PageLink>
          {!standalone && cluster && (
            <span className={styles.cluster} title={cluster}>
              <bdi>{cluster}</bdi>
            </span>
          )}
          {standalone ? <Pages current={standalone} /> : <Freshness />}
        </div>
        <Suspense>{!standalone && <VerdictCounts />}</Suspense>
        {!standalone && <Pages current={undefined} />}
        <Preferences />
      </div>
    </header>
  );
}
