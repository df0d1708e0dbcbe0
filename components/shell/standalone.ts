import { usePathname } from 'next/navigation';

/** Pages that are about no cluster: they open without one, and show nothing of it. */
export const standalonePages = [
  { href: '/explain/', title: 'Explain' },
  { href: '/causes/', title: 'Causes' },
] as const;

export type StandalonePage = (typeof standalonePages)[number];

export function useStandalonePage(): StandalonePage | undefined {
  const path = usePathname();
  return standalonePages.find(({ href }) => href === path || href === `${path}/`);
}

/** It reads the history, which answers whatever the state of the cluster. */
export function useIsIncidentsPage(): boolean {
  return /^\/incidents\/?$/.test(usePathname());
}
