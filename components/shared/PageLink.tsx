import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import { chosenMoment } from '../stream/clock';
import { useStream } from '../stream/hooks';
import { hrefWith, momentParam } from './url';

/** A link to another page. It keeps the moment that is shown, unless `at` names another; null is the present. */
export function PageLink({
  href,
  at,
  ...rest
}: ComponentProps<'a'> & { href: string; at?: number | null }): ReactNode {
  const moment = useStream((view) => (at === undefined ? chosenMoment(view) : at));
  return <Link {...rest} href={hrefWith(momentParam(moment), href)} prefetch={false} />;
}
